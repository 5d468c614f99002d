"""The learning curve: how many people the full table needs before it overtakes naive Bayes."""

from dataclasses import dataclass
from itertools import count, takewhile

import numpy as np

from solvers.bayes.model import NaiveBayes
from solvers.bayes.scorecard import accuracy
from solvers.bayes.validation import METHODS, Score, check_holding_out, draw, grade
from solvers.counts import Floats
from solvers.job import Job, Pace
from solvers.names import counted
from solvers.numbers import Style, share
from solvers.working import Block, Cell, Plot, Series, Table, Working

_LARGEST_SHARE = 0.9
_WORK, _FEWEST_DRAWS, _MOST_DRAWS = 2_000_000, 2, 100


@dataclass(frozen=True, eq=False)
class LearningCurve:
    """For each size, each method's score over `draws` random samples, tested on everyone else."""

    draws: int
    scores: dict[int, dict[str, Score]]

    @property
    def overtakes(self) -> int | None:
        """The size from which the full table stays ahead of naive Bayes, if there is one."""
        ahead = list(takewhile(self._table_ahead, reversed(self.scores)))
        return ahead[-1] if ahead else None

    def conclusion(self) -> str:
        sizes = list(self.scores)
        if self.overtakes is None:
            return f"The full table does not overtake naive Bayes with up to {sizes[-1]:,} people."
        if self.overtakes == sizes[0]:
            return f"The full table is ahead of naive Bayes at every size tried, from {sizes[0]:,}."
        between = f"{sizes[sizes.index(self.overtakes) - 1]:,} and {self.overtakes:,}"
        return f"The full table overtakes naive Bayes between {between} people."

    def table(self) -> Table:
        rows: list[list[str | Cell]] = [
            [str(size), *(Cell(_accuracy(s), colour=i) for i, s in enumerate(scores.values()))]
            for size, scores in self.scores.items()
        ]
        return Table.of("Accuracy by sample size", ("people", *METHODS), rows, self._working)

    def plot(self) -> Plot:
        series = [
            Series(
                method, list(self.scores), [_accuracy(s[method]) for s in self.scores.values()], i
            )
            for i, method in enumerate(METHODS)
        ]
        return Plot("Learning curve", "people learnt from", "accuracy", series, log_x=True)

    def procedure(self, size: int | None = None) -> str:
        many = "that many people" if size is None else counted(size, "person", "people")
        return (
            f"Each method learns from {many}, picked at random, and is tested on everyone else. "
            f"The results of {self.draws} such draws are added up. No answer counts as wrong."
        )

    def data(self) -> dict[str, object]:
        points = [
            {"n": size} | {name.replace(" ", "_"): _accuracy(score) for name, score in each.items()}
            for size, each in self.scores.items()
        ]
        return {"draws": self.draws, "accuracy": points, "overtakes": self.overtakes}

    def _table_ahead(self, size: int) -> bool:
        naive, table, _ = self.scores[size].values()
        return table.correct > naive.correct

    def _working(self, row: int, column: int, style: Style) -> Working:
        size = list(self.scores)[row]
        score = self.scores[size][METHODS[column]]
        blocks: list[Block] = [accuracy(score), self.procedure(size)]
        if score.undefined:
            blocks.append(f"It had no answer in {score.undefined:,.0f} of {score.of:,.0f} tests.")
        # The draws are random, so an exact fraction would claim too much.
        return Working(f"{METHODS[column]}, from {size:,}", blocks, Style(style.digits))

    def _repr_markdown_(self) -> str:
        return Working("", [self.table(), self.conclusion()])._repr_markdown_()


def learning_curve(model: NaiveBayes, seed: int = 0) -> Job[LearningCurve]:
    sample, rng, pace = model.sample, np.random.default_rng(seed), Pace()
    check_holding_out(sample)
    sizes = _sizes(int(sample.counts.total * _LARGEST_SHARE))
    draws = max(min(_WORK // (sample.counts.rows.size * sample.width), _MOST_DRAWS), _FEWEST_DRAWS)
    scores = {size: {method: Score(sample) for method in METHODS} for size in sizes}
    for done, size in enumerate(np.repeat(sizes, draws).tolist()):
        for _ in _trial(scores[size], model, draw(sample.counts.counts, size, rng)):
            yield from pace.report("Drawing samples", done / (len(sizes) * draws))
    return LearningCurve(draws, scores)


def _trial(scores: dict[str, Score], model: NaiveBayes, taught: Floats) -> Job[None]:
    learner = model.with_tallies((yield from model.sample.tally(taught)))
    yield from grade(scores, learner, taught, model.sample.counts.counts - taught)


def _sizes(largest: int) -> list[int]:
    """Round numbers up to the largest: 10, 20, 50, 100 and so on, or from 2 in a small sample."""
    rounds = (step * 10**power for power in count() for step in (1, 2, 5))
    smaller = takewhile(lambda size: size * 1.2 < largest, rounds)
    return [size for size in smaller if size >= (10 if largest > 100 else 2)] + [largest]


def _accuracy(score: Score) -> float:
    return float(share(score.correct, score.of) or 0)
