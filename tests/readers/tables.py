"""Clean tables in every layout, as lists of rows with the header first."""

ORDINALS = ["First", "Second", "Third", "Fourth", "Fifth", "Sixth"]


def _places(title):
    return lambda orders, names: [[title(j) for j in range(len(orders[0]))], *orders]


def _ranks(title, cell=str):
    def table(orders, names):
        rows = [[cell(o.index(n) + 1) if n in o else "" for n in names] for o in orders]
        return [[title(name) for name in names], *rows]

    return table


def _numbered(orders, names):
    numbers = [[str(names.index(name) + 1) for name in order] for order in orders]
    return [[f"rank{j + 1}" for j in range(len(orders[0]))], *numbers]


def _written(mark):
    return lambda orders, names: [
        ["id", "trees"],
        *([f"v{v}", mark.join(o)] for v, o in enumerate(orders)),
    ]


def _long(header, mark):
    def table(orders, names):
        rows = [[str(v), n, mark(o.index(n))] for v, o in enumerate(orders) for n in sorted(o)]
        return [header, *rows]

    return table


def _offered(orders, names):
    header = [f"offered_{j + 1}" for j in range(len(orders[0]))]
    return [[*header, "rank_1"], *([*sorted(order), order[0]] for order in orders)]


def _best_and_worst(orders, names):
    header = [f"variety_{letter}" for letter in "abcdef"[: len(orders[0])]]
    letters = (["ABCDEF"[sorted(o).index(o[end])] for end in (0, -1)] for o in orders)
    return [
        [*header, "best", "worst"],
        *([*sorted(o), *ends] for o, ends in zip(orders, letters, strict=True)),
    ]


def _battles(orders, names):
    rows = ([*sorted(o[:2]), "model_a" if o[0] < o[1] else "model_b"] for o in orders)
    return [["model_a", "model_b", "winner"], *rows]


BALLOT_LAYOUTS = {
    "titled places": _places(lambda j: f"rank_{j + 1}"),
    "places of a question": _places(lambda j: f"Chair [{ORDINALS[j]}]"),
    "counted places": _places(lambda j: f"Q1[{j + 1}]"),
    "medals": _places(["gold", "silver", "bronze", "iron", "tin", "lead"].__getitem__),
    "numbered alternatives": _numbered,
    "rankings": _ranks(str),
    "a grid of words": _ranks("Trees [{}]".format, lambda rank: f"{ORDINALS[rank - 1]} choice"),
    "arrows": _written(" > "),
    "semicolons": _written(";"),
    "long": _long(["voter", "item", "rank"], lambda at: str(at + 1)),
    "flags": _long(["task", "item", "chosen"], lambda at: str(int(at == 0))),
    "offered": _offered,
    "best and worst": _best_and_worst,
    "battles": _battles,
    "pairs": lambda orders, names: [["chosen", "rejected"], *(order[:2] for order in orders)],
}


def as_text(rows, separator=","):
    cells = ([f'"{cell}"' if separator in cell else cell for cell in row] for row in rows)
    return "".join(separator.join(row) + "\n" for row in cells)
