"""The slides, on arrays. Read the files in this order.

slide  formula                                file       function
8      Ω and Ω′                               penalty    omega, omega_prime
8      ‖U_k· − U_l·‖ along the edges          graphs     edge_lengths
8      F(U)                                   blocks     objective
9      convex biclustering                    convex     convex_bicluster
9      U ← argmin G(U | V), and the MM loop   mm         linear_step, minimize
       a quicker majorizer of the same F      quadratic  quadratic_step
10     U(γ_r, γ_c) at every scale             sweep      Grid.at
11     X̃, the weights and d(i, j)             metric     filled, multiscale_distances
12     A, P and Ψ                             diffusion  affinity, diffusion_map

Nothing here checks its input or chooses a start. `model` does both.
"""
