from plainly.commands import main

raise SystemExit(main())
