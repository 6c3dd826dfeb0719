"""Fitting mixtures to ballots, and saying how far to trust the fit."""
