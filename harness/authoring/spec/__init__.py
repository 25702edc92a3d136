"""The input spec: a few lines that say what a valid input is.

`syntax` turns the text into a `Description`, `checking` holds an input to it, and `making` writes
inputs that meet it. An export carries the first two, so they keep to Python 3.9 and its library.
"""
