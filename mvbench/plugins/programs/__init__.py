"""Methods in MATLAB, Octave and R. Each fit starts an interpreter, in which a driver calls the method."""
