"""What belongs to the three papers: their configs, their claims, and the scores that are published or committed."""

from mvbench.papers import kmpcm, mrawmsc, mvctm

PAPERS = (mrawmsc, mvctm, kmpcm)
"""Each has a TITLE, a PREFACE, its CLAIMS, its CONFIGS, the TABLES (config and dataset) that are set beside
published scores, and the config that has their methods at the DEFAULTS."""

CONFIGS = tuple(name for paper in (kmpcm, mrawmsc, mvctm) for name in paper.CONFIGS)
"""The bundled configs that make up the papers, in the order in which they are run."""
