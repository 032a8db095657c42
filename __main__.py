"""`python -m scenetally`."""

import sys

from .addon.cli.main import main

if __name__ == "__main__":
    sys.exit(main())
