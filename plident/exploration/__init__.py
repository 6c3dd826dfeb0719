"""Tools for the open questions: exact ranks, the (m, k) map and the hunt for counterexamples."""
