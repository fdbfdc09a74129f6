"""``python -m fastem``."""

from fastem.cli import main

if __name__ == "__main__":
    main()
