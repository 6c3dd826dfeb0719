"""Rows of the table of methods, to try alone."""

from plident.methods.ladder import accepted
from plident.methods.table import METHODS


def rows_for(case, *names):
    return [method for method in METHODS if method.name in names and method.applies(case)]


def proposals(case, *names):
    return (finding for method in rows_for(case, *names) for finding in method.propose(case))


def proofs(case, *names):
    return (proof for method in rows_for(case, *names) for proof in accepted(case, method))
