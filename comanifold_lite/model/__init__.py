"""What makes the method a tool, in three stages: `prepare`, then `fill`, then `maps`.

`estimator` calls them in that order, and `steps` offers the core's steps with their input checked.
"""
