import click
from click.shell_completion import shell_complete

_EXAMPLES = """\b
Add the line for your shell to its start-up file:
  eval "$(probtui completion bash)"
  eval "$(probtui completion zsh)"
  probtui completion fish | source
"""


@click.command(epilog=_EXAMPLES)
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
@click.pass_context
def completion(context: click.Context, shell: str) -> None:
    """Print the script that completes commands in a shell."""
    shell_complete(
        context.find_root().command, {}, "probtui", "_PROBTUI_COMPLETE", f"{shell}_source"
    )
