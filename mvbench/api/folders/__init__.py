"""Output folders. mvbench changes only files that it wrote, for the same piece of work."""
