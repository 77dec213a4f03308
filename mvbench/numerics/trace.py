"""The history of an iterative solver."""

from dataclasses import dataclass, field
from typing import SupportsFloat


@dataclass
class Trace:
    """One number per iteration, and whether the solver met its own stopping rule.

    A method whose schedule is a fixed number of rounds has nothing to miss, and ends with ``converged`` set.

    Attributes
    ----------
    quantity : str
        What the numbers are; it labels the axis of a convergence plot.
    history : list of float, of length n_iter
    converged : bool

    Examples
    --------
    >>> trace = Trace("error")
    >>> for error in (0.5, 0.01, 0.001):
    ...     if trace.record(error, converged=error < 0.1):
    ...         break
    >>> trace
    Trace(quantity='error', history=[0.5, 0.01], converged=True)
    """

    quantity: str = "objective"
    history: list[float] = field(default_factory=list)
    converged: bool = False

    def record(self, value: SupportsFloat, *, converged: bool = False) -> bool:
        """Note one iteration.

        Parameters
        ----------
        value : float
            The quantity after it.
        converged : bool
            Whether the stopping rule is now met.

        Returns
        -------
        bool
            ``converged``, so that the call can end a loop.
        """
        self.history.append(float(value))
        self.converged = bool(converged)
        return self.converged
