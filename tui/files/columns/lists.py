"""Whether a column's cells list several options, as `Cat;Dog` does."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import TypeAlias

from solvers.frozen import Frozen
from tui.files.columns.column import TableColumn
from tui.files.columns.parting import BAR, COMMAS, Separator, separators_in
from tui.files.formats.numerals import is_number
from tui.files.limits import MANY_VALUES

_Parts: TypeAlias = frozenset[str]

_INTERVAL = r"[(\[][-\d.]+, ?[-\d.]+[)\]]"

_INVITATION = (
    r"(?i)\ball (that|which) appl|\b(select|check|tick|choose|mark) (all|up to|one or more)\b"
    r"|\b(multiple|several) (answers|responses|selections)\b"
)

_FEWEST_SOUND = 3
"""With this many lists of known options, a part that occurs once may be a write-in."""

_OFTEN_SOUND, _MOSTLY_SOUND = 1 / 2, 3 / 4
"""Of the people who give several parts, the share who list options. Prose has commas too."""

_FEW_PEOPLE = 1 / 10
"""This share may name two answers under "Other", although the question allows only one."""


class ListForm(Frozen):
    """How a column's cells are parted.

    It is not `sure` for bars, which genotypes have too; nor if few of the lists are of options.
    """

    separator: Separator
    sure: bool = True


def list_form(column: TableColumn, answers: Counter[str]) -> ListForm | None:
    """Cells are lists if their parts, but for write-ins, also occur alone or in other lists."""
    # In a quantity, a comma is a decimal mark, or parts thousands or the ends of a range.
    numeric = (is_number(each.strip("$€£¥ ")) or re.fullmatch(_INTERVAL, each) for each in answers)
    if not re.search("[,;|┋]", "".join(answers)) or all(numeric):
        return None
    invited = bool(re.search(_INVITATION, f"{column.heading} {column.declared.wording}"))
    judged = (_judged(answers, separator, invited) for separator in separators_in(answers))
    return max(filter(None, judged), key=lambda form: form.sure, default=None)


def _judged(answers: Counter[str], separator: Separator, invited: bool) -> ListForm | None:
    """Whether this parts lists. People are `invited` by words such as "select all that apply"."""
    lists = [separator.parts(label) for label in answers]
    given = _Given(lists, answers.values())
    if not given.several:
        return None
    ended = (label[-1] in ",;" and re.match(separator.pattern, label[-1]) for label in answers)
    if len(given.people) > 1 and all(ended):
        return ListForm(separator)  # Microsoft Forms ends each option so. A ranking is one set.
    if _are_one_answer_in_parts(lists) or (given.is_free_text() and not (invited and given.paired)):
        return None
    share = given.sound_share()
    if invited and max(share, given.share_with_an_answer()) >= _OFTEN_SOUND:
        return ListForm(separator)

    commas = separator.pattern in COMMAS
    adds_words = given.add_write_ins()
    if adds_words and not given.sound:
        return ListForm(separator, sure=False)
    later = [part for each in lists for part in each[1:]]
    # Prose has a space after its commas, and seldom a capital.
    is_tight = separator.pattern == COMMAS[0] and all(x[0].isupper() for x in later)
    may_list = adds_words or (is_tight and given.share_with_an_answer())
    least = ListForm(separator, sure=False) if may_list else None
    # Parts that keep to one place may only qualify an answer, as in `Good, but slow`.
    qualify = commas and _keep_their_places(lists)
    lower = all(part[0].islower() for part in later)
    if qualify and (lower or share < _MOSTLY_SOUND):
        return least
    if share >= (_MOSTLY_SOUND if commas or separator.pattern == BAR else _OFTEN_SOUND):
        unsure = qualify or separator.pattern == BAR or (commas and given.is_prose())
        return ListForm(separator, sure=not unsure)
    doubtful = share >= _OFTEN_SOUND or given.are_often_sound() or (invited and given.sound)
    return ListForm(separator, sure=False) if doubtful else least


class _Given:
    """The sets of parts that people gave.

    Attributes:
        people: how many gave each.
        several: those with more than one part.
        alone: the parts that someone gave as their whole answer.
        known: the parts that are in more than one set.
        paired: sets with two parts that are given alone, whatever is written in after them.
        sound: those, and sets with only known parts.
    """

    def __init__(self, lists: Iterable[Sequence[str]], people: Iterable[int]) -> None:
        self.people = Counter[_Parts]()
        for parts, number in zip(lists, people, strict=True):
            self.people[frozenset(map(str.casefold, parts))] += number
        uses = Counter(part for parts in self.people for part in parts)
        self.several = [parts for parts in self.people if len(parts) > 1]
        self.alone = {part for parts in self.people if len(parts) == 1 for part in parts}
        self.known = {part for part, sets in uses.items() if sets > 1}
        self.paired = {parts for parts in self.several if len(parts & self.alone) > 1}
        self.sound = self.paired | {parts for parts in self.several if parts <= self.known}

    def _givers(self, sets: Iterable[_Parts]) -> int:
        return sum(self.people[parts] for parts in sets)

    def sound_share(self) -> float:
        """Among the people who gave several parts; nothing if there is too little to go by."""
        varied = len(self.sound) >= min(len(self.several), _FEWEST_SOUND)
        enough = varied or self._givers(self.paired) >= _FEWEST_SOUND
        return self._givers(self.sound) / self._givers(self.several) if enough else 0

    def share_with_an_answer(self) -> float:
        """Among the same people, those with a part that someone gave alone."""
        found = (parts for parts in self.several if parts & self.alone)
        return self._givers(found) / self._givers(self.several)

    def add_write_ins(self) -> bool:
        """Whether each list is a usual answer with something of the person's own beside it."""
        usual = {part for part in self.alone if self.people[frozenset([part])] >= _FEWEST_SOUND}
        added = all(parts & usual and self.people[parts] == 1 for parts in self.several)
        return added and len(self.several) > 1

    def are_often_sound(self) -> bool:
        return self._givers(self.sound) > max(1, _FEW_PEOPLE * self.people.total())

    def is_free_text(self) -> bool:
        """There, a few people give two of the others' answers, but seldom the same two."""
        recur = any(self.people[parts] >= _FEWEST_SOUND for parts in self.paired)
        return len(self.alone) > max(MANY_VALUES, len(self.several)) and not recur

    def is_prose(self) -> bool:
        """Whether most people share no part with anyone, or few give lists among many answers."""
        if len(self.alone) > MANY_VALUES and not self.are_often_sound():
            return True
        own = [parts for parts, n in self.people.items() if n == 1 and not parts & self.known]
        return len(own) > self.people.total() / 2


def _are_one_answer_in_parts(lists: Sequence[Sequence[str]]) -> bool:
    """As `Yes, often` is; or `Paris, Texas`, where each place in the list has its own words."""
    if all(options[0].casefold() in ("yes", "no") for options in lists if len(options) > 1):
        return True
    return len(set(map(len, lists))) == 1 and _keep_their_places(lists)


def _keep_their_places(lists: Sequence[Sequence[str]]) -> bool:
    placed = {(part, place) for each in lists for place, part in enumerate(each)}
    return len(placed) == len(dict(placed))
