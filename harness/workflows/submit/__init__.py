"""Judging what users hand in: `judge`, `run` and `grade`."""
