import itertools
import json
import shutil
import subprocess
from types import SimpleNamespace

import numpy as np
import pytest

from midas import Memory, Model2VecEmbedder, ModelUnavailable
from midas.embeddings.distill import distilled_folder

from . import corpus
from .report import Report
from .stores import Stores, copy_of

_report = Report()


def pytest_terminal_summary(terminalreporter, config):
    if folder := config.getoption("plots"):
        from .plots import draw

        draw(_report.curves, folder)
    if lines := _report.lines():
        terminalreporter.section("Midas against its targets")
        terminalreporter.write_line("\n".join(lines))


@pytest.fixture(scope="session")
def report():
    return _report


@pytest.fixture(scope="session")
def model_folder():
    try:
        return distilled_folder()
    except ModelUnavailable as error:
        pytest.skip(f"the benchmarks need the static model: {error}")


@pytest.fixture(scope="session")
def data(pytestconfig, model_folder, tmp_path_factory, report):
    file, questions = pytestconfig.getoption("corpus"), pytestconfig.getoption("queries")
    count = pytestconfig.getoption("records") or (1_000_000 if file else 100_000)
    if file:
        sentences = corpus.read_lines(file)
        queries = corpus.read_lines(questions) if questions else sentences[:: -len(sentences) // 500]
    else:
        tokens = json.loads((model_folder / "tokenizer.json").read_bytes())["model"]["vocab"]
        words = [token for token in tokens if token.isalpha() and token.isascii() and len(token) > 2][:15_000]
        sentences = corpus.made_up(words, count, seed=0)
        queries = corpus.read_lines(questions) if questions else corpus.made_up(words, 300, seed=1)
    report.note(f"{count:,} records of {file.name if file else 'made-up sentences'}, {len(queries)} queries")
    folder = tmp_path_factory.mktemp("bench")
    (folder / "sentences.txt").write_text("\n".join(sentences), "utf-8", newline="\n")
    (folder / "queries.txt").write_text("\n".join(queries), "utf-8", newline="\n")
    return SimpleNamespace(sentences=sentences, queries=queries, count=count, folder=folder)


@pytest.fixture(scope="session")
def sizes(pytestconfig, data):
    given = pytestconfig.getoption("sizes")
    return sorted(map(int, given.split(",")) if given else {1_000, min(100_000, data.count), data.count})


@pytest.fixture(scope="session")
def kept(pytestconfig, data):
    folder = pytestconfig.getoption("keep") or data.folder
    folder.mkdir(parents=True, exist_ok=True)
    return folder.resolve()


@pytest.fixture(scope="session")
def stores(pytestconfig, data, model_folder, kept):
    Memory().recall("compile the kernels")
    return Stores(kept, data.folder, model_folder, pytestconfig.getoption("peer_python"))


@pytest.fixture(scope="session")
def loaded(data, stores):
    return stores.loaded("Midas", data.count)


@pytest.fixture(scope="session")
def memory(loaded, data):
    with Memory(loaded.path, embedder=Model2VecEmbedder(), now=lambda: corpus.NOW) as opened:
        opened.recall_many(data.sentences[:200])
        yield opened


@pytest.fixture
def timed(benchmark):
    """Call a function once for each input, and return the seconds that each call took."""

    def run(function, inputs, before=lambda: None):
        waiting = itertools.cycle(inputs)

        def setup():
            before()
            return (next(waiting),), {}

        benchmark.pedantic(function, setup=setup, rounds=len(inputs))
        return np.array(benchmark.stats.stats.data)

    return run


@pytest.fixture
def changing(loaded, stores, data, tmp_path):
    """A copy of the store, and a function that has another process write to it."""
    path = copy_of(loaded.path, tmp_path)
    command = stores.command("Midas", "write", path, 0)
    with (
        subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8") as writer,
        Memory(path, now=lambda: corpus.NOW) as memory,
    ):

        def write(text):
            print(text, file=writer.stdin, flush=True)
            return writer.stdout.readline().strip()

        write("ready")
        memory.recall_many(data.queries)
        yield memory, write
        writer.communicate()
    shutil.rmtree(tmp_path)
