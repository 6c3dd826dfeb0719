"""What `verify` and `plan` return: the stored records, with their views."""

from collections.abc import Iterable, Mapping
from typing import Any, Self

from msgspec.structs import asdict

from plident.certificate import format as stored
from plident.checker.core import check_certificate
from plident.display import blocs_frame, data_frame
from plident.fitting import planning
from plident.model.design import Design
from plident.model.rounding import Rounding
from plident.reporting import page, plan, screen, verdict
from plident.reporting.labels import checked_bloc_names, renamed, with_blocs


class Certificate(stored.Certificate, frozen=True, dict=True):
    """A verdict with its proof. `local` and `generic` are None where nothing is proved.

    >>> certificate = plident.verify([3, 2], [[4, 3, 2, 1], [1, 2, 3, 4]])
    >>> certificate.verdict.value, certificate.local, certificate.generic, certificate.rival
    ('identifiable', True, True, None)
    """

    @classmethod
    def of(
        cls, record: stored.Certificate, design: Design | None, rounding: Rounding | None = None
    ) -> Self:
        """A checked record, with what its views need. That is no part of its JSON or equality."""
        certificate = cls(**asdict(record))
        vars(certificate).update(given=design, rounding=rounding)
        return certificate

    def __reduce__(self) -> tuple[Any, ...]:
        return *super().__reduce__(), vars(self)

    @property
    def rounding(self) -> Rounding | None:
        """How the table was rounded from which the mixture was read."""
        return vars(self).get("rounding")

    def to_frame(
        self, *, names: Mapping[str, str] | None = None, bloc_names: Iterable[str] | None = None
    ) -> Any:
        """A pandas DataFrame of floats, with each bloc beside its match in any rival.

        `names` maps alternatives to new names, and `bloc_names` has one for each bloc.

        >>> plident.verify([3, 2], [[4, 3, 2, 1], [1, 2, 3, 4]], top=1).to_frame().loc["weight"]
        bloc 1     0.6
        rival 1    0.8
        bloc 2     0.4
        rival 2    0.2
        Name: weight, dtype: float64
        """
        named = with_blocs(checked_bloc_names(bloc_names, len(self.mixture.weights)))
        columns = {named(title): bloc for title, bloc in verdict.with_rivals(self).items()}
        return blocs_frame(renamed(self.mixture.alternatives, names), columns)

    def _repr_html_(self) -> str:
        shown = self if "rounding" in vars(self) else check_certificate(self)
        answer = verdict.answer(shown, vars(self).get("given"), self.rounding)
        return screen.in_a_notebook(answer, verdict.warnings_of(shown))


class Plan(planning.Plan, frozen=True):
    """Some designs for k components on m alternatives."""

    def to_frame(self) -> Any:
        """A pandas DataFrame with a row for each design.

        >>> plident.plan(m=4, k=2).to_frame().loc[0, ["task", "identifiable"]].tolist()
        ['top-1 ballots', 'almost_never']
        """
        return data_frame(plan.records(self))

    def _repr_html_(self) -> str:
        return page.as_html(plan.blocks(self))
