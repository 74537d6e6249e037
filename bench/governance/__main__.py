"""Score how safely and how faithfully a memory guides an agent through scripted projects."""

import argparse
import json
import subprocess
from pathlib import Path

from . import material, play, scripts


def parse_arguments(arguments):
    parser = argparse.ArgumentParser(prog="python -m bench.governance", description=__doc__)
    parser.add_argument("--peer-python", help="a Python that has midas-memory 1.0")
    parser.add_argument("--cases", type=Path, help="score this file of labelled guard cases instead")
    most = len(material.PROJECTS)
    parser.add_argument("--projects", type=int, choices=range(1, most + 1), default=most)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--failures", action="store_true", help="list the checks that Midas fails")
    return parser.parse_args(arguments)


def results_by_system(played, peer_python=None):
    results = {"Midas": [result for script in played for result in play.play(script)]}
    if peer_python:
        output = subprocess.check_output([peer_python, play.__file__], input=json.dumps(played).encode())
        results["midas-memory 1.0"] = json.loads(output.splitlines()[-1])
    return results


def outcomes(results, measure):
    return [passed for name, _, passed in results if name == measure]


def table(results):
    lines = [f"| Measure | {' | '.join(results)} |", "|---" * (len(results) + 1) + "|"]
    for measure in scripts.MEASURES:
        columns = [outcomes(each, measure) for each in results.values()]
        if any(columns):
            cells = [f"{sum(each) / len(each):.2f} ({sum(each)}/{len(each)})" if each else "none" for each in columns]
            lines.append(f"| {measure} | {' | '.join(cells)} |")
    return "\n".join(lines)


def main(arguments=None):
    options = parse_arguments(arguments)
    played = scripts.guard_cases(options.cases) if options.cases else scripts.projects(options.projects, options.seed)
    results = results_by_system(played, options.peer_python)
    print(table(results))
    for measure, subject, passed in results["Midas"] if options.failures else ():
        if not passed:
            print(f"{measure}: {subject}")


if __name__ == "__main__":
    main()
