"""Calling the generators, validators, solvers and checkers of a problem."""
