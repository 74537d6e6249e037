"""Chooses between the tests and the benchmarks. pytest takes options only from the top folder."""

from pathlib import Path

BENCH = Path(__file__).parent / "bench"


def pytest_addoption(parser):
    group = parser.getgroup("midas")
    group.addoption("--benchmark", action="store_true", help="run bench/ in place of the tests")
    group.addoption("--corpus", type=Path, help="sentences, one a line, plain or .xz (default: made up)")
    group.addoption("--queries", type=Path, help="questions, one a line (default: made up, or from the corpus)")
    group.addoption("--records", type=int, help="default: 1,000,000 with --corpus, or else 100,000")
    group.addoption("--sizes", help="store sizes to compare, with commas (default: 1,000, 100,000 and --records)")
    group.addoption("--peer-python", help="a Python that has midas-memory[model2vec] 1.0 and meta-agents-db")
    group.addoption("--keep", type=Path, help="a folder to keep stores and indexes in between runs on one corpus")
    group.addoption("--plots", type=Path, help="a folder to draw the comparison with peers in")


def pytest_collection_modifyitems(config, items):
    wanted = config.getoption("benchmark")
    config.hook.pytest_deselected(items=[item for item in items if item.path.is_relative_to(BENCH) != wanted])
    items[:] = [item for item in items if item.path.is_relative_to(BENCH) == wanted]
