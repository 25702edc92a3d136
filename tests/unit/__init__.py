"""Tests that start no judge. `make quick` runs them."""
