"""Finding the holes in the tests of a problem that somebody else has made."""
