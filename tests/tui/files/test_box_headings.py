"""Tick boxes whose headings are blank, made up, repeated, or their own ticks."""

import random

import pytest

from solvers.errors import Ambiguous
from tests.tui.files.test_questions import OWNED, PETS, boxes, expected, options, table
from tui.files.writing.save import file_text

FILLERS = {
    "blank": ["", "", "", ""],
    "pandas": ["Unnamed: 2", "Unnamed: 3", "Unnamed: 5", "Unnamed: 6"],
    "readr": ["...3", "...4", "...6", "...7"],
    "read.csv": ["X", "X.1", "X.2", "X.3"],
}
LONG = "Which of these animals have you ever kept at home?"


def ticks(owned, blank=""):
    return [pet if pet in owned else blank for pet in PETS]


def two_questions(fillers, blank=""):
    a, b, c, d = FILLERS[fillers]
    pairs = enumerate(zip(OWNED, reversed(OWNED), strict=True))
    rows = [[100 + i, *ticks(has, blank), *ticks(wants, blank)] for i, (has, wants) in pairs]
    return ["Respondent ID", "Has", a, b, "Wants", c, d], rows


@pytest.mark.parametrize("fillers", FILLERS)
@pytest.mark.parametrize("second_row", [False, True])
def test_a_heading_covers_the_boxes_that_have_none(read, fillers, second_row):
    blank = "NA" if fillers == "readr" else ""
    headings, rows = two_questions(fillers, blank)
    text = table(headings, [[blank, *PETS, *PETS]] * second_row + rows)
    assert options(read(text)) == expected("Has") | expected("Wants")
    assert options(read(text, needed=["Wants"])) == expected("Wants")


def test_a_frames_index_does_not_hide_the_second_header(read):
    headings, rows = two_questions("pandas")
    numbered = [[i, *row] for i, row in enumerate([["", *PETS, *PETS], *rows])]
    assert options(read(table(["", *headings], numbered))) == expected("Has") | expected("Wants")


@pytest.mark.parametrize("second_row", [False, True])
def test_a_made_up_name_still_names_its_column(read, second_row):
    headings, rows = two_questions("pandas")
    text = table(headings, [["", *PETS, *PETS]] * second_row + rows)
    dogs = sum("Dog" in owned for owned in OWNED)
    assert read(text, needed=["Unnamed: 2"])["Unnamed: 2"]["Dog"] == dogs
    assert read(text, rename=("Unnamed: 2=dog",))["dog"]["Dog"] == dogs


@pytest.mark.parametrize("heading", ["", "Unnamed: 2"])
def test_a_note_in_the_margin_makes_no_question(read, heading):
    rows = [["fm"[i % 2], "yes", "ask again" if i in (4, 9) else ""] for i in range(30)]
    found = read(table(["sex", "consent", heading], rows), needed=["consent"])
    assert found["consent"] == {"yes": 30}


def test_boxes_that_hold_their_headings_are_one_question(read):
    assert options(read(boxes("{pet}"))) == expected("Cat..Fish")
    assert options(read(boxes("{pet}"), needed=["Dog"])) == expected("Cat..Fish")
    assert options(read(boxes("{pet}"), rename=("Cat..Fish=Pets",))) == expected()


def test_a_chance_stem_or_an_unticked_box_does_not_part_them(read):
    names = ["Tea (green)", "Tea (black)", "Mate", "Coffee"]
    rows = [[name if i % 5 == j != 2 else "" for j, name in enumerate(names)] for i in range(20)]
    text = table(["sex", *names], [["fm"[i % 2], *row] for i, row in enumerate(rows)])
    with pytest.raises(Ambiguous, match="Are they one question") as doubt:
        read(text)
    assert options(read(text, **doubt.value.choices[0].changes)) == {
        ("Tea (green)..Coffee", name): [0, 12, 8] if name == "Mate" else [4, 8, 8] for name in names
    }


def test_ticks_parts_such_boxes_into_two_questions(read):
    names = ["Cat", "Dog", "Tea", "Coffee"]
    rows = [["fm"[i % 2], *(name * (name == names[i % 4]) for name in names)] for i in range(20)]
    found = options(read(table(["sex", *names], rows), ticks=("Cat..Dog", "Tea..Coffee")))
    assert found["Cat..Dog", "Cat"] == found["Tea..Coffee", "Tea"] == [5, 5, 10]


@pytest.mark.parametrize("form", ["second row", "{} [{}]", "{}: {}"])
def test_repeated_other_boxes_stay_in_their_question(read, form):
    parts = [*PETS, "Other", "Other", "Other"]
    rows = [
        [100 + i, *ticks(owned), *("Other" * (bool(owned) and i % n == 0) for n in (3, 4, 5))]
        for i, owned in enumerate(OWNED)
    ]
    if form == "second row":
        text = table(["Respondent ID", LONG, *[""] * 5], [["", *parts], *rows])
    else:
        text = table(["Respondent ID", *(form.format(LONG, part) for part in parts)], rows)
    found = read(text)
    assert options(found).items() >= expected(LONG).items()
    shown = [variable.shortened() for variable in found.counts.variables]
    assert len(shown) == len(parts)
    assert len({variable.question for variable in shown}) == 1


def test_a_long_question_has_one_short_name_though_its_boxes_need_none(read):
    rows = [["fm"[i % 2], *ticks(owned)] for i, owned in enumerate(OWNED)]
    _, *own = read(table(["sex", LONG, "Unnamed: 2", "Unnamed: 3"], rows)).counts.variables
    (short,) = {variable.shortened().question for variable in own}
    assert len(short) < len(LONG)
    assert [variable.shortened().in_full() for variable in own] == own


@pytest.mark.parametrize(
    ("text", "question"),
    [(boxes("{pet}"), "Cat..Fish"), *((table(*two_questions(each)), "Has") for each in FILLERS)],
    ids=["own headings", *FILLERS],
)
def test_saved_counts_keep_the_question(read, text, question):
    saved = file_text(read(text).counts)
    assert options(read(saved, "saved.csv", needed=[question])) == expected(question)


def test_each_row_of_a_grid_of_boxes_has_its_own_base(read):
    parts = [f"{row} - {point}" for row in ("Tea", "Gin") for point in ("Never", "Often")]
    ticked = [["Never", "", "", "Often"], ["", "Often", "Never", ""], ["", "Often", "", ""]] * 4
    rows = [[100 + i, *cells] for i, cells in enumerate(ticked)]
    text = table(["Respondent ID", "How often?", "", "", ""], [["", *parts], *rows])
    found = {(question[-3:], point): n for (question, point), n in options(read(text)).items()}
    assert (found["Tea", "Often"], found["Gin", "Often"]) == ([8, 4, 0], [4, 4, 4])


def test_boxes_do_not_take_the_name_of_the_question_before_them(read):
    rows = [["yes" if owned else "no", *ticks(owned)] for owned in OWNED]
    found = read(table(["pets", "pets.1", "pets.2", "pets.3"], rows))
    assert options(found) == expected("pets.1..pets.3")
    assert set(found["pets"]) == {"yes", "no"}


def test_a_box_that_is_ticked_in_two_languages_is_asked_about(read):
    with pytest.raises(Ambiguous, match="also has 'Poisson'") as doubt:
        read(text := boxes().replace(",Fish\r", ",Poisson\r", 8), needed=["Pets"])
    assert options(read(text, **doubt.value.choices[0].changes)) == expected()


def test_a_grid_may_show_its_other_answers_only_far_down(read):
    rows = [["False"] * 3, [""] * 3] * 1500 + [["True", "False", "False"]] * 400
    assert not options(read(table(["sex", "q_1", "q_2", "q_3"], [["f", *row] for row in rows])))


@pytest.mark.parametrize("heading", ["Drinks? [{}][{}]", "Drinks? [{}] [{}]", "D[{}_{}]"])
@pytest.mark.parametrize("x", ["1", "1.0"])
def test_each_row_of_limesurveys_grid_has_its_own_base(read, heading, x):
    headings = [heading.format(row, box) for row in ("SQ001", "SQ002") for box in ("A1", "A2")]
    ticked = [[x, "", "", x], ["", x, x, ""], ["", x, "", ""]] * 4
    text = table(["sex", *headings], [["f", *cells] for cells in ticked])
    found = {(question[-6:-1], box): n for (question, box), n in options(read(text)).items()}
    assert (found["SQ001", "A2"], found["SQ002", "A2"]) == ([8, 4, 0], [4, 4, 4])
    assert list(options(read(text, needed=headings[-1:])).values()) == [[4, 4, 4]] * 2


def test_comments_beside_boxes_make_no_grid(read):
    headings = [f"Pets [{pet}]{comment}" for pet in PETS for comment in ("", "[Comment]")]
    rows = [["f", *(cell for tick in ticks(owned) for cell in (tick, ""))] for owned in OWNED]
    assert options(read(table(["sex", *headings], rows))) == expected()


@pytest.mark.parametrize("stem", ["Pets", LONG, f"{LONG}\xa0"])
def test_the_first_box_may_be_headed_by_the_stem_alone(read, stem):
    text = table(["sex", stem, f"{stem}_1", f"{stem}_2"], [["f", *ticks(each)] for each in OWNED])
    found = read(text)
    assert options(found) == expected(stem.strip())
    first = found.counts.variables[1].shortened()
    assert first.name != first.question


def test_a_box_may_first_be_ticked_far_down(read):
    early = [["f", "Cat", "", "", "", "Tea", ""], ["m", "", "Dog", "", "", "", "Gin"]] * 1500
    late = [["f", "", "", "None", "", "Tea", "Gin"]] * 500
    text = table(["sex", "Cat", "Dog", "None", "Other", "Tea", "Gin"], early + late)
    assert options(read(text, needed=["Cat"]))["Cat..None", "None"] == [500, 3000, 0]
    assert options(read(text, rename=("Cat..None=Pets",)))["Pets", "Cat"] == [1500, 2000, 0]


def test_other_is_the_write_in_of_the_boxes_before_it_but_a_follow_up_is_not(read):
    rows = [["f", *ticks(owned), "" if owned else f"pet {i}"] for i, owned in enumerate(OWNED)]
    cats = sum("Cat" in owned for owned in OWNED)
    found = options(read(table(["sex", *PETS, "Other"], rows)))
    assert found["Cat..Fish", "Cat"] == [cats, 60 - cats, 0]
    assert options(read(table(["sex", *PETS, "Why not?"], rows))) == expected("Cat..Fish")
    unasked = [[*row[:-1], ""] for row in rows]
    assert options(read(table(["sex", *PETS, "Why not?"], unasked))) == expected("Cat..Fish")


def test_na_is_a_blank_in_a_box_that_is_ticked_with_two_letters(read):
    rows = [["f", "IT", "NA"], ["f", "NA", "HR"], ["m", "IT", "HR"]] * 3
    found = options(read(table(["sex", "team_1", "team_2"], rows)))
    assert found == {("team", "IT"): [6, 3, 0], ("team", "HR"): [6, 3, 0]}


def under_stems(stems, parts=PETS):
    headings = [f"{stem}: {part}" for stem, part in zip(stems, parts, strict=True)]
    return table(headings, [ticks(owned) * (len(stems) // 3) for owned in OWNED])


@pytest.mark.parametrize(
    "stems",
    [
        ("Best project", "Best prj", "Best proj."),
        ("Owned", "Owning", "Owned"),
        ("Pets at home", "pets at home", "Pet at home"),
    ],
)
def test_a_stem_may_be_retyped(read, stems):
    text = under_stems(stems)
    assert options(read(text)) == expected(stems[0])
    assert options(read(text, needed=[stems[0]])) == expected(stems[0])


@pytest.mark.parametrize(
    ("first", "second", "parts"),
    [
        ("Owned", "Owning", PETS),
        ("Sport", "Support", "abc"),
        ("Part 101", "Part 1011", "abc"),
        ("Fruit you like", "Flowers you like", "abc"),
        ("C++ tools", "C# tools", "abc"),
        ("Your car", "Your caravan", "abc"),
        ("Brand A", "Brand AB", "abc"),
    ],
)
def test_questions_that_are_worded_alike_stay_apart(read, first, second, parts):
    found = options(read(under_stems([first] * 3 + [second] * 3, [*PETS, *parts])))
    assert [question for question, _ in found] == [first] * 3 + [second] * 3


def test_boxes_on_either_side_of_another_question_are_two_questions(read):
    pairs = enumerate(zip(OWNED, reversed(OWNED), strict=True))
    rows = [[*ticks(has), "fm"[i % 2], *ticks(wants)] for i, (has, wants) in pairs]
    text = table(["Q_a", "Q_b", "Q_c", "sex", "Q_d", "Q_e", "Q_f"], rows)
    assert options(read(text)) == expected("Q_a..Q_c") | expected("Q_d..Q_f")
    assert options(read(text, needed=["Q_d"])) == expected("Q_d..Q_f")
    joined = options(read(text, ticks=("Q_a..Q_c, Q_d..Q_f",)))
    nobody = sum(not any(row[:3] + row[4:]) for row in rows)
    assert {(question, counts[2]) for (question, _), counts in joined.items()} == {("Q", nobody)}


@pytest.mark.parametrize(("stem", "apart"), [("Q.more", True), ("Q", False)])
def test_a_question_within_a_stem_may_have_boxes_of_its_own(read, stem, apart):
    pairs = enumerate(zip(OWNED, reversed(OWNED), strict=True))
    rows = [[*ticks(has), "fm"[i % 2], *ticks(wants)] for i, (has, wants) in pairs]
    found = options(
        read(table(["Q.a", "Q.b", "Q.c", "Q.more", *(f"{stem}.{x}" for x in "def")], rows))
    )
    assert (found == expected("Q") | expected("Q.more.d..Q.more.f")) == apart
    assert len({question for question, _ in found}) == 1 + apart


def test_a_box_with_two_kinds_of_tick_is_asked_about(read):
    text = boxes(tick="x").replace(",x\r", ",yes\r", 10)
    with pytest.raises(Ambiguous, match="Is that a tick too"):
        read(text)


def test_boxes_with_no_stem_are_asked_about_until_each_question_has_its_own_base(read):
    names = [PETS, ["Red", "Green"], ["Tea", "Milk"]]
    draw = random.Random(0)
    answers = [
        [[name if draw.random() < 0.4 else "" for name in each] for each in names]
        for _ in range(60)
    ]
    rows = [[*pets, *colours, *drinks, ""] for pets, colours, drinks in answers]
    rows += [[""] * 7 + [drink] for drink in ("juice", "water")]
    text = table([*PETS, *names[1], *names[2], "Other"], rows)
    told = {}
    for first in ("Cat..Fish", "Red..Green"):
        with pytest.raises(Ambiguous, match="Are they one question") as doubt:
            read(text, needed=["Tea"], **told)
        [choice] = [each for each in doubt.value.choices if each.label.endswith(first)]
        told = choice.changes
    found = options(read(text, **told))
    skipped = [sum(not any(each[i]) for each in answers) for i in range(3)]
    assert found["Cat..Fish", "Cat"][2] == skipped[0] + 2
    assert found["Red..Green", "Red"][2] == skipped[1] + 2
    assert found["Tea..Milk", "Tea"][2] == skipped[2]
