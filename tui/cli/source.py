"""The SOURCE argument."""

import click
from click.shell_completion import CompletionItem

from tui.examples import EXAMPLES


def _complete(context: click.Context, _: click.Parameter, typed: str) -> list[CompletionItem]:
    """Examples, if one matches. The shell scripts cannot mix them with files."""
    examples = [example for name, example in EXAMPLES.items() if typed and name.startswith(typed)]
    found = [CompletionItem(example.name, help=example.about) for example in examples]
    return found or [CompletionItem(typed, type="file")]


source_argument = click.argument("source", shell_complete=_complete)
