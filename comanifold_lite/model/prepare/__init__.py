"""The user's table in, one matrix out: checks, labels, order, units, and the way back."""
