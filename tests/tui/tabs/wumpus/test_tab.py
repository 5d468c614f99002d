import re
from fractions import Fraction

import pytest

from solvers import Style
from solvers.job import finish
from solvers.wumpus import Board
from solvers.wumpus.game import Game
from solvers.wumpus.request import WumpusRequest
from tests.solvers.wumpus.test_solver import checker, scattered
from tests.tui.tabs.wumpus.driving import TWO_BREEZES, opened
from tui.command import command_line
from tui.tabs.wumpus.scene import brief


@pytest.mark.parametrize("size", [(72, 20), (80, 24), (120, 24), (160, 50)])
async def test_it_opens_on_the_whole_board(size):
    async with opened(size=size) as app:
        board = app.board()
        assert re.findall(r"\.\d\d", board) == [".20", ".28", ".20", ".38", ".28", ".78"]
        assert board.count("★") == 2
        assert "Why P(pit in [1,1]) = 0" in app.screen()


async def test_space_cycles_a_room_and_undo_takes_it_back():
    async with opened() as app:
        await app.press("up k up space")
        assert ".78" not in app.board() and "pit" in app.board()
        assert ".56" in await app.press("space")
        assert ".78" in await app.press("space")
        assert ".56" in await app.press("u")
        assert ".78" in await app.press("U")


async def test_direct_keys():
    async with opened("....") as app:
        await app.press("s l b s l p l 0 b b")
        assert app.tab.document.content.rows == ("sxpo",)
        await app.press("full_stop h p h s")
        assert app.tab.document.content.rows == ("sb..",)
        await app.press("C")
        assert app.tab.document.content == Board.blank(4, 1)


async def test_an_impossible_board_marks_its_rooms_and_stays_editable():
    async with opened() as app:
        screen = await app.press("space")
        assert "No world fits" in screen and app.board().count("at odds") == 2
        assert not re.search(r"\.\d\d", app.board())
        assert "No world fits" in await app.press("enter")
        assert "0.78" in await app.press("escape 0")


async def test_rules_and_size():
    async with opened("....\n....\nb...\nob..") as app:
        assert "prior 0.25" in await app.press("plus")
        await app.press("r down 3 enter f")
        assert "33/38" in app.board()
        assert "from 0 to 1" in await app.press("r down down 7 enter")
        await app.press("escape S 6 enter")
        assert app.tab.document.content.rows[-1] == "ob...."
        assert app.tab.request == WumpusRequest(prior="0.25", pits=3)


async def test_layers_and_the_command_that_gives_them():
    async with opened("...\n...\nos.") as app:
        assert app.board().count("W 0.50") == 2
        assert "P(wumpus in [3,1]) = 0.5000" in await app.press("v right right")
        assert "P(danger in [3,1])" in await app.press("v")
        assert "--layer danger" in command_line(app.tab.document, app.tab.view_request(), Style())


async def test_it_opens_where_the_command_line_says():
    async with opened(request=WumpusRequest(layer="danger", room="3,3")) as app:
        assert "Why P(danger in [3,3])" in app.screen()


async def test_enter_shows_the_worlds_and_t_the_plot():
    async with opened() as app:
        assert "With a pit in [3,3]" in await app.press("up up right right enter")
        assert "P(pit in [3,3]) by prior" in await app.press("escape t")
        assert "P(pit in [3,4]) by prior" in await app.press("up")


async def test_hidden_answers_do_not_leak():
    async with opened(size=(160, 50)) as app:
        screen = await app.press("H up up right right n")
        assert not re.search(r"0\.\d\d|★|◆|●|\[1,2\]", screen)
        view = app.tab.view
        lines = [view.render_line(y) for y in range(view.size.height)]
        assert len({part.style.bgcolor for line in lines for part in line if "?" in part.text}) == 1
        await app.press("enter")
        assert re.findall(r"0\.\d\d", app.board()) == ["0.78"]


async def test_the_mouse_moves_the_cursor_and_marks():
    async with opened() as app:
        y, line = next((y, s) for y, s in enumerate(app.screen().split("\n")) if "0.38" in s)
        await app.pilot.click(offset=(line.index("0.38"), y))
        assert "Why P(pit in [4,4])" in await app.press()
        await app.pilot.click(offset=(line.index("0.38"), y), button=3)
        assert app.tab.document.content[4, 4] == "o"


async def test_a_large_board_scrolls_and_zooms():
    async with opened(scattered(60, seed=1)[0]) as app:
        assert ".20" not in app.board()
        assert "[60,60] of 60×60" in await app.press("end end" + " pageup" * 6 + " z")
        assert re.search(r"\.\d\d", app.board()) and app.board().split()[0] == "60"


async def test_a_frontier_too_large_is_marked_and_the_rest_answered():
    async with opened(checker(40).resized(44, 40).marked((44, 1), "b")) as app:
        assert "#" in app.board() and "too large" in app.screen()
        assert "P(pit in [44,2]) = 0.5556" in await app.press("end end up")


async def test_a_game_leaves_the_users_board_alone():
    async with opened() as app:
        await app.press("up space")
        edited = app.tab.document
        await app.press("g 3 enter")
        assert app.tab.game == Game.new(3)
        assert "Hint:" in await app.press("i")
        assert "Score −2" in await app.press("left_square_bracket right_square_bracket u b")
        while not app.tab.game.over:
            await app.press("n")
        assert all(word in app.screen() for word in ("The true cave", "Risks run", "gold"))
        assert finish(app.tab.answer(Style(), explain=True)).working.blocks
        await app.press("escape")
        assert app.tab.document is edited and app.tab.game is None


async def test_walking_into_a_pit_shows_the_risk_and_the_board_can_be_kept():
    seed = next(seed for seed in range(99) if (2, 1) in Game.new(seed).cave.pits)
    async with opened() as app:
        await app.press(f"g {' '.join(str(seed))} enter H")
        assert not re.search(r"0\.\d\d", app.screen())
        screen = await app.press("right")
        assert "Final score −1001" in screen and re.search(r"! \[2,1\]  0\.(5556|7778)", screen)
        await app.press("e")
        assert app.tab.document.content == Game.new(seed).known.board
        await app.press("u")
        assert app.tab.document.content == Board.parse(TWO_BREEZES)


@pytest.mark.parametrize(
    ("chance", "fractions", "width", "text"),
    [
        (0.004, False, 9, "<0.01"),
        (0.996, False, 4, ">.99"),
        (Fraction(45, 161), True, 6, "45/161"),
        (Fraction(45, 161), True, 5, "≈0.28"),
        (Fraction(1), False, 4, "1"),
    ],
)
def test_only_a_proof_looks_certain(chance, fractions, width, text):
    assert brief(chance, Style(2, fractions), width) == text
