"""Making and proving a test set: `gen`, `check` and `export`."""
