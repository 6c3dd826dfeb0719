"""The errors that plident raises on purpose."""


class PlidentError(Exception):
    """The base of every error of ours."""


class InputError(PlidentError, ValueError):
    """Bad input. The message names the place, the cause and the remedy."""


class MalformedCertificate(InputError):
    """A document that is not a certificate, or is past the limits of size."""


class FalseCertificate(PlidentError):
    """A well-formed certificate whose evidence does not prove its claim."""
