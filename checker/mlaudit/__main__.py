import sys

from mlaudit._cli.main import main

if __name__ == "__main__":
    sys.exit(main())
