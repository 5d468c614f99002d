"""Time probtui beside its peers, or on its own, and print a Markdown table."""

import argparse
import sys
from contextlib import chdir
from statistics import median
from tempfile import TemporaryDirectory

from tests.bench import keys, sweep
from tests.bench.cases import CASES
from tests.bench.measure import Failed


def row(*cells):
    print("|", " | ".join(cells), "|", flush=True)


def header(*titles):
    row(*titles)
    row(*["---"] * len(titles))


def compare(names, options):
    """Yields whether each case met its target."""
    header("Case", "Input", "Ours", "Peer", "Peer ÷ ours", "Target", "Peak MB")
    for name in names:
        case = CASES[name]
        try:
            ours, theirs, ratio, peak = case.run(options.seed, options.runs)
        except Failed as reason:
            row(name, case.input, f"**missed**: {reason}")
            yield False
            continue
        fast, lean = ratio >= case.target, peak < case.megabytes
        times = f"{ours:.3g} s", f"{case.peer}, {theirs:.3g} s", f"{ratio:.3g}"
        target = f"≥ {case.target:.2g}" + " **missed**" * (not fast)
        row(name, case.input, *times, target, f"{peak:.0f}" + " **missed**" * (not lean))
        yield fast and lean


def grow(names, options):
    """Yields whether each feature answered at both sizes."""
    header("Feature", "Usual size", "Usual", "Ten times", "CPU growth", "Memory growth")
    for name in names:
        costs, cells = [], []
        try:
            for scale in (1, 10):
                costs.append(cost := sweep.run(name, scale, options.seed))
                cells.append(f"{cost.seconds:.2f} s, {cost.cpu:.2f} CPU, {cost.megabytes:.0f} MB")
            small, large = costs
            cells += f"{large.cpu / small.cpu:.1f}", f"{large.megabytes / small.megabytes:.1f}"
        except Failed as reason:
            cells.append(f"**failed**: {reason}")
        data, _ = sweep.FEATURES[name]
        row(name, f"{data.size:,} {data.unit}", *cells)
        yield len(costs) == 2


def press(names, options):
    """Yields whether each session's keys all drew within a frame."""
    header("Session", "Keys", "Median", "Slowest")
    for name in names:
        times = sorted(keys.run(name, options.seed, options.runs), key=lambda each: -each[1])
        usual, in_time = median(seconds for _, seconds in times), times[0][1] <= keys.FRAME
        slowest = ", ".join(f"`{key}` {seconds * 1000:.0f} ms" for key, seconds in times[:3])
        row(
            name, str(len(times)), f"{usual * 1000:.0f} ms", slowest + " **missed**" * (not in_time)
        )
        yield in_time


parser = argparse.ArgumentParser(prog="python -m tests.bench", description=__doc__)
parser.add_argument("names", nargs="*", help="only the rows whose names start with one of these")
parser.add_argument("--seed", type=int, default=0)
parser.add_argument("--runs", type=int, default=3, help="of each case; the median is shown")
parser.add_argument("--sweep", action="store_true", help=sweep.__doc__)
parser.add_argument("--keys", action="store_true", help=keys.__doc__)
options = parser.parse_args()
table, known = (grow, sweep.FEATURES) if options.sweep else (compare, CASES)
if options.keys:
    table, known = press, keys.SESSIONS
if not (names := [name for name in known if name.startswith(tuple(options.names) or "")]):
    parser.error(f"the names are {', '.join(known)}")
with TemporaryDirectory() as folder, chdir(folder):
    passed = list(table(names, options))
sys.exit(not all(passed))
