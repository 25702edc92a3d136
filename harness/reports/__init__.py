"""Renderings of results. Only this layer and the command line print."""
