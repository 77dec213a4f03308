"""The range of units that suits a method with fixed penalties."""

from mvbench.errors import InputError
from mvbench.numerics.views import Views

LARGEST = 1e10
"""Unscaled values must peak between this and its reciprocal. No solver's penalty grows beyond it."""


def require_moderate_units(views: Views, method: str, *, together: bool = False) -> Views:
    """Return the views, or refuse one whose values would drown the constants of a method, or drown in them."""
    for v, largest in enumerate(views.magnitudes(together=together)):
        if largest and not 1 / LARGEST <= largest <= LARGEST:
            which = "the views reach" if together else f"view {v} (counted from 0) reaches"
            raise InputError(
                f"{which} {largest:.1e}, but the penalties and tolerances of {method} presume values "
                "of about 1; convert the features to other units, or set scaling=unit"
            )
    return views
