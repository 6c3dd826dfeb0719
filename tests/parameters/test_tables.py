import json
import math
from fractions import Fraction

import openpyxl
import pytest

from plident import InputError, Mixture, read_mixture
from plident.model.probability import probability

EXPECTED = Mixture([6, 4], [[5, 3, 2], [1, 2, 7]], "ABC")
CLEAN = "weight,A,B,C\n0.6,0.5,0.3,0.2\n0.4,0.1,0.2,0.7\n"


@pytest.fixture
def read(tmp_path):
    def reader(*contents, **options):
        paths = [tmp_path / f"file{index}" for index in range(len(contents))]
        for path, content in zip(paths, contents, strict=True):
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_mixture(*paths, **options)

    return reader


SAME = {
    "clean": CLEAN,
    "tabs": CLEAN.replace(",", "\t"),
    "spaces": CLEAN.replace(",", "   "),
    "decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "spaces and decimal commas": CLEAN.replace(",", " ").replace(".", ","),
    "quoted decimal commas": 'weight,A,B,C\n"0,6","0,5","0,3","0,2"\n"0,4","0,1","0,2","0,7"',
    "declared separator": "sep=;\n" + CLEAN.replace(",", ";"),
    "byte-order mark": CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
    "utf-16": CLEAN.encode("utf-16"),
    "capitals": CLEAN.replace("weight", "WEIGHTS"),
    "empty rows": "\n,,,\n" + CLEAN.replace("\n", "\n\n"),
    "title and footnote": "Our fit, 2024\n\n" + CLEAN + "Source: the survey",
    "title over spaces": "Table 3: two blocs\n" + CLEAN.replace(",", " "),
    "comments": "# fitted today\n" + CLEAN,
    "numpy header": "# " + CLEAN.replace(",", " "),
    "margin": "".join(f",{line}\n" for line in CLEAN.split()),
    "weights last": "A,B,C,weight\n5,3,2,3/5\n1,2,7,2/5",
    "percentages": "weight,A,B,C\n60%,50%,30 %,20%\n40%,10%,20%,70%",
    "named rows": "bloc,weight,A,B,C\nleft,0.6,0.5,0.3,0.2\nright,0.4,0.1,0.2,0.7",
    "numbered rows": "component,weight,A,B,C\n1,0.6,0.5,0.3,0.2\n2,0.4,0.1,0.2,0.7",
    "pandas index": ",weight,A,B,C\n0,0.6,0.5,0.3,0.2\n1,0.4,0.1,0.2,0.7",
    "R's short header": '"weight" "A" "B" "C"\n"1" 0.6 0.5 0.3 0.2\n"2" 0.4 0.1 0.2 0.7',
    "as papers print": ",Bloc 1,Bloc 2\nA,.5,.1\nB,.3,.2\nC,.2,.7\nWeight,.6,.4",
    "numbered columns": "candidate,1,2\nweight,.6,.4\nA,.5,.1\nB,.3,.2\nC,.2,.7",
    "no header": "weight 60 40\nA 5 1\nB 3 2\nC 2 7",
    "labels last": "x,y,candidate\n.6,.4,weight\n.5,.1,A\n.3,.2,B\n.2,.7,C",
    "remarks": "weight,A,B,C,Notes\n0.6,5,3,2,left wing\n0.4,1,2,7,",
    "fenced": f"```csv\n{CLEAN}```",
    "numbers after the weights": "weight,cluster,A,B,C\n0.6,1,5,3,2\n0.4,2,1,2,7",
    "numbers under any title": "Type,weight,A,B,C\n1,60,50,30,20\n2,40,10,20,70",
    "numbered names": "  Bloc 1  Bloc 2\nweight 0.6 0.4\nA .5 .1\n# D .1 .1\nB .3 .2\nC .2 .7",
    "bold": "| | x | y |\n|**weight**|.6|.4|\n|A|.5|.1|\n|B|.3|.2|\n|C|.2|.7|",
    "json records": '[{"weight":6,"A":5,"B":3,"C":2}, {"weight":4,"A":1,"B":2,"C":7}]',
    "json in another order": '{"weights": {"y":4,"x":6}, "alternatives": ["A","B","C"], '
    '"components": {"x": {"C":2,"B":3,"A":5}, "y": {"A":1,"B":2,"C":7}}}',
    "totals": ",x,y\nweight,.6,.4\nA,.5,.1\nB,.3,.2\nC,.2,.7\nTotal,1,1",
    "markdown": "| weight | A | B | C |\n|---|---|---|---|\n|.6|.5|.3|.2|\n|.4|.1|.2|.7|",
    "rounded": "weight,A,B,C\n0.594,0.495,0.297,0.198\n0.396,10,20,70",
    "json": json.dumps(
        {"Alternatives": list("ABC"), "weights": [0.6, "2/5"], "components": [[5, 3, 2], [1, 2, 7]]}
    ),
    "json by name": '{"weights": [6, 4], "components": [{"A":5,"B":3,"C":2}, {"C":7,"A":1,"B":2}]}',
}


@pytest.mark.parametrize("name", SAME)
def test_one_mixture_however_it_is_saved(read, name):
    assert read(SAME[name]) == EXPECTED


@pytest.mark.parametrize(
    "weights",
    ["0.6\n0.4", "0.6,0.4", "weight\n0.6\n0.4", '"","x"\n"w_1",0.6\n"w_2",0.4', "[0.6, 0.4]",
     "[1] 0.6 0.4", "w_1 w_2\n0.6 0.4", "y,0.4\nx,0.6", '{"y": 4, "x": 6}',
     "weight\n0,6\n0,4"],
)  # fmt: skip
@pytest.mark.parametrize("worths", [",A,B,C\nx,5,3,2\ny,1,2,7", ",x,y\nA,5,1\nB,3,2\nC,2,7"])
def test_weights_from_a_second_file(read, worths, weights):
    assert read(worths, weights) == EXPECTED


def test_a_workbook(tmp_path):
    book = openpyxl.Workbook()
    sheet = book.create_sheet()
    for row in (
        ["Our fit"],
        [],
        [None, "weight", *"ABC"],
        [None, 0.6, 5, 3, 2],
        [None, 0.4, 1, 2, 7],
    ):
        sheet.append(row)
    book.save(tmp_path / "fit.xlsx")
    assert read_mixture(tmp_path / "fit.xlsx") == EXPECTED


def test_wrapped_output_of_r(read):
    printed = "w_1 w_2\n0.6 0.4\n    p_1 p_2\ng_1 0.5 0.3\ng_2 0.1 0.2\n    p_3\ng_1 0.2\ng_2 0.7"
    assert read(printed).components == EXPECTED.components


def test_numbers_can_be_names(read):
    assert read("weight,1,2,3\n0.6,5,3,2\n0.4,1,2,7").alternatives == ("1", "2", "3")
    assert read("bloc,weight,0.5,1.0\nx,0.6,5,3\ny,0.4,1,2").alternatives == ("0.5", "1.0")


def test_a_matrix_and_a_vector_as_r_prints_them(read):
    matrix = "     [,1] [,2] [,3]\n[1,]  0.5  0.3  0.2\n[2,]  0.1  0.2  0.7"
    assert read(matrix, "[1] 0.6 0.4").worths == EXPECTED.worths


def test_names_of_several_words_in_a_table_of_spaces(read):
    assert read("weight 1 2\nÓ Cuív 5 1\nde Valera 3 2").alternatives == ("Ó Cuív", "de Valera")


def test_a_square_table_is_oriented_by_its_sums(read):
    assert read("0.9,0.3\n0.1,0.7", "1,2").worths == ((9, 1), (3, 7))


@pytest.mark.parametrize("zero", ["0.00", "0", "<0.01", "< 0.01"])
def test_a_printed_zero_is_a_quarter_of_the_last_place(read, zero):
    mixture = read(f"weight,A,B,C\n1,0.75,0.25,{zero}")
    assert mixture.worths == ((300, 100, 1),)
    assert "0.0025" in mixture.notes[0]


def test_a_zero_weight_and_a_duplicate_are_removed(read):
    mixture = read("weight,A,B,C\n0.3,5,3,2\n0.00,1,1,1\n0.4,1,2,7\n0.3,10,6,4")
    assert mixture == EXPECTED
    assert "component 2 has weight 0" in mixture.notes[0]
    assert "component 4 equals component 1" in mixture.notes[0]


def test_log_worths_are_shifted_before_they_are_exponentiated(read):
    mixture = read("A,B,C\n1002,1001,1000", log=True, reference=False)
    assert mixture == read("A,B,C\n0,-1,-2", log=True)
    assert math.log(probability(mixture.worths[0], (0, 1))) == pytest.approx(-0.720868, abs=1e-6)
    assert "30 significant digits" in mixture.notes[0]


def test_only_false_says_that_no_reference_was_left_out(read):
    with pytest.raises(InputError, match="Name it with --reference"):
        read("A,B,C\n3,2,1", log=True, reference=True)


def test_a_scale_among_log_worths_is_in_doubt(read):
    with pytest.raises(InputError, match="--omit 'sigma'"):
        read("weight,A,B,C,sigma\n0.6,0,-1,-2,0.3\n0.4,0,1,0.5,0.2", log=True)


def test_tiny_worths_do_not_vanish(read):
    p = probability(read("A,B,C\n1,1e-20,1e-20").worths[0], (0, 1))
    assert p == Fraction(10**20, 10**20 + 2) / 2


@pytest.mark.parametrize(
    ("content", "phrase"),
    [
        (CLEAN.replace("0.3", "-0.3"), "row 2, column 3.*--log"),
        (CLEAN.replace("0.6", "-0.6"), "row 2, column 1.*negative"),
        (CLEAN.replace("0.3", "NaN"), "row 2, column 3"),
        (CLEAN.replace("0.6", "NaN"), "row 2, column 1"),
        (CLEAN.replace("0.3", "abc"), "row 2, column 3"),
        (CLEAN.replace("0.3", ""), "row 2, column 3.*empty"),
        (CLEAN.replace(",0.7", ""), "row 3, column 4.*empty"),
        (CLEAN.replace("0.7", "0.7,1"), "row 3, column 5"),
        (CLEAN.replace("C", "A"), "row 1, column 4.*'A'"),
        (CLEAN.replace("0.3", "1e999999999"), "exponent"),
        (CLEAN.replace("0.3", "1/0"), "divides by zero"),
        (CLEAN.replace("0.3", "9" * 5000), "characters"),
        (CLEAN.replace("0.3", "__import__('os')"), "not a finite number"),
        (CLEAN.replace("0.6,0.5,0.3,0.2", "0.6,x,y,z"), "row 2"),
        (",x,y\nweight,1,1\nA,1,2\nB,3,4\nC,,", "row 5, column 2"),
        (",x,y\nA,high,low\nB,3,4\nC,1,1\nweight,1,1", "row 2, column 2"),
        (",x,y\nA,NA,NA\nB,3,4\nC,1,1\nweight,1,1", "row 2, column 2"),
        ('weight,A,B\n1,"1,234",567', "decimals or thousands"),
        ("0.5,0.5\n0.2,0.8", "labelled 'weight'"),
        ("film,1,2\nA,0.5,0.1\nB,0.5,0.9\nweight,0.5,0.5", "names or worths"),
        ("weight,Shell,BP,Total\n1,5,3,2", "column 4.*--keep 'Total'"),
        (",x,y\nweight,about 0.6,0.4\nA,1,2\nB,3,4", "row 2, column 2"),
        ("weight A B C\n1 1 2 3\n1 3 2 1\n1 5x 2 3x", "row 4, column 2"),
        ("x y\nweight .6 .4\nA .5 .1\nB .5 .9\nC NA NA", "row 5, column 2"),
        (",x,y\nweight,.6,.4\nA,.5,.1\nB,.5,.9\nNone of the above,,", "row 5, column 2"),
        ("weight,A,B,n\n0.6,0.5,0.5,600\n0.4,0.1,0.9,400", "--omit 'n'"),
        ("share,Price,Weight\n1,1,2\n1,2,1", "given twice"),
        ("weight,A\n1,1", "at least 2 alternatives"),
        ("weight,A,B\n1,0,0", "every worth"),
        ("just some words", "no rows of numbers"),
        ("", "empty"),
        (b"\x00\x01\x02", "not a text file"),
        (b"PK\x03\x04 broken", "workbook"),
        ('{"weights": [1], "components": [[1, 2]', "line 1, column"),
        ('{"weights": [1], "weights": [2], "components": [[1, 2]]}', "'weights' is repeated"),
        ('{"weights": [1]}', 'no "components"'),
        ('{"weights": [1], "components": [[1, NaN]]}', "component 1, worth 2"),
        ('{"weights": [1], "components": [[1, 1e999999999]]}', "exponent"),
        ('{"weights": [1, 1], "components": [[1, 2], [1]]}', "component 2 has 1 worths"),
        ('{"format": 3, "weights": [1], "components": [[1, 2]]}', "Upgrade"),
        ("[" * 100_000, "nested too deeply"),
        ("w_1 w_2\n0.6 0.4\np_1 p_2\ng_1 0.5 0.3\ng_2 0.1 0.2\np_3\ng_1 0.2", "cut off"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_bad_input_names_its_place_and_cause(read, content, phrase):
    with pytest.raises(InputError, match=phrase):
        read(content)


def test_a_square_table_with_no_clue_is_refused(read):
    with pytest.raises(InputError, match="square"):
        read("5,2\n3,4", "1,2")


def test_the_weights_of_another_fit_do_not_turn_the_table_round(read):
    with pytest.raises(InputError, match="3 weights for 2 components"):
        read("0.5,0.3,0.2\n0.1,0.2,0.7", "1,1,1")
