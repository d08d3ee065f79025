"""`python -m cancersubtype_core`, for when the `cancersubtype` command is not on the path."""

import sys

from cancersubtype_core.cli import main

sys.exit(main())
