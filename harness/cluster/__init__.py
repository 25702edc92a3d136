"""Judging on a Dask cluster. One task is one submission, which a worker judges as usual."""
