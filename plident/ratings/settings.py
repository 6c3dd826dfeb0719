"""The models by name, and the choices that define and train one."""

from dataclasses import dataclass, fields
from typing import Any, NamedTuple

from plident.errors import InputError
from plident.ratings.data import ITEM, USER


class Recipe(NamedTuple):
    """The terms of a model. An axis stands for one field for each user, or for each item."""

    ordinal: bool = False
    edges: tuple[int, ...] = ()
    hidden: tuple[int, ...] = ()


RECIPES = {
    "hybrid": Recipe(ordinal=True, edges=(USER, ITEM)),
    "factorisation": Recipe(ordinal=True),
    "user-mrf": Recipe(edges=(USER,)),
    "item-mrf": Recipe(edges=(ITEM,)),
    "joint-mrf": Recipe(edges=(USER, ITEM)),
    "rbm": Recipe(hidden=(USER,)),
    "semi-rbm": Recipe(edges=(USER,), hidden=(USER,)),
    "joint-bm": Recipe(edges=(USER, ITEM), hidden=(USER, ITEM)),
    "asymmetric": Recipe(ordinal=True, edges=(USER,)),  # the edges are inside the utility
    "selection": Recipe(),
}
GAP_OWNERS = {"shared": (), "user": (USER,), "item": (ITEM,), "both": (USER, ITEM)}
CHOICES = {
    "model": tuple(RECIPES),
    "feature": ("bilinear", "distance", "indicator"),
    "structure": ("knn", "l1"),
    "link": ("logit", "probit"),
    "thresholds": tuple(GAP_OWNERS),
    "coding": ("gaussian", "ordinal", "categorical"),
    "trainer": ("pseudo", "cd", "pcd", "exact", "blocks"),
    "similarity": ("pearson", "cosine", "content"),
}
RANGES = {
    "power": (0.1, 4),
    "neighbours": (1, 10_000),
    "l1": (0, 1e6),
    "factors": (0, 500),
    "hidden": (1, 500),
    "penalty": (1e-9, 1e6),
    "iterations": (1, 100_000),
    "sweeps": (1, 1_000),
    "block": (1, 24),
    "seed": (0, 2**63),
}


@dataclass(frozen=True)
class Settings:
    """What to fit and how. docs/reference/ratings.md explains each field.

    >>> from plident import ratings
    >>> ratings.Settings("hybrid", factors=3).factors
    3
    """

    model: str = "hybrid"
    feature: str = ""  # bilinear for the hybrid, and distance for the others
    power: float = 1.0
    structure: str = "knn"
    neighbours: int | None = None
    l1: float = 1.0
    factors: int = 50
    link: str = "logit"
    thresholds: str = "user"
    hidden: int = 16
    coding: str = "gaussian"
    user_terms: bool = True
    trainer: str = "pseudo"
    penalty: float = 1.0
    iterations: int | None = None
    sweeps: int = 1
    seed: int = 0
    similarity: str = "pearson"
    block: int = 2

    def __post_init__(self) -> None:
        for field in fields(self):
            value = getattr(self, field.name)
            kind: Any = int | float if field.type is float else field.type
            if not isinstance(value, kind):
                raise InputError(
                    f"{field.name} cannot be {value!r}. See docs/reference/ratings.md."
                )
        if not self.feature:
            object.__setattr__(
                self, "feature", "bilinear" if self.model == "hybrid" else "distance"
            )
        for name, choices in CHOICES.items():
            if (value := getattr(self, name)) not in choices:
                raise InputError(f"{name} cannot be {value!r}. Choose from {', '.join(choices)}.")
        for name, (low, high) in RANGES.items():
            if (value := getattr(self, name)) is not None and not low <= value <= high:
                raise InputError(f"{name} cannot be {value}. Give {low:g} to {high:g}.")
        if not self.user_terms and self.model not in ("user-mrf", "rbm", "semi-rbm"):
            raise InputError(
                f"The {self.model} needs its user terms. Use user-mrf, rbm or semi-rbm."
            )
        is_directed = self.model in ("asymmetric", "selection")
        if is_directed and (self.trainer, self.structure) != ("pseudo", "knn"):
            raise InputError(f"The {self.model} model needs the trainer pseudo and structure knn.")

    def uses(self, name: str) -> bool:
        """Whether a field has any effect, given the others."""
        if self.model == "selection":
            return name in ("model", "neighbours", "penalty", "seed", "user_terms")
        ordinal, edges, hidden = map(bool, self.recipe)
        has_feature = edges and self.model != "asymmetric"
        needs = {
            **dict.fromkeys(["factors", "link", "thresholds"], ordinal),
            **dict.fromkeys(["similarity", "structure", "neighbours"], edges),
            **dict.fromkeys(["hidden", "coding"], hidden),
            "feature": has_feature,
            "power": has_feature and self.feature == "distance",
            "l1": edges and self.structure == "l1",
            "sweeps": self.trainer in ("cd", "pcd"),
            "block": self.trainer == "blocks",
        }
        return needs.get(name, True)

    @property
    def recipe(self) -> Recipe:
        return RECIPES[self.model]
