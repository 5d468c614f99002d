"""Fresh, seeded questions. Each topic makes its own, in `solvers/<topic>/exercise.py`."""

import random
from dataclasses import dataclass, replace
from importlib import import_module
from typing import Any, Generic

from solvers.job import Job
from solvers.numbers import Style
from solvers.request import Content, Report, Request
from solvers.working import Heading, Working

TOPICS = ("em", "bayes", "wumpus")


@dataclass(frozen=True)
class Exercise(Generic[Content]):
    """A question to work by hand. The request's working on `content` is its answer key."""

    question: Working
    content: Content
    request: Request[Content]

    def sheet(self, style: Style, key: bool = False) -> Job[Report]:
        """The question, and after it the answer key if that is wanted."""
        from solvers.working.json import working_json

        question = replace(self.question, style=style)
        if not key:
            return Report(question, lambda: {"question": working_json(question)})
        answer = yield from self.request.answer(self.content, style, explain=True)
        blocks = [*question.blocks, Heading("Answer key"), *answer.working.blocks]
        return replace(
            answer,
            working=replace(question, blocks=blocks),
            data=lambda: {"question": working_json(question), **answer.data()},
        )


def fresh_seed() -> int:
    return random.randrange(1, 10_000)


def fresh_exercise(topic: str, seed: int) -> Exercise[Any]:
    """The same topic and seed always give the same question. Its title holds the seed."""
    made: Exercise[Any] = import_module(f"solvers.{topic}.exercise").exercise(random.Random(seed))
    title = f"Exercise {seed}: {made.question.title}"
    return replace(made, question=replace(made.question, title=title))
