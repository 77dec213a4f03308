"""The limits of double precision."""

import sys

EPS = sys.float_info.epsilon
"""The relative rounding error of one operation."""
TINY = sys.float_info.min
"""The least normal number. Added to a divisor, it turns 0 / 0 into 0 and changes nothing else."""
