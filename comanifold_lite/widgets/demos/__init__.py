"""The demos, in a file for each topic."""
