"""The input spec: a few lines that say what a valid input is.

`syntax` turns the text into a `Description`, and `check` holds an input to it. An export carries
these two, so they keep to Python 3.9 and its library. `analysis` works out what each value must
meet, `draw` makes inputs with the `traits` that are asked for, `edit` changes one, and `draft`
guesses a spec from samples.
"""
