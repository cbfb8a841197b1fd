"""Counts the lines of Python that a call runs."""

import sys


def lines_run(call):
    """Work, counted in a way that no busy machine can disturb."""
    count = 0

    def trace(frame, event, argument):
        nonlocal count
        count += 1
        return trace

    earlier = sys.gettrace()
    sys.settrace(trace)
    try:
        assert call()
    finally:
        sys.settrace(earlier)
    return count
