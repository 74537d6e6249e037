"""What `midas inspect` and `midas-inspect` share. It imports no library, so that `--help` stays quick."""

from collections.abc import Callable

import click

INVITATION = "Open {link}\nThe link works once. Press Ctrl+C to stop."

_OPTIONS = (
    click.option("--host", default="127.0.0.1", show_default=True, help="A loopback address, or localhost."),
    click.option("--port", type=click.IntRange(0, 65_535), default=7777, show_default=True, help="0 picks a free one."),
    click.option("--embedder", metavar="NAME", help="Default: the store's own, or local for a new store."),
    click.option("--no-browser", is_flag=True, help="Print the link without opening it."),
)


def inspector_options(function: Callable[..., None]) -> Callable[..., None]:
    for option in reversed(_OPTIONS):
        function = option(function)
    return function
