"""The vocabulary that the other layers share. Nothing here runs a program."""
