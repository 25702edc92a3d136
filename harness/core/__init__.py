"""The vocabulary that every other layer shares. Nothing here runs a program."""
