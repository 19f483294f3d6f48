"""The mathematics: arrays in, frozen results out.

Read in this order: penalty, convex, blocks, mm (step 1); multiscale, metric (step 2);
diffusion (step 3). lowrank and graphs prepare step 1, and runtime holds numba and the threads.
"""
