"""The version of plident, which the build and the reports read."""

__version__ = "0.2.0"
