import pytest

from plident.errors import InputError
from plident.readers.ratings import read_features, read_pairs, read_ratings


def read_choices(path):
    return read_ratings(path, needed=False)


@pytest.fixture
def file(tmp_path):
    def write(text):
        path = tmp_path / "table.csv"
        path.write_bytes(text.encode())
        return path

    return write


@pytest.mark.parametrize(
    "text",
    [
        "userId,movieId,rating,timestamp\n1,10,4.5,99\n2,20,3,99\n",
        "1\t10\t4.5\t99\n2\t20\t3\t99\n",
        "1::10::4.5::99\n2::20::3::99\n",
        "1 10.0 4.5\n2.0 20 ３\n",
        "\ufeffMy survey\r\n\r\nUser;Item;Rating (1-5)\r\n1;10;4,5\r\n;;\r\n2;20;3\r\n",
        "Exported by,me,2020,x\nSTARS,Film,note,User ID\n4.5,10,fine,1\n3,20,,2\n",
        ",user,item,mark\n0,1,10,4.5\n1,2,20,3\n",
        '"user" "item" "rating"\n"1" 1 10 4.5\n"2" 2 20 3\n',
        "# a, b, c\nuser,item,rating\n1,10,4.5\nuser,item,rating\n2,20,3\n# the end\n",
    ],
)
def test_dialects_give_one_table(file, text):
    assert read_ratings(file(text)) == (["1", "2"], ["10", "20"], [4.5, 3], [])


def test_ids_that_look_like_headings_are_ids(file):
    assert read_ratings(file("user1,item1,4\nu2,007,5\n")).items == ["item1", "007"]
    assert read_pairs(file("u1,i1\nu1,i1\n")) == (["u1", "u1"], ["i1", "i1"])


def test_repeats_and_blanks_are_reported(file):
    table = read_ratings(file("a,x,1\na,y,NA\na,x,5\nb,x,\n"))
    assert table.columns == (["a"], ["x"], [5])
    assert "2 in all, the first on line 2" in table.warnings[0]
    assert "1 in all, the first on line 3" in table.warnings[1]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("user,item,rating\n", "no ratings"),
        ("a,b\nc,d\n", "fewer than 3 columns"),
        ("a,x,1\nb,y,good\n", "line 2: the rating 'good'"),
        ("a,x,1\nb,y,inf\n", "line 2: the rating 'inf'"),
        ("a,x,1\n,y,2\n", "line 2: the user or the item"),
        ("user,item,rating\na,x,4\nb,y,4,5\n", "line 3: 4 cells"),
        ("a,x,4\nb,y,4,5\n", "line 2: 4 cells"),
        ("user,Alien,Brazil,Casablanca\na,1,2,3\n", "not clear which column"),
        ("user,item,rating,score\na,x,1,2\n", "not clear which column"),
        ("1,2,3,4,5\n", "5 cells"),
        ("a,1,4\nb,2,3\nTotal,3,7\n", "line 3: this is a row of totals"),
    ],
)
def test_faults_are_named(file, text, message):
    with pytest.raises(InputError, match=message):
        read_ratings(file(text))


def test_too_many_lines_are_refused_before_they_are_split(file):
    with pytest.raises(InputError, match="over 5,000,000 lines"):
        read_ratings(file("1\n" * 5_000_001))


def test_features_are_numbers_or_labels(file):
    text = 'Films\nmovieId,Year,genres\n1,1995,Comedy|War\n2,NA,"comedy"\n'
    assert read_features(file(text)) == {
        "1": {"year": 1995, "genres=comedy": 1, "genres=war": 1},
        "2": {"genres=comedy": 1},
    }
    assert read_features(file(",age,User\n0,25,ann\n")) == {"ann": {"age": 25}}
    assert read_features(file("7::F::25\n")) == {"7": {"column 2=f": 1, "column 3": 25}}
    with pytest.raises(InputError, match="line 3: the id is missing or repeated"):
        read_features(file("id,a\n1,2\n1,3\n"))


def test_a_column_for_each_item_is_refused(tmp_path):
    (tmp_path / "wide.csv").write_text("user,A,B\nann,5,3\nbob,4,1\n", "utf-8")
    with pytest.raises(InputError, match="a column for each item"):
        read_ratings(tmp_path / "wide.csv")


@pytest.mark.parametrize(
    "text",
    [
        "1,10\n2,20\n",
        "1\t10.0\r\n\r\n2\t20\r\n",
        "\ufeffShop log\nProduct;Customer ID\n10;1\n;\n20;2\n",
        "user,item,timestamp\n1,10,2020-01-01\n2,20,2020-01-02\n",
        ",user,item\n0,1,10\n1,2,20\n",
    ],
)
def test_choices_need_no_rating(file, text):
    assert read_choices(file(text)) == (["1", "2"], ["10", "20"], [], [])


@pytest.mark.parametrize("text", ["a,x,4\nb,y,2\n", "stars,user,item\n4,a,x\n2,b,y\n"])
def test_choices_keep_their_ratings(file, text):
    assert read_choices(file(text)).columns == (["a", "b"], ["x", "y"], [4, 2])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("user,item,clicked\na,x,0\nb,x,1\n", "whatever its 'clicked' is"),
        ("a,x,0\nb,x,1\n", "rating 0 counts as a choice"),
        ("a,x,964982703\nb,x,964981247\n", "whatever its third column"),
    ],
)
def test_doubtful_choices_are_pointed_out(file, text, message):
    [warning] = read_choices(file(text)).warnings
    assert message in warning


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("user,A,B\nann,1,0\nbob,0,1\n", "a column for each item"),
        ("ann,Alien\nbob,Alien\nbob,Paris, Texas\n", "line 3: 3 cells"),
        ("ann,Alien\nbob,Alien\nbob,10,000 BC\n", "line 3: 3 cells"),
        ("user,item\n", "no pairs"),
    ],
)
def test_faults_of_choices_are_named(file, text, message):
    with pytest.raises(InputError, match=message):
        read_choices(file(text))


@pytest.mark.parametrize("text", ["a,x\nb,y\n", "user,item,time\na,x,1\n", "a,x,964982703\n"])
def test_choices_given_as_ratings_point_to_the_selection_model(file, text):
    with pytest.raises(InputError, match="--model selection"):
        read_ratings(file(text))


def test_columns_under_other_titles_are_named(file, cli, tmp_path):
    path = file("mark,who,what\n4.5,1,10\n3,2,20\n2,1,20\n")
    with pytest.raises(InputError, match="--columns USER,ITEM,RATING"):
        read_ratings(path)
    for columns in (["who", "what", "mark"], ["2", "3", "1"]):
        assert read_ratings(path, columns).values == [4.5, 3, 2]
    options = ("--columns", "who,what,mark", "--encoding", "ascii", "--output", tmp_path / "model")
    assert cli("ratings", "fit", path, *options).exit_code == 0


def test_a_frame_and_json_lines_are_read_as_a_file_is(file):
    frame = pytest.importorskip("pandas").DataFrame(
        {"user": [2**60 + 1], "item": "x", "stars": 4.5}
    )
    expected = ([str(2**60 + 1)], ["x"], [4.5], [])
    assert (
        read_ratings(frame)
        == read_ratings(file(frame.to_json(orient="records", lines=True)))
        == expected
    )
