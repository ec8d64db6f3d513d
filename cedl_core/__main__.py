"""`python -m cedl_core` is `cedl`."""

import sys

from cedl_core.cli import main

sys.exit(main())
