"""Exact, modular and high-precision linear algebra."""
