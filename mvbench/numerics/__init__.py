"""Scalings, graphs, kernels, proximal operators, eigensolvers and k-means: arrays in, arrays out."""
