import pytest

from tests.support import ask, refusal, show


def test_fractions():
    answer = ask("wumpus", "two-breezes", "--fractions")
    assert answer["fractions"][:2] == [
        ["1/5", "45/161", "1/5", "61/161"],
        ["45/161", "0", "125/161", "0"],
    ]
    assert answer["safest"] == [[1, 2], [3, 2]]


def test_the_prior_is_taken_as_typed():
    for prior, fraction in (("0.1", "1/10"), ("1/3", "1/3"), ("25%", "1/4")):
        assert (
            ask("wumpus", "textbook", "--prior", prior, "--fractions")["fractions"][0][0]
            == fraction
        )


def test_a_fraction_too_long_to_use_is_null():
    answer = ask("wumpus", "-", "--fractions", stdin="b." * 400 + "b\n")
    assert answer["fractions"][0][400:402] == ["0", None]
    assert "left out" in answer["notes"][-1]


def test_the_wumpus_shows_once_smelt_or_asked_for():
    assert "P(wumpus)" not in show("wumpus", "textbook")
    assert "P(wumpus)" in show("wumpus", "textbook", "--layer", "wumpus")
    assert "P(wumpus)" in show("wumpus", "-", stdin="..\ns.")
    assert ask("wumpus", "-", stdin="..\ns.")["wumpus"] == [[0.5, 0], [0, 0.5]]
    assert ask("wumpus", "-", stdin="o.")["wumpus"] is None


@pytest.mark.parametrize("form", ["text", "json", "csv", "markdown", "latex"])
@pytest.mark.parametrize("options", [[], ["--explain"], ["--room", "2,2"]])
def test_every_format(form, options):
    out = show("wumpus", "textbook", "--format", form, *options)
    assert "0.862" in out


def test_a_rooms_working_ends_with_the_board_around_it():
    working, board = show("wumpus", "textbook", "--room", "1,3").split("The board")
    assert "With a pit in [1,3]" in working and "0.8621" in board
    corridor = "." * 30 + "b" + "." * 30
    _, board = show("wumpus", "-", "--room", "32,1", stdin=corridor).split("The board")
    assert board.count("0.2000") == 6 and board.count("0.5556") == 3 and "near [32,1]" in board


def test_plot(tmp_path):
    show("wumpus", "two-breezes", "--plot", "prior.svg")
    assert "<svg" in (tmp_path / "prior.svg").read_text()


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["--prior", "1.5"], "prior"),
        (["--prior", "lots"], "prior"),
        (["--prior", "0"], "prior of 0"),
        (["--pits", "0"], "pits"),
        (["--sensor", "0.9"], "0.9,0.05"),
        (["--room", "9,9"], "[9,9]"),
        (["--room", "9,9", "--open"], "[9,9]"),
        (["--room", "here"], "3,1"),
    ],
)
def test_bad_options(options, words):
    assert words in refusal("wumpus", "textbook", *options)
