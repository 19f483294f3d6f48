"""One file for each demo, holding one subclass of `Demo`."""
