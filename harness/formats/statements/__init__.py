"""Statements: finding them, filling them in, and making a PDF or a page of them."""
