"""What each view of the Bayes tab shows. A view is solved off the keyboard's thread."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from solvers.bayes.case import Case
from solvers.bayes.comparison import Comparison
from solvers.bayes.explain import scorecard
from solvers.bayes.explain.comparison import (
    ERROR,
    MODELLED,
    OBSERVED,
    SCORE,
    comparison_notes,
    comparison_table,
)
from solvers.bayes.explain.evidence import model_working, posterior_table
from solvers.bayes.explain.learning import conclusion, curve_plot, curve_table
from solvers.bayes.explain.pairs import pairs_table
from solvers.bayes.explain.solution import joint_query
from solvers.bayes.explain.stories import story_of
from solvers.bayes.explain.verdict import verdict
from solvers.bayes.explain.weights import weights_plot, weights_table
from solvers.bayes.followups import follow_up_notes
from solvers.bayes.learning import learning_curve
from solvers.bayes.model import Classifier
from solvers.bayes.pairs import dependences
from solvers.bayes.validation import validated
from solvers.counts import Counts
from solvers.errors import InputError
from solvers.frozen import Frozen, replace
from solvers.job import Job
from solvers.language import Query
from solvers.numbers import Style
from solvers.query.explain.independence import result_table
from solvers.query.explain.remarks import warnings
from solvers.query.explain.tables import detail_table, probability_table
from solvers.query.independence import Independence
from solvers.query.probabilities import Probabilities
from solvers.query.request import names_across
from solvers.variable import Variable
from solvers.working import Cell, Table, Working
from tui.tabs.bayes import about
from tui.tabs.bayes.fitting import LastModel
from tui.tabs.bayes.request import BayesTabRequest
from tui.widgets.hints import Hint
from tui.widgets.panes import Pane

UNOBSERVED = "?"
_QUICK_VERDICT, _FEW_FEATURES = 100_000, 10


class BayesScene(Frozen):
    """Bands of panes, from the top down. The first pane has the cursor.

    Attributes:
        aside: goes under the working, on a screen with room for it.
        crowded: on a small screen, the panes need the room that the working would have.
        worded: it has numbers in sentences, so a new number style means making it again.
        query: what the first pane answers, if it can be pivoted.
        cases: the first pane's rows, if they are a list of cases.
        features, evidence: the first pane's rows and their levels, if it is a case's evidence.
    """

    bands: Sequence[Sequence[Pane]]
    aside: Pane | None = None
    crowded: bool = False
    worded: bool = False
    query: Query | None = None
    cases: Comparison | None = None
    features: Sequence[Variable] = ()
    evidence: Mapping[str, str] = {}


class SceneMaker(Frozen):
    """What a view is made from. A `roomy` screen gets more panes; `hiding` adds the counts."""

    counts: Counts
    request: BayesTabRequest
    style: Style
    roomy: bool
    hiding: bool
    last_model: LastModel

    def compare(self) -> Job[BayesScene]:
        """The observed P(target | features), beside the model's."""
        comparison = yield from Comparison.of((yield from self._model()))
        sample, table = comparison.model.sample, self._compared(comparison, OBSERVED, MODELLED)
        title = f"{{}}: observed, and by {comparison.model.name}"
        table = _titled(table, title).noted(sample.notes())
        if comparison.whole:
            table = table.noted(comparison_notes(comparison))
        bands = [[Pane(table, about.COMPARE, Hint("c: explain this case"))]]
        bands += _take_care(follow_up_notes(sample.follow_ups, sample.counts))
        if self.hiding and comparison.whole:
            bands.append(_to_work_from(Probabilities.counted(self.counts, joint_query(sample))))
        elif self.roomy and sample.counts.rows.size <= _QUICK_VERDICT:
            bands += yield from self._verdict(comparison)
        return replace(self._scene(comparison, bands), aside=_likelihoods(comparison.model))

    def verdict(self) -> Job[BayesScene]:
        """The model's errors, and what they mean."""
        comparison = yield from Comparison.of((yield from self._model()))
        bands = yield from self._verdict(comparison)
        return replace(self._scene(comparison, bands), crowded=True)

    def factors(self) -> Job[BayesScene]:
        """P(feature | class) and P(class); with room, their products too."""
        model = yield from self._model()
        idea = about.PRIOR if model.by_counting else about.FITTED
        prior = Pane(story_of(model).prior_table(), idea, share=3)
        likelihoods = _likelihoods(model)
        bands = [[likelihoods, prior] if likelihoods else [prior]]
        if self.roomy and 0 < len(model.sample.features) <= _FEW_FEATURES:
            comparison = yield from Comparison.of(model)
            scores = _titled(
                comparison_table(comparison, [SCORE]), "Their products: each class's score"
            )
            shares = _titled(self._compared(comparison, MODELLED), "Normalised: {}")
            bands += [[Pane(scores, about.PRODUCTS)], [Pane(shares, about.PRODUCTS)]]
        return BayesScene(bands)

    def query(self) -> Job[BayesScene]:
        """The Joint view or the Query view. Both only count."""
        request, joint = self.request.asked(self.counts), self.request.view == "Joint"
        (answer,) = yield from request.solve(self.counts, self.style.digits)
        notice = _take_care(warnings(answer))
        if isinstance(answer, Independence):
            return BayesScene(
                [[Pane(result_table(answer), about.TEST, Hint("/: ask another"))], *notice]
            )
        table = probability_table(answer, request.show, names_across(request.across, self.counts))
        last = "e: edit" if joint else "/: ask"
        footer = Hint(f"{request.show} · m: switch · p: pivot · {last}")
        bands = [[Pane(table, about.JOINT if joint else about.QUERY, footer)], *notice]
        if self.hiding and joint and request.show != "counts":
            bands.append(_to_work_from(answer))
        elif self.roomy:
            bands.append([Pane(detail_table(answer), about.DETAILS)])
        return BayesScene(bands, query=answer.layout.query)

    def case(self) -> Job[BayesScene]:
        """One case's evidence, the weight of each piece, and its posterior."""
        model = yield from self._model()
        case, group = Case.given(model, self.request.bayes.evidence), self._group
        levels = self.request.evidence(self.counts)
        given = self._evidence(case, levels)
        evidence = Pane(given, about.EVIDENCE, Hint("space: next value"), share=2)
        weights = Pane(weights_table(case, group), about.WEIGHTS, share=3, secret=True)
        posterior = Pane(posterior_table(case).noted(model.sample.notes()), about.POSTERIOR)
        bands = [[evidence, weights], [posterior]]
        if self.roomy:
            bands.append([Pane(weights_plot(case, group), about.WEIGHTS)])
        return BayesScene(
            bands, _likelihoods(model), features=model.sample.features, evidence=levels
        )

    def validate(self) -> Job[BayesScene]:
        """Scores, confusion and calibration, on people who were held out."""
        request = self.request.modelled
        model = yield from self._model()
        result = yield from validated(model, request.validate, request.seed)
        notes = [*scorecard.warnings(result), *model.sample.notes()]
        scored = scorecard.score_table(result).noted(notes)
        scores = Pane(scored, about.SCORES, Hint("K: choose the folds"))
        confusion = Pane(scorecard.confusion_table(result), about.CONFUSION, share=5)
        plot = Pane(scorecard.calibration_plot(result), about.CALIBRATION, share=4)
        table = Pane(scorecard.calibration_table(result), about.CALIBRATION, share=4, secret=True)
        bands = [[confusion, table], [plot]] if self.roomy else [[confusion, plot]]
        return BayesScene([[scores], *bands], crowded=True)

    def learning(self) -> Job[BayesScene]:
        """How the model and the full table do, as they are given more people."""
        curve = yield from learning_curve((yield from self._model()), self.request.bayes.seed)
        table = Pane(curve_table(curve), about.LEARNING, conclusion(curve))
        return BayesScene([[table], [Pane(curve_plot(curve), about.LEARNING)]], crowded=True)

    def pairs(self) -> Job[BayesScene]:
        """The pairs of features that are furthest from independent, given the class."""
        found = yield from dependences((yield from self._model()))
        if not found.pairs:
            raise InputError("There are no pairs to rank: that takes two features.")
        return BayesScene([[Pane(pairs_table(found), about.PAIRS, secret=True)]])

    @property
    def _group(self) -> int | None:
        return self.request.bayes.group(self.request.target(self.counts))

    def _model(self) -> Job[Classifier]:
        return self.last_model.fit(self.request.modelled, self.counts)

    def _compared(self, comparison: Comparison, *measures: str) -> Table:
        across = names_across(self.request.bayes.across, self.counts)
        return comparison_table(comparison, measures, self._group, across)

    def _scene(self, comparison: Comparison, bands: list[list[Pane]]) -> BayesScene:
        scene = BayesScene(bands, worded=len(bands) > 1)
        if comparison.whole:
            return replace(scene, query=comparison.query(self._group))
        return replace(scene, cases=comparison)

    def _verdict(self, comparison: Comparison) -> Job[list[list[Pane]]]:
        title = f"{comparison.model.title} − observed: {{}}"
        errors = _titled(self._compared(comparison, ERROR), title)
        findings = yield from verdict(comparison, self._group, self.style)
        page = Working("How well it matches, and what it is good for", findings)
        return [
            [Pane(errors, about.ERRORS)],
            [Pane(page, about.VERDICT, Hint("tab: read on"), secret=True)],
        ]

    def _evidence(self, case: Case, levels: Mapping[str, str]) -> Table:
        group = self._group
        rows: list[list[str | Cell]] = [
            [feature.name, Cell(levels.get(feature.name, UNOBSERVED), given=True)]
            for feature in case.model.sample.features
        ]
        asked = case.ranked()[0] if group is None else group

        def explain(row: int, column: int, style: Style) -> Working:
            return model_working(case, asked, style)

        return Table.of("Evidence", ("feature", "value"), rows, explain)


def _to_work_from(joint: Probabilities) -> list[Pane]:
    return [Pane(_titled(probability_table(joint, "counts"), "Counts to work from"), about.JOINT)]


def _likelihoods(model: Classifier) -> Pane | None:
    if not model.sample.features:
        return None
    idea = about.LIKELIHOODS if model.by_counting else about.FITTED
    return Pane(story_of(model).likelihood_table(), idea, share=5)


def _take_care(said: Sequence[str]) -> list[list[Pane]]:
    """A band for these warnings, if there are any."""
    return [[Pane(Working("Take care", said), about.WARNINGS, secret=True)]] if said else []


def _titled(table: Table, title: str) -> Table:
    return replace(table, title=title.format(table.title))


class BayesView(NamedTuple):
    """`key` picks it in the menu of views, and `part` is in its heading in the worked solution."""

    make: Callable[[SceneMaker], Job[BayesScene]]
    key: str
    does: str
    part: str = ""
    is_slow: bool = False


VIEWS = {
    "Compare": BayesView(SceneMaker.compare, "b", "the observed table, beside naive Bayes"),
    "Joint": BayesView(SceneMaker.query, "a", "the full joint distribution", "(a)"),
    "Factors": BayesView(SceneMaker.factors, "d", "the prior, and each feature's table", "(d)"),
    "Verdict": BayesView(SceneMaker.verdict, "f", "the errors, and what it is good for", "(f)"),
    "Case": BayesView(SceneMaker.case, "c", "set the evidence, and weigh each piece"),
    "Validate": BayesView(
        SceneMaker.validate, "v", "accuracy, log loss, confusion, calibration", "Validation"
    ),
    "Learning": BayesView(
        SceneMaker.learning,
        "l",
        "when the full table overtakes naive Bayes",
        "learning curve",
        True,
    ),
    "Pairs": BayesView(
        SceneMaker.pairs, "p", "the features that are least independent", "Dependent"
    ),
    "Query": BayesView(SceneMaker.query, "/", "any probability, or a test of independence"),
}
