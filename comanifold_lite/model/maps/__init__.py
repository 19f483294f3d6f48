"""A filled matrix in, for one axis: neighbors, diffusion map, layout and tree."""
