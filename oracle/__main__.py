"""`python -m oracle` is the `oracle` command."""

import sys

from oracle.cli.main import main

sys.exit(main())
