"""Mixtures for tests: random ones, families with rivals, and the known traps."""

from plident import Mixture

# name: (weights, components, top, the true verdict)
TRAPS = {
    "line": ((15, 140, 42), [(1, 1, 1, 1, e) for e in (2, 4, 6)], None, "not_identifiable"),
    "double root": ((1, 1), [(1, 3, 12), (1, 15, 24)], None, "identifiable"),
    "tied pair": ((1, 1), [(1, 1, 2), (1, 1, 6)], None, "not_identifiable"),
    "mirror images": ((1, 1), [(1, 2, 3), (2, 1, 3)], None, "identifiable"),
    "isolated rival": (
        (5, 4, 2),
        [(1, 1, 1, 2), (1, 1, 2, 5), (1, 1, 3, 4)],
        None,
        "not_identifiable",
    ),
    "full rankings": ((2, 15), [(1, 1, 1, 1), (3, 1, 1, 1)], None, "identifiable"),
    "short ballots": ((2, 15), [(1, 1, 1, 1), (3, 1, 1, 1)], 2, "not_identifiable"),
}


def random_mixture(m, k, random, largest=999):
    components = [[random.randint(1, largest) for _ in range(m)] for _ in range(k)]
    return Mixture([random.randint(1, largest) for _ in range(k)], components)


def tied_mixture(sizes, k, random, others=0):
    """k components that are constant on groups of these sizes, in any position, and others."""
    labels = [group for group, size in enumerate(sizes) for _ in range(size)]
    random.shuffle(labels)
    leads = random.sample(range(1, 1000), k)  # distinct, against a constant last group
    points = [[lead, *(random.randint(1, 999) for _ in sizes[2:]), 300] for lead in leads]
    components = [[point[group] for group in labels] for point in points]
    components += [[random.randint(1, 999) for _ in labels] for _ in range(others)]
    random.shuffle(components)
    return Mixture([random.randint(1, 999) for _ in components], components)


def line_mixture(m, k, random, others=0):
    """k components on the line of the paper's Theorem 1."""
    return tied_mixture((1, m - 1), k, random, others)
