"""Readers of parameters, ballots and ratings."""
