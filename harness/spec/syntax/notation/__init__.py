"""Reading a rule as a statement prints it, into the plain Python that it stands for."""
