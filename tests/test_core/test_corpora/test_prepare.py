import pytest

from plainly_core.corpora.filtering import PairFilter
from plainly_core.corpora.pairs import Pair, read_corpus
from plainly_core.errors import InputError
from plainly_core.files.textio import read_lines
from support import SAMPLE, needs


@pytest.mark.parametrize(
    "lines",
    [
        ['A "hard" one.\tAn easy one.'],
        ["corpus\tComplex\tSimple", "", 'x\tA "hard" one.\tAn easy one.'],
        ["My corpus\t", "complex\tsimple", '"A ""hard"" one."\tAn easy one.'],
        ['"complex"\t"simple"', '"A ""hard"" one."\t"An easy one."'],
        ["target\tsource", "An easy one .\tA `` hard '' one ."],
    ],
)
def test_tsv_layouts(write, lines):
    assert read_corpus([write("pairs.tsv", lines)]) == {"train": [Pair('A "hard" one.', "An easy one.")]}


def test_a_bad_row_is_named(write, plainly_cli, tmp_path):
    result = plainly_cli("data", "prepare", "--train", write("p.tsv", ["a\tb", "c"]), "-o", tmp_path / "out", status=2)
    assert "p.tsv, line 2: expected 2 columns" in result.err
    assert not (tmp_path / "out").exists()


def test_newsela_as_a_spreadsheet_saves_it(write):
    rows = ["Aligned sentences", "doc,from,to,complex,simple", "Doc1,v0,v3,Felines sleep.,Cats sleep.,"]
    assert read_corpus([write("aligned.csv", rows)])["train"] == [Pair("Felines sleep.", "Cats sleep.", (4, 1))]
    with pytest.raises(InputError, match="line 4: expected DOC1"):
        read_corpus([write("aligned.csv", [*rows, "DOC1,V0,V3,Felines, too, sleep.,Cats sleep."])])


def test_newsela_drops_adjacent_levels_and_splits_by_article(write, plainly_cli, tmp_path):
    rows = [
        f"DOC{doc}\tV{hard}\tV{easy}\thard {doc} {hard} .\teasy {doc} {easy} ."
        for doc in range(1, 11)
        for hard, easy in [(0, 1), (0, 2), (1, 4), (3, 4)]
    ]
    write("articles/cats.en.0.txt", ["Felines.", ""])
    write("articles/cats.en.4.txt", ["Cats."])
    write("articles/cats.es.4.txt", ["Gatos."])
    out = tmp_path / "out"
    options = ["--articles", tmp_path / "articles", "--keep-entities", "-o", out]
    plainly_cli("data", "prepare", "--train", write("aligned.txt", rows), *options)
    assert len(read_lines(out / "train.complex")) == 16
    assert read_lines(out / "test.source") == ["hard 10 0.", "hard 10 1."]
    assert read_lines(out / "valid.levels") == ["hard 9 0.\t4", "easy 9 2.\t2", "hard 9 1.\t3", "easy 9 4.\t0"]
    assert (read_lines(out / "level.0"), read_lines(out / "level.4")) == (["Cats."], ["Felines."])


def test_onestopenglish_loses_its_telltale_first_line(write, plainly_cli, tmp_path):
    write("in/Int-Txt/A b-int.txt", ["Intermediate", "Text."])
    plainly_cli("data", "prepare", "--articles", tmp_path / "in", "-o", tmp_path)
    assert read_lines(tmp_path / "level.1") == ["Text."]


@pytest.mark.parametrize(
    ("target", "fault"),
    [
        ("The town bought a big hall in 1990.", None),
        ("The town purchased an enormous hall in 1990", "unchanged"),
        ("A hall.", "lengths too far apart"),
        ("Many people like to walk by a river.", "too little in common"),
        ("The town bought an enormous hall in 1991.", "new name or number"),
        ("The town of Leeds bought an enormous hall.", "new name or number"),
        ("The town purchased a gargantuan hall in 1990.", "new rare word"),
    ],
)
def test_the_filter(target, fault):
    assert PairFilter().fault("The town purchased an enormous hall in 1990.", target) == fault


def test_only_training_pairs_are_left_out(write, plainly_cli, tmp_path):
    train = write("train.tsv", ["Seen again.\tSeen.", "Kept here.\tKept.", "Empty.\t", "far " * 9 + "\tlong"])
    test = write("test", ["seen again", "", "far " * 9])
    options = ["--keep-entities", "--max-length", 5, "-o", tmp_path / "out"]
    plainly_cli("data", "prepare", "--train", train, "--test", test, *options)
    assert read_lines(tmp_path / "out" / "train.complex") == ["Kept here ."]
    assert len(read_lines(tmp_path / "out" / "test.complex")) == 3


@needs("en_core_web_sm", "subword_nmt")
def test_entities_and_subwords_come_back_exactly(write, plainly_cli, rerank_cli, tmp_path):
    sentences = [
        "Maria Lopez's firm paid 1,200 workers in the United States.",
        "",
        "David (born 1990) lives in São Paulo.",
    ]
    first, out = tmp_path / "first", tmp_path / "out"
    plainly_cli(
        "data", "prepare", "--train", SAMPLE / "train.complex", SAMPLE / "train.simple", "--subwords", 40, "-o", first
    )
    plainly_cli(
        "data", "prepare", "--test", write("in", sentences), "--subword-codes", first / "subwords.codes", "-o", out
    )
    hidden = (out / "test.complex").read_text()
    assert "@@ " in hidden
    assert {"PERSON@1", "NUMBER@1", "LOCATION@1"} <= set(hidden.split())
    assert "Maria" not in hidden
    options = ["--source", out / "test.complex", "--entities", out / "test.entities", "--detokenize"]
    assert rerank_cli("run", out / "test.complex", *options, "--weights", "change=1").lines == sentences


@needs("spacy")
def test_a_missing_spacy_model_gives_its_install_command(write, plainly_cli, tmp_path):
    result = plainly_cli(
        "data", "prepare", "--test", write("t", ["a"]), "--spacy-model", "xx_no", "-o", tmp_path, status=2
    )
    assert "python -m spacy download xx_no" in result.err


def test_pairs_of_similar_length_are_also_written_apart(write, plainly_cli, tmp_path):
    train = write("train.tsv", ["It is huge.\tIt is big.", "It is huge, they say.\tIt is big."])
    plainly_cli("data", "prepare", "--train", train, "--keep-entities", "--similar", 0.9, "-o", tmp_path)
    assert len(read_lines(tmp_path / "train.complex")) == 2
    assert read_lines(tmp_path / "similar.complex") == ["It is huge ."]
