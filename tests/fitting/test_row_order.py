"""The order of the rows changes nothing in the fit file or the certificate."""

import json

import numpy as np
import pandas as pd
import pytest

from tests.fitting.planted import LENGTHS, PLACES, voters

ONE_EACH = voters(90, lengths=LENGTHS, slope=0.05)
OF_ROW = np.random.default_rng(0).integers(30, size=90)
SEVERAL = ONE_EACH.assign(**ONE_EACH.loc[OF_ROW, ["id", "age", "region", "wt"]].to_dict("list"))
PAIRS = voters(90).assign(id=SEVERAL.id).rename(columns={PLACES[0]: "winner", PLACES[1]: "loser"})
LONG = ONE_EACH.melt(["id", "age"], PLACES, "rank", "item").query("item != ''")
TERMS = ["--weights", "wt", "--covariate", "age", "--covariate", "region"]
CASES = {
    "plain": (ONE_EACH[PLACES], []),
    "gmm": (ONE_EACH[[*PLACES, "wt"]], ["--method", "gmm", "--weights", "wt"]),
    "counts": (ONE_EACH.value_counts(PLACES).reset_index(), ["--noise"]),
    "terms": (ONE_EACH.drop(columns="bloc"), TERMS),
    "voters": (SEVERAL[["id", *PLACES]], ["--partial", "top", "--drop", "B"]),
    "voters with terms": (SEVERAL.drop(columns="bloc"), [*TERMS, "--partial", "subset"]),
    "pairs": (PAIRS[["id", "winner", "loser"]], ["--voter", "id"]),
    "long": (LONG.assign(rank=LONG["rank"].str[0]), ["--covariate", "age"]),
}


@pytest.mark.parametrize("case", CASES)
def test_shuffled_rows_give_the_same_files(cli, tmp_path, case):
    table, options = CASES[case]
    options = [
        *options,
        "-k",
        2,
        "--starts",
        2,
        "--resamples",
        20,
        "--prior",
        0.1 * (case != "gmm"),
    ]
    options += ["--no-near-rival"] * (case not in ("counts", "voters"))

    def files(rows: pd.DataFrame):
        path, text = tmp_path / "proof.json", rows.to_csv(index=False)
        result = cli("fit", "-", *options, "--json", "--certificate", path, stdin=text)
        assert result.exit_code == 0, result.stderr
        return json.loads(result.stdout), json.loads(path.read_text("utf-8"))

    assert files(table.sample(frac=1, random_state=0)) == files(table)
