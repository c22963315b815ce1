"""Ctrl-C reaches Python only when the core asks for signals, so every slow call must ask."""

import signal
import sys

import numpy as np
import pytest

import flexform as ff

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")

SLOW = ff.CurveMetric.paper(True, "both", thorough=True)
WIDE = ff.CurveMetric.paper(False, "uniform", samples=2000)


def exp_in_many_dimensions(curves):
    base = np.tile(curves[0], 6)[:, ::-1] * np.arange(1, 13)
    WIDE.exp(base, np.full((300, 1999 * (66 + 12)), 0.1), n_jobs=1)


CALLS = {
    "geodesic": lambda curves: SLOW.geodesic(*curves[:2]),
    "transfer": lambda curves: SLOW.transfer(*curves),
    "mean": lambda curves: SLOW.mean(curves),
    "log": lambda curves: SLOW.log(curves[0], curves[1:]),
    "exp": exp_in_many_dimensions,
}


@pytest.mark.parametrize("name", CALLS)
def test_a_slow_call_answers_signals(name, rng):
    """Signals that wait for the call's end arrive as one, and the handler wants three."""
    curves, arrivals = list(rng.normal(size=(3, 40, 2))), []

    def handler(*_):
        arrivals.append(None)
        if len(arrivals) == 3:
            raise KeyboardInterrupt

    previous = signal.signal(signal.SIGALRM, handler)
    signal.setitimer(signal.ITIMER_REAL, 0.1, 0.1)
    try:
        with pytest.raises(KeyboardInterrupt):
            CALLS[name](curves)
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, previous)
