"""`python -m mapkit`, for when the `mapkit` script is not on the PATH."""

from mapkit.cli import main

if __name__ == "__main__":
    main()
