"""What makes the method a tool. docs/departures.md says what each file buys.

`estimator` is the way in, and `steps` offers the core's steps one by one, with their input checked.
"""
