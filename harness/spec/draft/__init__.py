"""Guessing a first spec from samples."""
