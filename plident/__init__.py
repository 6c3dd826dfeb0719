"""Prove whether a mixture of Plackett-Luce ranking models is identifiable."""

from importlib import import_module
from typing import TYPE_CHECKING

from plident.version import __version__ as __version__

if TYPE_CHECKING:
    from plident.api import check, plan, verify
    from plident.certificate.format import Verdict
    from plident.errors import FalseCertificate, InputError, MalformedCertificate, PlidentError
    from plident.estimator import PlackettLuceMixture
    from plident.model.ballots import Ballots
    from plident.model.mixture import Mixture
    from plident.publishing import plot, report
    from plident.readers.ballots import read_ballots
    from plident.readers.parameters import read_mixture
    from plident.results import Certificate

__all__ = [
    "Ballots",
    "Certificate",
    "FalseCertificate",
    "InputError",
    "MalformedCertificate",
    "Mixture",
    "PlackettLuceMixture",
    "PlidentError",
    "Verdict",
    "check",
    "plan",
    "plot",
    "read_ballots",
    "read_mixture",
    "report",
    "verify",
]

# Names load on first use, so that verifying never pays for importing scipy.
_HOMES = {
    "Ballots": "model.ballots",
    "Certificate": "results",
    "FalseCertificate": "errors",
    "InputError": "errors",
    "MalformedCertificate": "errors",
    "Mixture": "model.mixture",
    "PlackettLuceMixture": "estimator",
    "PlidentError": "errors",
    "Verdict": "certificate.format",
    "check": "api",
    "plan": "api",
    "plot": "publishing",
    "read_ballots": "readers.ballots",
    "read_mixture": "readers.parameters",
    "report": "publishing",
    "verify": "api",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'plident' has no attribute {name!r}")
    return getattr(import_module(f"plident.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
