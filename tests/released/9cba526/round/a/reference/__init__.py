"""The rules, the solvers and the known solutions."""
