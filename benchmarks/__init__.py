"""Each feature timed beside its best alternative. Run `python -m benchmarks --help`."""
