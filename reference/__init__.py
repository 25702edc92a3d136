"""Snakes and Ladders: the rules, the solvers and the known solutions."""
