"""Many concepts at once: on local processes, a service or Dask."""
