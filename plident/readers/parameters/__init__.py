"""Mixtures from files and from Python objects, in the forms that people have them."""

from plident.readers.parameters.files import read_mixture, read_parameters
from plident.readers.parameters.objects import as_mixture

__all__ = ["as_mixture", "read_mixture", "read_parameters"]
