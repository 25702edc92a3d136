"""The families of boards that make up the test set."""
