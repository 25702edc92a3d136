"""Searching for inputs on which a program fails: `stress` and `mutate`."""
