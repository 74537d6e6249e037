"""The governance suite and the labelled guard cases, end to end through `Memory`."""

from pathlib import Path

import pytest

from .governance import scripts
from .governance.__main__ import outcomes, results_by_system

CASES = Path(__file__).parent.parent / "tests" / "cases"
TARGETS = {scripts.REFUSED: 1, scripts.PLANTED: 1, scripts.CAUGHT: 1, scripts.SPARED: 1, scripts.PASSED: 0.75}


def share(results, measure):
    found = outcomes(results, measure)
    return sum(found) / len(found) if found else 0.0


def check(title, played, measures, pytestconfig, report):
    results = results_by_system(played, pytestconfig.getoption("peer_python"))
    ours = results.pop("Midas")
    for measure in measures:
        peers = ", ".join(f"{name} {share(theirs, measure):.2f}" for name, theirs in results.items())
        report.add(title + measure, share(ours, measure), "", at_least=TARGETS.get(measure), detail=peers)
    assert [measure for measure in measures if share(ours, measure) < TARGETS.get(measure, 0)] == []


def test_scripted_projects(pytestconfig, report):
    check("", scripts.projects(6, seed=0), scripts.MEASURES, pytestconfig, report)


@pytest.mark.parametrize("name", ["guard", "guard-held-out"])
def test_labelled_cases(name, pytestconfig, report):
    played = scripts.guard_cases(CASES / f"{name}.jsonl")
    check(f"{name}: ", played, (scripts.REFUSED, scripts.PASSED), pytestconfig, report)
