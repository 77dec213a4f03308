"""Methods that link every sample to a few anchors, in time linear in the number of samples."""
