from typing import Any

import click

from solvers.em import EmRequest
from solvers.errors import InputError
from tui.cli.output import Output, output_options, watch
from tui.cli.reading import reading_options
from tui.cli.source import source_argument
from tui.files.reading import Reading
from tui.files.table import read_table

_EXAMPLES = """\b
Examples:
  probtui em survey --explain
  probtui em survey --trace --digits 2
  probtui em answers.csv --columns Age,Vote --query "P(Vote | Age)"
  probtui em crime --model "V1 + V2"
  probtui em values --classes 1-3
  probtui em answers.csv --impute 20 -o completed.csv
"""


@click.command(epilog=_EXAMPLES)
@source_argument
@click.option("--query", "queries", multiple=True, metavar="Q", help="Ask the fitted distribution.")
@click.option("--start", metavar="START", help="complete, uniform, random, or P1,P2,…")
@click.option("--seed", default=0, metavar="N", help="For random starts and imputation.")
@click.option("--trace", is_flag=True, help="List the plain EM steps, until they settle.")
@click.option("--steps", type=int, metavar="N", help="List this many steps.")
@click.option("--prior", default=0.0, metavar="A", help="Add A to each cell's count.")
@click.option("--either", metavar="SEP", help="With '|', the answer a|b means one of a and b.")
@click.option("--impossible", multiple=True, metavar='"A=x, B=y"', help="These cannot go together.")
@click.option(
    "--not-asked", multiple=True, metavar='"B if A=no"', help="These blanks are not gaps."
)
@click.option("--all-asked", is_flag=True, help="Every blank is a missing answer.")
@click.option("--model", "models", multiple=True, metavar='"A*B + C"', help="A log-linear model.")
@click.option("--classes", metavar="K", help="Latent classes; a range such as 1-5 compares them.")
@click.option("--starts", type=int, metavar="N", help="Keep the best of N starts.")
@click.option("--assign", is_flag=True, help="Write each row with its class probabilities.")
@click.option(
    "--impute", type=click.IntRange(1, 1000), metavar="M", help="Write M completed copies."
)
@output_options("explain", "open", "plot")
@reading_options
def em(
    source: str, reading: Reading, output: Output, assign: bool, impute: int | None, **options: Any
) -> None:
    """Fit a distribution to data with missing answers."""
    request = EmRequest(**options)
    if not assign and not impute:
        output.deliver(watch(read_table(source, reading, named=request.named)), request)
        return
    if assign and impute:
        raise InputError(
            "--assign and --impute each write a file of their own. Give one at a time."
        )

    from tui.cli.em_rows import write_rows

    write_rows(source, reading, request, output, impute)
