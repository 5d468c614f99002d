"""Opening the app on a board, and reading its screen."""

import asyncio
from contextlib import asynccontextmanager

from solvers.wumpus import Board
from tui.app import Probtui
from tui.files.document import Document
from tui.launch import Start
from tui.widgets.runner import Runner

TWO_BREEZES = ". . . .\n. b . b\n. o . o\no o o o"


class Driver:
    def __init__(self, pilot):
        self.pilot, self.app = pilot, pilot.app

    @property
    def tab(self):
        return self.app.workspace.tab

    async def press(self, keys=""):
        """Returns the screen, once every job has ended."""
        await self.pilot.press(*keys.split())
        for _ in range(2):
            await self.pilot.pause()
            while any(runner.busy for runner in Runner.everyone):
                await asyncio.sleep(0.005)
        return self.screen()

    def screen(self):
        return "\n".join(strip.text for strip in self.app.screen._compositor.render_strips())

    def board(self):
        view = self.tab.view
        return "\n".join(view.render_line(y).text for y in range(view.size.height))


@asynccontextmanager
async def opened(board=TWO_BREEZES, size=(80, 24), request=None):
    board = Board.parse(board) if isinstance(board, str) else board
    async with Probtui(Start(Document(board), request)).run_test(size=size) as pilot:
        driver = Driver(pilot)
        await driver.press()
        yield driver
