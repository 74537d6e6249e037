"""Ten times the text must take about ten times as long, whatever the text."""

import io
import itertools
import time

import pytest

from midas import InvalidInput, Memory
from midas.interchange import import_file

SIZE = 9_000  # characters; ten times this is still within the limit for a query
UNITS = [
    *"aA1 \n.-_/:@\"'([{\\=,$%<>`#*|&;!?é東\u0301",
    *(
        "a ",
        "A ",
        "1 ",
        "1,",
        "1.",
        "a.",
        "a-",
        "a_",
        "aA",
        "a/",
        "a@",
        "a=",
        "a:",
        "a'",
        "Aa ",
        "- ",
        "> ",
        ". ",
        "\n\n",
    ),
    *("not ", "never ", "and ", "if ", "last ", "in May ", "I ", "always ", "yes, ", "$1 ", "a && ", "$(", "sudo "),
    *("sk-", "eyJa.", "key=", "http://a:", "-----BEGIN ", "Bearer ", "- [a | ", "# Memory\n", "@a ", "<!--", "```\n"),
]


def importing(memory, text):
    import_file(memory, io.BytesIO(text.encode()), "claude-md")


def guarding(memory, text):
    memory.remember(text, kind="constraint", provenance="user_confirmation")
    memory.guard_reliance(text, intended_use="external_action")


def capturing(memory, text):
    memory.capture(text, actor="user", importance=3)
    memory.capture(f"{text} 2", actor="user", importance=3)
    memory.entities(memory.browse()[0].id)


def asking(memory, text):
    memory.remember(text, kind="chat", actor="user", session="s")
    memory.assemble(text, expand=True)


def seconds(use, text):
    with Memory() as memory:
        start = time.perf_counter()
        try:
            use(memory, f"Go {text} x")
        except InvalidInput as error:
            assert "limit" in str(error) or "more than" in str(error), error
        return time.perf_counter() - start


@pytest.mark.parametrize("use", [capturing, asking, guarding, importing])
def test_time_is_linear(use, report):
    seconds(use, "warm up")
    growth = {}
    for unit in UNITS:
        small, large = (seconds(use, "".join(itertools.islice(itertools.cycle(unit), n))) for n in (SIZE, 10 * SIZE))
        growth[unit] = large / small, large
    worst = max(growth, key=growth.get)
    detail = f"for {worst!r}; the slowest took {max(took for _, took in growth.values()):.2f} s"
    report.add(f"Ten times the text, {use.__name__}: worst growth", growth[worst][0], "x", at_most=20, detail=detail)
    assert len(growth) == len(UNITS)
