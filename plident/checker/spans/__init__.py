"""Proofs that start from the span of the components. docs/theory/spans.md specifies them."""
