"""Tools for the open questions: exact ranks, the (m, k) map and the hunt for counterexamples."""

from plident.exploration.runs import run_hunt, run_map

__all__ = ["run_hunt", "run_map"]
