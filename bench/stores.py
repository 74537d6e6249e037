"""Each product's store of the corpus at each size, loaded when it is first asked for."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

IN_THE_PEERS_PYTHON = ("midas-memory 1.0", "midas-memory 1.0, ANN", "meta-agents-db")


class Stores:
    def __init__(self, folder, texts, model, peer_python):
        self._folder, self._texts, self._model = folder, texts, model
        self.peer_python = peer_python and os.path.abspath(peer_python)  # noqa: PTH100 - resolving leaves its venv

    def command(self, product, step, path, count):
        python = self.peer_python if product in IN_THE_PEERS_PYTHON else sys.executable
        return [python, Path(__file__).with_name("drive.py"), product, step, path, self._texts, self._model, str(count)]

    def loaded(self, product, count):
        folder = self._folder / re.sub(r"\W+", "-", f"{product.split(',')[0]} {count}")
        path, figures = folder / "store", folder / "loaded.json"
        if not figures.exists():
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir()
            measured = self._run(product, "load", path, count)
            measured["bytes"] = sum(file.stat().st_size for file in folder.rglob("*"))
            figures.write_text(json.dumps(measured))
        return SimpleNamespace(path=path, **json.loads(figures.read_text()))

    def read(self, product, count):
        return SimpleNamespace(**self._run(product, "read", self.loaded(product, count).path, count))

    def _run(self, *arguments):
        return json.loads(subprocess.check_output(self.command(*arguments), cwd=self._texts).splitlines()[-1])


def copy_of(path, folder):
    """Of a Midas store and its index, already on the disk, so that no timed commit waits for it."""
    copy = shutil.copy(path, folder / "copy.db")
    if Path(f"{path}-index").exists():
        shutil.copytree(f"{path}-index", f"{copy}-index")
    if hasattr(os, "sync"):
        os.sync()
    return copy
