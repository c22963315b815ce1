"""Distance matrices: in memory, tile by tile on disk, and on Dask."""
