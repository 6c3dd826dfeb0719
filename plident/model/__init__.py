"""Mixtures, ballots and their probabilities."""
