"""Eight processes write while eight read and one keeps house: python scripts/crowd.py SECONDS

Each reader must find at once every write that it is told of. It needs `fork`.
"""

import itertools
import multiprocessing
import sys
import tempfile
import time
from pathlib import Path

from midas import Memory

PAIRS = 8
LARGEST_JOURNAL = 128 << 20


def write(path, name, reader, deadline):
    with Memory(path) as memory:
        for number in itertools.takewhile(lambda _: time.monotonic() < deadline, itertools.count()):
            word = f"w{name}x{number}y"
            if number % 20 == 19:
                record = memory.remember_many([*(f"Filler {line}" for line in range(200)), f"Bulk {word}"])[-1]
            else:
                record = memory.remember(f"Single {word}", namespace=f"writer {name}")
            reader.send((word, record.id))
    reader.send(None)


def read(path, writer, seen):
    with Memory(path) as memory:
        for word, record_id in iter(writer.recv, None):
            assert memory.recall(word)[0].record.id == record_id, f"{word} was missed"
            with seen.get_lock():
                seen.value += 1


def keep_house(path, deadline):
    with Memory(path) as memory:
        while time.monotonic() < deadline:
            memory.maintain(review_limit=50)
            memory.forget(memory.remember("Soon gone").id)
            time.sleep(0.2)


def main(seconds):
    Memory().recall("load the kernels once, for every child")
    forking, deadline = multiprocessing.get_context("fork"), time.monotonic() + seconds
    with tempfile.TemporaryDirectory() as scratch:
        path, seen, journal = Path(scratch) / "m.db", forking.Value("q"), 0
        jobs = [(keep_house, (path, deadline))]
        for name in range(PAIRS):
            receiving, sending = forking.Pipe(duplex=False)
            jobs += [(write, (path, name, sending, deadline)), (read, (path, receiving, seen))]
        children = [forking.Process(target=job, args=arguments, daemon=True) for job, arguments in jobs]
        for child in children:
            child.start()
        while any(child.is_alive() for child in children):
            assert not any(child.exitcode for child in children), "a process failed"
            journal = max([journal, *(file.stat().st_size for file in path.parent.glob("*-wal") if file.exists())])
            time.sleep(0.05)
        assert not any(child.exitcode for child in children), "a process failed"
        assert journal <= LARGEST_JOURNAL, f"the journal reached {journal:,} bytes"
        with Memory(path) as memory:
            assert memory.store.verify_audit_log()["ok"]
            total = memory.stats().total
            assert memory.count(status="all") == total
    print(f"{seen.value:,} writes seen at once, {total:,} records, a journal of at most {journal >> 20} MB")


if __name__ == "__main__":
    main(float(sys.argv[1]) if sys.argv[1:] else 120)
