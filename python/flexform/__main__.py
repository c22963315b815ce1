"""``python -m flexform``."""

from flexform.cli import main

if __name__ == "__main__":
    main()
