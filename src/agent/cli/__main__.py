"""`python -m agent.cli`."""

import sys

from agent.cli.main import main

sys.exit(main())
