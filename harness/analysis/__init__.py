"""Pure transformations of texts: smaller inputs, and faulty variants of programs."""
