"""The mathematics: arrays in, frozen results out.

Read in this order: penalty, convex, blocks, quadratic, mm (step 1); multiscale, metric (step 2);
diffusion, eigen (step 3). lowrank and graphs prepare step 1, and mixture refines step 2.
runtime and interrupts hold numba, the threads and Ctrl-C.
"""
