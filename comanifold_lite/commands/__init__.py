"""The subcommands of ``comanifold-lite``.

Each module has ``HELP``, ``add_arguments(parser)`` and ``run(args)``, and keeps its heavy imports
inside ``run``. A ``ValueError`` or ``OSError`` reaches the user as one line.
"""
