"""Methods that are built on k-means, in time linear in the number of samples."""
