"""`plident explore`: exact ranks, the (m, k) map and the hunt for counterexamples."""

import click

from plident.cli import explore_hunt, explore_independence, explore_map

command = click.Group(
    "explore",
    commands=[explore_independence.command, explore_map.command, explore_hunt.command],
    help="Explore what is proved about identifiability, and what is still open.",
)
