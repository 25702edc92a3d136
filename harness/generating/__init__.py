"""Making a test set, and keeping a folder in step with it."""
