"""Kill a writer over and over, and check the store each time: python scripts/kill_writers.py 1000

Half of the kills come at a random moment, and half right after a random one of the writer's calls to SQLite or to the
file system, so that every step of every activity gets its turn. It needs `fork`.
"""

import contextlib
import itertools
import logging
import os
import random
import shutil
import signal
import sys
import tempfile
import threading
import time
from collections import Counter
from pathlib import Path

from midas import Memory, StoreError
from midas.sqlite_store.encryption import change_key

OLD_STORE = Path(__file__).parent.parent / "tests/samples/midas-memory-1.0/memory.sqlite3"
STEPS = {"execute", "executemany", "write", "flush", "fsync", "replace", "rename", "unlink", "rmdir", "link", "close"}
KEY, SECRETS = "a passphrase", [f"zyx{letter}wv" for letter in "abcdef"]


def write(path, tell):
    with Memory(path) as memory:
        for number in range(6):
            tell("stored", memory.remember(f"Entry {number} was written", key=f"slot {number % 2}").id)
            tell("stored", memory.capture(f"The port is {5000 + number}").record.id)


def seal_and_merge(path, tell):
    with Memory(path) as memory:
        for batch in range(4):
            for record in memory.remember_many(f"Batch {batch} line {line}" for line in range(60)):
                tell("stored", record.id)
            memory._index()._tidy(None)


def erase(path, tell):
    with Memory(path) as memory:
        memory.remember_many(f"Padding {line}" for line in range(100))
        memory._index().tidy_soon()
        for word in SECRETS:
            tell("erased", word, *(record.id for record in memory.forget_matching(word)))


def reembed(path, tell):
    with Memory(path) as memory:
        memory.reembed("hashing:64")


def encrypt(path, tell):
    change_key(path, None, KEY)


def migrate(path, tell):
    with Memory(path) as memory:
        tell("stored", memory.remember("Written after the migration").id)


ACTIVITIES = (write, seal_and_merge, erase, reembed, encrypt, migrate)


def furnish(folder):
    """A store to start from for each activity, and the texts in it by id."""
    ours, old = folder / "ours" / "m.db", folder / "old" / "m.db"
    with Memory(ours) as memory:
        memory.remember_many([*(f"Old line {line}" for line in range(300)), *(f"Secret {word}" for word in SECRETS)])
        memory._index()._tidy(None)
        memory.remember(f"Unsealed secret {SECRETS[0]}")
    old.parent.mkdir()
    shutil.copyfile(OLD_STORE, old)
    starts = {}
    for path in (ours, old):
        with Memory(shutil.copyfile(path, folder / f"{path.parent.name}.db")) as memory:
            starts[path] = {record.id: record.content for record in memory.browse(status="all", limit=0)}
    return {activity: (path := old if activity is migrate else ours, starts[path]) for activity in ACTIVITIES}


def run(activity, path, last_step=None, seconds=None):
    """In a child. Returns what it acknowledged, and the steps and time that it took if it was not killed."""
    with tempfile.TemporaryFile("w+") as said:
        started, steps = time.monotonic(), itertools.count(1)
        if not (child := os.fork()):

            def tell(*words):
                os.write(said.fileno(), f"{' '.join(map(str, words))}\n".encode())

            def watch(frame, event, function):
                is_step = event == "c_return" and function.__name__ in STEPS and frame.f_code is not tell.__code__
                if is_step and next(steps) == last_step:
                    os.kill(os.getpid(), signal.SIGKILL)

            threading.setprofile(watch)
            sys.setprofile(watch)
            try:
                activity(path, tell)
                tell("finished", next(steps))
            except BaseException:
                logging.exception("%s failed", activity.__name__)
                os._exit(1)
            os._exit(0)
        if seconds is not None:
            time.sleep(seconds)
            os.kill(child, signal.SIGKILL)
        assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) <= 0
        said.seek(0)
        return [line.split() for line in said], time.monotonic() - started


def opened(path):
    with contextlib.suppress(StoreError):
        return Memory(path)
    return Memory(path, key=KEY)


def every_byte(path):
    return b"".join(file.read_bytes() for file in path.parent.rglob("*") if file.is_file())


def check(activity, path, before, said):
    erased = [line[1:] for line in said if line[0] == "erased"]
    assert not [word for word, *_ in erased if word.encode() in every_byte(path)], "erased text is still in a file"
    at_risk = {each for each, text in before.items() if activity is erase and "ecret" in text}
    with opened(path) as memory:
        stored = {record.id: record for record in memory.browse(status="all", limit=0)}
        assert all(stored[each].content == before[each] for each in before.keys() - at_risk), "an old record is lost"
        assert all(line[1] in stored for line in said if line[0] == "stored"), "an acknowledged write is lost"
        assert not any(each in stored for _, *ids in erased for each in ids), "an erased record is back"
        assert (memory.stats().total, memory.stats().live) == (len(stored), memory.count()), "the index disagrees"
        for record in [each for each in stored.values() if not each.superseded_by][:3]:
            assert record.id in [hit.record.id for hit in memory.recall(record.content, limit=50)], "recall misses"
        assert (found := memory.store.verify_audit_log())["ok"], found
        memory.erase(at_risk)  # which finishes an erasure that was cut short
        memory.remember("It still takes writes")
    left = every_byte(path) if at_risk else b""  # whole words, since a few letters turn up in hashes by chance
    assert not any(word.encode() in left for word in SECRETS), "erasing again left text behind"


def main(wanted, seed=0):
    logging.getLogger("midas").setLevel(logging.ERROR)
    chance, kills = random.Random(seed), Counter()
    with tempfile.TemporaryDirectory() as scratch:
        starts, path, sizes = furnish(Path(scratch)), Path(scratch) / "work" / "m.db", {}
        for activity in itertools.takewhile(lambda _: kills.total() < wanted, itertools.cycle(ACTIVITIES)):
            start, before = starts[activity]
            shutil.rmtree(path.parent, ignore_errors=True)
            shutil.copytree(start.parent, path.parent)
            if activity not in sizes:
                said, seconds = run(activity, path)
                sizes[activity] = int(said[-1][1]), seconds
            elif chance.random() < 0.5:
                said, _ = run(activity, path, last_step=chance.randrange(1, sizes[activity][0]))
            else:
                said, _ = run(activity, path, seconds=chance.uniform(0, sizes[activity][1]))
            kills[activity.__name__] += not (said and said[-1][0] == "finished")
            check(activity, path, before, said)
    return kills


if __name__ == "__main__":
    done = main(*map(int, sys.argv[1:] or [1000]))
    print(f"{done.total()} kills, nothing lost:", ", ".join(f"{name} {count}" for name, count in done.items()))
