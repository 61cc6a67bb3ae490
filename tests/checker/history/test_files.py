"""History files as people save them."""

import pytest

from invented_history import row, rows_of

HEADER = "round,benchmark,division,accelerator,accelerators,score,batch_size"
CLEAN = f"{HEADER}\ntraining-4.1,rgat,closed,NVIDIA H100,8,11.5,32768\n"


@pytest.fixture
def read(command, tmp_path):
    def run(content):
        (tmp_path / "mine.csv").write_bytes(content.encode() if isinstance(content, str) else content)
        return command("history", "--history", tmp_path / "mine.csv", "--format", "csv")

    return run


@pytest.mark.parametrize(
    "content",
    [
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        "\n" + CLEAN + ",,,,,,\n\n",
        CLEAN.replace(",", ", "),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", ";").replace("11.5", "11,5"),
        CLEAN.replace("\n", ",,\n"),
        CLEAN.replace("batch_size", "Batch size").replace("score", "SCORE"),
        f"{HEADER}\n4.1,GNN,Closed,H100-SXM5-80GB,8.0,11.5,32768",
    ],
)
def test_it_reads_as_the_clean_one(read, content):
    clean = read(CLEAN).out
    assert rows_of(clean)[0]["batch_size"] == "32768"
    assert read(content).out == clean


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "lacks the columns round, benchmark"),
        (CLEAN.replace("score", "minutes"), "lacks the columns score"),
        (CLEAN.replace("batch_size", "score"), "the column score twice"),
        (CLEAN.replace("11.5", "NaN"), 'mine.csv:2: score is "NaN", but must be minutes above 0'),
        (CLEAN.replace("11.5", "0"), 'score is "0"'),
        (CLEAN.replace(",8,", ",-8,"), 'accelerators is "-8", but must be a count'),
        (CLEAN.replace(",8,", ",1e99,"), 'accelerators is "1e99"'),
        (CLEAN.replace("32768", "32,768"), 'mine.csv:2: "768" is under no column'),
        (CLEAN.replace("32768", '"32,768"'), 'batch_size is "32,768"'),
        (CLEAN.replace("closed", "shut"), 'division is "shut", but must be closed or open'),
        (CLEAN.replace("rgat", ""), "benchmark is empty"),
        (CLEAN.replace("rgat", '"rgat'), "not valid CSV"),
        (CLEAN.encode("utf-16"), "save it as CSV UTF-8"),
        pytest.param("a," * 1_000_000, "at most 200 columns", id="wide"),
        pytest.param(CLEAN * 100_000, "at most 8 MiB", id="huge"),
    ],
)
def test_a_mistake_is_named(read, content, message):
    done = read(content)
    assert (done.status, done.out) == (2, "")
    assert message in done.err


def test_a_formula_stays_text_and_reads_back(command, read, answer, tmp_path):
    text = command("history", "--format", "csv", rows=[row("H100", 8, 20, system="=1+1")]).out
    assert rows_of(text)[0]["system"] == "'=1+1"
    assert read(text).out == text
    assert answer("history", "--history", tmp_path / "mine.csv")["results"][0]["system"] == "=1+1"


def test_no_output_replaces_the_history(command, read, tmp_path):
    read(CLEAN)
    file = tmp_path / "mine.csv"
    assert command("history", "--also", file, "--output", file).status == 2
    assert file.read_text() == CLEAN
