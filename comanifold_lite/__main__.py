"""``python -m comanifold_lite`` is the ``comanifold-lite`` command."""

from .cli import main

if __name__ == "__main__":
    raise SystemExit(main())
