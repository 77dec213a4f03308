"""Carrying out runs in worker processes, here or on a Dask cluster."""
