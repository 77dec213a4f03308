"""The datasets that are known by name: their entries, downloads and generators."""
