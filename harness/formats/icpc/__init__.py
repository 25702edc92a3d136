"""ICPC problem packages: reading those of others, and writing our own."""
