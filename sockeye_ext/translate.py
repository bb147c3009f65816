"""Sockeye's own translate command, with our flags added."""

from sockeye_ext.command import main

if __name__ == "__main__":
    raise SystemExit(main("translate"))
