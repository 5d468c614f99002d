"""Whatever is pressed, and however fast: no crash, no stale answer and no lost edit."""

import random

import numpy as np
import pytest
from textual import events

from solvers import InputError
from solvers.job import finish
from solvers.wumpus import solving
from tests.solvers.wumpus.test_solver import checker
from tests.tui.tabs.wumpus.driving import TWO_BREEZES, opened

KEYS = """
    up down left right up right space space space b s p 0 full_stop u U n v V z t f H T i c e g
    r enter escape escape tab plus minus pageup pagedown home end shift+up shift+right
    left_square_bracket greater_than_sign less_than_sign d question_mark S C 4
"""
SIZES = [(80, 24), (160, 50), (72, 20), (120, 30), (100, 40), (30, 8)]


async def hammer(board, seed, rounds):
    rng = random.Random(seed)
    async with opened(board) as app:
        for _ in range(rounds):
            for key in rng.choices(KEYS.split(), k=8):
                # Unlike the pilot's, these do not wait for the one before.
                app.app.post_message(events.Key(key, key if len(key) == 1 else None))
            await app.pilot.pause()
            width, height = app.app.size
            if rng.random() < 0.3:
                place = rng.randrange(width), rng.randrange(1, height - 1)
                await app.pilot.click(offset=place, button=rng.choice((1, 3)))
            if rng.random() < 0.15:
                await app.pilot.resize_terminal(*rng.choice(SIZES))
            if rng.random() < 0.4:
                await app.press("escape" if len(app.app.screen_stack) > 1 else "")
                assert_current(app.tab)


def assert_current(tab):
    scene, rules, game = tab.view.scene, tab.request.rules(), tab.game
    assert scene.game == game and scene.board == tab.view_document().content
    try:
        expected = finish(game.known.solve(rules) if game else solving(scene.board, rules, True))
    except InputError as error:
        assert str(scene.problem) == str(error)
    else:
        np.testing.assert_array_equal(scene.solution.danger, expected.danger)
        assert str(tab.view.cursor) in tab.why.title or tab.view.concealed()


@pytest.mark.parametrize(
    ("board", "seed"), [(TWO_BREEZES, 1), ("b", 2), (checker(16), 3)], ids=range(3)
)
async def test_random_keys_clicks_and_resizes(board, seed):
    await hammer(board, seed, rounds=12)


async def test_edits_made_while_the_solver_is_busy_all_land():
    async with opened(checker(20)) as app:
        for key in ["p", "right", "right"] * 8:
            app.app.post_message(events.Key(key, None))
        await app.press()
        assert app.tab.document.content.rows[-1] == "pb" * 8 + ".b.b"
        assert_current(app.tab)
        await app.press("u " * 8)
        assert app.tab.document.content == checker(20)
