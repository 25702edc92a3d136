"""The ways that problems, cases and classes are written down."""
