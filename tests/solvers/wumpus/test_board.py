import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from solvers import InputError
from solvers.wumpus import Board
from tests.solvers.wumpus import brute

CLEAN = Board(("...", "b.p", "osx"))


@pytest.mark.parametrize(
    "text",
    [
        ". . .\nb . p\no s x\n",
        "\ufeff# cave\r\n???\r\n\r\nB?P # here\r\nOSX",
        "…\rb\t.\tp\r o\u00a0s x ",
    ],
)
def test_spacing_case_and_comments_do_not_matter(text):
    assert Board.parse(text) == CLEAN


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("# nothing\n", "no rooms"),
        ("# cave\n..\n.0", "Line 3 .* '0' for room 2"),
        ("..\n\n. bs", "Line 3 .* 3 rooms, but line 1 has 2"),
        (("." * 1025 + "\n") * 1024, "1025×1024"),
    ],
    ids=["empty", "stray", "ragged", "huge"],
)
def test_faults_name_their_place(text, words):
    with pytest.raises(InputError, match=words):
        Board.parse(text)


@given(brute.boards())
def test_a_board_prints_as_its_own_file(board):
    assert Board.parse(str(board)) == board


@settings(max_examples=300)
@given(st.text(".?obsxpB #\n\r\t") | st.text())
def test_any_text_is_a_board_or_a_message(text):
    try:
        board = Board.parse(text)
    except InputError as error:
        assert str(error).isprintable()
    else:
        assert Board.parse(str(board)) == board


def test_rooms_count_from_the_bottom_left_and_keep_their_names():
    assert (CLEAN[1, 1], CLEAN[3, 2]) == ("o", "p")
    assert CLEAN.resized(4, 2).rows == ("b.p.", "osx.")
    assert CLEAN.resized(1, 4).marked((1, 4), "s").rows == ("s", ".", "b", "o")
    with pytest.raises(InputError, match=r"no room \[0,1\]"):
        CLEAN[0, 1]
