import sys

from rectoverso.cli import main

sys.exit(main())
