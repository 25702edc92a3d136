"""Reading an input, and holding it to the rules."""
