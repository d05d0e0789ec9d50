"""The bundle starts here."""

import sys

from marginlab.main import main

sys.exit(main())
