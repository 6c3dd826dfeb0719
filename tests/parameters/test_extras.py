"""Tables with more in them than a mixture, and the options that say what is what."""

import json
from pathlib import Path

import openpyxl
import pytest

from plident import InputError, Mixture, read_mixture, verify
from plident.notes import Doubt

SAMPLES = Path(__file__).parents[1] / "samples"
WEIGHTS, WORTHS = [6, 4], [[5, 3, 2], [1, 2, 7]]
ROWS = "\nx,0.6,0.5,0.3,0.2\ny,0.4,0.1,0.2,0.7"
THETA = [(f"{r + 1}", f"{i + 1}", WORTHS[r][i] / 10) for r in range(2) for i in range(3)]
READ = {
    "plus or minus": ("weight A B C\n0.6 ± 0.1 0.5 ± 0.1 0.3±0.1 .2 +/- .1\n.4 .1 .2 .7", {}),
    "intervals": ("weight;A;B;C\n0,6 [0,5-0,7];0,5;0,3;0,2\n0,4;0,1;0,2 (0,1);0,7", {}),
    "errors below": (",weight,A,B,C\nx,.6,.5,.3,.2\n,(.1),(.1),(.1),(.1)\ny,.4,.1,.2,.7", {}),
    "errors under one title": (
        ",x,SE,y,SE\nweight,.6,.1,.4,.1\nA,.5,.1,.1,.1\nB,.3,.1,.2,.1\nC,.2,.1,.7,.1",
        {},
    ),
    "errors beside each": (
        "weight,A,dA,B,dB,C,dC\n.6,.5,.02,.3,.02,.2,.01\n.4,.1,.01,.2,.03,.7,.04",
        {},
    ),
    "errors of worths on any scale": ("weight,A,A se,B,C\n6,5,1,3,2\n4,1,1,2,7", {}),
    "a mean under any name": (f"bloc,weight,A,B,C{ROWS}\nAlle,1,0.34,0.26,0.40", {}),
    "a mean with no weight": (f"bloc,weight,A,B,C{ROWS}\nOverall,,0.34,0.26,0.40", {}),
    "percentages with a count": ("weight,A,B,C,N\n60,50,30,20,600\n40,10,20,70,400", {}),
    "Sweden and an oil company": (f"bloc,weight,SE,Total,DK{ROWS}", {}),
    "weights under any label": (f"bloc,π,A,B,C{ROWS}", {}),
    "numbered alternatives with no header": ("weight,0.6,0.4\n1,.5,.1\n2,.3,.2\n3,.2,.7", {}),
    "covariates on both sides": (
        "weight,n,A,B,C,age,men\n.6,600,.50,.30,.20,44,.51\n.4,400,.10,.20,.70,51,.47",
        {},
    ),
    "stars": (",x,y\nClass size,.6,.4\nA,.5*** (.1),.1\nB,**.3**,.2†\nC,.2,.7*", {}),
    "fractions in LaTeX": (
        "weight & $\\frac{3}{5}$ & $0\\cdot4$ \\\\\nA & \\tfrac{1}{2} & $.1_{(.02)}$ \\\\\n"
        "B & $.3^{*}$ & .2 \\\\\nC & .2 & \\hspace{1em}.7 \\\\\n",
        {},
    ),
    "omitted": ("weight,A,B,C,D\n6,5,3,2,9\n4,1,2,7,1", {"omit": ["d"]}),
    "kept": ("weight,A,B,SD\n6,5,3,2\n4,1,2,7", {"keep": "SD"}),
    "two labels of weights": ("share,A,B,Weight\n6,5,3,2\n4,1,2,7", {"weight_label": "share"}),
    "booktabs": (
        "\\begin{table}\\caption{Fit}\n\\begin{tabular}{@{}l*{2}{c}@{}}\\toprule\n"
        "& \\multicolumn{2}{c}{Bloc} \\\\ \\cmidrule(lr){2-3}\n & 1 & 2 \\\\ \\midrule\n"
        "$\\pi$ & 60\\% & 40\\% \\\\ % ours\n\\'A & \\textbf{0.5} & $0.1 \\pm 0.02$ \\\\\n"
        "B \\& Q & 0.3 & 0.2 \\\\[2pt]\nC & 0.2 & 0.7\\\\ \\bottomrule\\end{tabular}\\end{table}",
        {},
    ),
    "rstan": (
        "Inference for Stan model: pl.\n4 chains, each with iter=2000; warmup=1000; thin=1;\n\n"
        "  mean se_mean sd 2.5% 97.5% n_eff Rhat\n"
        "w[1] .6 0 .1 .5 .7 99 1\nw[2] .4 0 .1 .3 .5 99 1\n"
        + "".join(f"p[{i},{r}] {x} 0 .1 0 1 99 1\n" for r, i, x in THETA)
        + "lp__ -9 0 1 -9 -8 99 1",
        {},
    ),
    "an optimum from CmdStan": (
        "lp__,w.1,w.2,"
        + ",".join(f"p.{r}.{i}" for r, i, _ in THETA)
        + "\n-9,.6,.4,"
        + ",".join(str(x) for *_, x in THETA),
        {},
    ),
    "a summary in CSV": (
        '"","sd","mean"\n"w[1]",.1,.6\n"w[2]",.1,.4\n'
        + "".join(f'"p[{r}, {i}]",.1,{x}\n' for r, i, x in THETA),
        {},
    ),
    "wrapped means": ("w_1 w_2\n.6 .4\np_11 p_21 p_12 p_22\n.5 .1 .3 .2\np_13 p_23\n.2 .7", {}),
}


@pytest.mark.parametrize("name", READ)
def test_a_file_has_its_right_mixture(parameters, name):
    mixture = parameters(READ[name][0], **READ[name][1])
    assert mixture == Mixture(WEIGHTS, WORTHS, mixture.alternatives)


@pytest.mark.parametrize(
    ("text", "phrase"),
    [
        ("weight,A,B,SD\n6,5,3,2\n4,1,2,7", "--omit 'SD' to leave it out, or --keep 'SD'"),
        ("weight,A,B,C,D\n.6,.5,.3,.2,.1\n.4,.1,.2,.7,.3", "--omit 'D'"),
        ("weight,A,B,C,u\n.6,.50,.30,.20,.01\n.4,.10,.20,.70,.01", "--omit 'u'"),
        (f"bloc,weight,A,B,C{ROWS}\nz,0.3,0.2,0.2,0.6", "--omit 'z'"),
        ("weight,A,B,C,alles\n6,5,3,2,10\n4,1,2,8,11", "sum of the other worths"),
        ("weight,A,B,C,n\n.6,5,3,2,600\n.4,1,2,8,400", "sizes of the components"),
        ("weight,A,B,C\n.69,.31,.68,.43\n.31,.31,.69,.47", "--keep 'C'"),
        ("weight,A,B,C\n60%,50%,30,20\n40%,10%,20,70", "column 3: others have a % sign"),
        ("weight & .6 & .4 \\\\\nA & .5 & .1\\tnote{2} \\\\\nB & .5 & .9 \\\\", "tnote2' is not a"),
        ("w.1,w.2,p.1.1,p.1.2\n.5,.5,.5,.5\n.4,.6,.5,.5", "draws of a sampler"),
        ("w[1] 1\np[1,1] .5\np[1,2] .5\np[2,2] .5", r"lacks p\[2, 1\]"),
        ('{"weights": [1], "components": [[1, 2]], "dampening": [1]}', "Benter"),
    ],
)
def test_a_doubt_is_refused_with_what_settles_it(parameters, text, phrase):
    with pytest.raises(InputError, match=phrase):
        parameters(text)


@pytest.mark.parametrize(
    ("text", "phrase"),
    [
        ("weight,A,B,C\n.6,.40,.30,.20\n.4,.10,.15,.25", "The worths do not sum"),
        ("weight,A,B\n.50,.6,.4\n.30,.1,.9", "The weights do not sum"),
        ("w[1] .6\nw[2] .4\np[1,1] 1\np[1,2] 2\np[2,1] 4\np[2,2] 3", "'p' do not sum"),
    ],
)
def test_a_table_that_may_be_cut_off_is_a_doubt(parameters, text, phrase):
    assert [note for note in parameters(text).notes if isinstance(note, Doubt) and phrase in note]


def test_a_frame_is_tested_as_a_file_is():
    columns = {"weight": [0.6, 0.4], "weight_se": [0.1, 0.1], "A": [0.5, 0.1], "B": [0.5, 0.9]}
    certificate = verify(pytest.importorskip("pandas").DataFrame(columns))
    assert certificate.mixture.alternatives == ("A", "B")


def test_every_key_that_we_write_is_known(cli, tmp_path):
    root = Path(__file__).parents[2]
    fit, certificate = tmp_path / "fit.json", tmp_path / "certificate.json"
    fit.write_text(cli("fit", root / "examples" / "ballots.soc", "-k", 1, "--json").stdout, "utf-8")
    certificate.write_text(cli("verify", fit, "--offer", 2, "--json").stdout, "utf-8")
    assert "design" in json.loads(certificate.read_text("utf-8"))
    for path in (fit, certificate, SAMPLES / "fit-1.json"):
        assert not [note for note in read_mixture(path).notes if isinstance(note, Doubt)]


@pytest.mark.parametrize("path", sorted(SAMPLES.glob("certificate-*")), ids=lambda path: path.stem)
def test_a_certificate_of_any_format_is_a_parameter_file(path):
    mixture = read_mixture(path)
    assert mixture == Mixture(**json.loads(path.read_bytes())["mixture"])
    assert not [note for note in mixture.notes if isinstance(note, Doubt)]


def test_the_options_reach_the_reader(cli, tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Nothing here"])
    sheet = book.create_sheet("Fit")
    for row in (["size", "A", "B", "C", "SD"], [6, 5, 3, 2, 1], [4, 1, 2, 7, 1]):
        sheet.append(row)
    book.save(tmp_path / "fit.xlsx")
    options = ["--parameter-sheet", "Fit", "--weight-label", "size", "--omit", "SD", "--json"]
    mixture = json.loads(cli("verify", tmp_path / "fit.xlsx", *options).stdout)["mixture"]
    assert Mixture(**mixture) == Mixture(WEIGHTS, WORTHS, "ABC")
