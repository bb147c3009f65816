from rerank.commands import main

raise SystemExit(main())
