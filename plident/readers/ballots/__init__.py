"""Ballots from files and from Python objects, in the layouts that people have them in."""

from plident.readers.ballots.files import ballots_in, has_ballots, read_ballots, read_covariates
from plident.readers.ballots.options import ReadOptions

__all__ = ["ReadOptions", "ballots_in", "has_ballots", "read_ballots", "read_covariates"]
