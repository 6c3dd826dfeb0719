"""Prove whether a mixture of Plackett-Luce ranking models is identifiable."""

from importlib import import_module
from typing import TYPE_CHECKING

from plident.version import __version__ as __version__

if TYPE_CHECKING:
    from plident.api import check as check
    from plident.api import plan as plan
    from plident.api import verify as verify
    from plident.certificate.format import Verdict as Verdict
    from plident.errors import FalseCertificate as FalseCertificate
    from plident.errors import InputError as InputError
    from plident.errors import MalformedCertificate as MalformedCertificate
    from plident.errors import PlidentError as PlidentError
    from plident.estimator import PlackettLuceMixture as PlackettLuceMixture
    from plident.model.ballots import Ballots as Ballots
    from plident.model.mixture import Mixture as Mixture
    from plident.publishing import plot as plot
    from plident.publishing import report as report
    from plident.readers.ballots import read_ballots as read_ballots
    from plident.readers.parameters import read_mixture as read_mixture
    from plident.results import Certificate as Certificate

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
__all__ = list(_HOMES)


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'plident' has no attribute {name!r}")
    return getattr(import_module(f"plident.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
