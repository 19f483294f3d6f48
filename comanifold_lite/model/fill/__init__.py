"""A matrix with gaps in, one checked fill out. `blend` is the way in."""
