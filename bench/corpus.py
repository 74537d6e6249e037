"""The scale corpus: sentences from a file, or made up, dressed as records. Standard library only, for the peer."""

import itertools
import lzma
import random
from collections.abc import Iterator
from pathlib import Path

NOW = 1_800_000_000.0
NAMESPACES = 100
_TWO_YEARS = 730 * 86_400
_IMPORTANCE_SHARES = (35, 30, 20, 10, 5)


def read_lines(path: Path) -> list[str]:
    data = lzma.decompress(path.read_bytes()) if path.suffix == ".xz" else path.read_bytes()
    return [line for line in data.decode().split("\n") if line.strip()]


def records(sentences: list[str], count: int) -> Iterator[dict]:
    """Record i is sentence i. Past the last sentence, one is joined to one of the 200 before it."""
    chance = random.Random(0)
    for i in range(count):
        text = sentences[i % len(sentences)]
        if i >= len(sentences):
            text = f"{sentences[(i - chance.randint(1, 200)) % len(sentences)]} {text}"
        yield {
            "content": text,
            "importance": chance.choices(range(1, 6), _IMPORTANCE_SHARES)[0],
            "created_at": NOW - chance.uniform(0, _TWO_YEARS),
            "metadata": {"namespace": f"space-{chance.randrange(NAMESPACES)}"},
        }


def made_up(vocabulary: list[str], count: int, seed: int) -> list[str]:
    """Sentences on a few hundred topics, with Zipf's law inside each. Uniform noise would have no clusters."""
    topics = [random.Random(topic).sample(vocabulary, 300) for topic in range(400)]
    zipf = list(itertools.accumulate(1 / rank for rank in range(2, len(vocabulary) + 2)))
    chance, sentences = random.Random(seed), []
    for _ in range(count):
        words = chance.choices(chance.choice(topics), cum_weights=zipf[:300], k=chance.randint(4, 9))
        words += chance.choices(vocabulary, cum_weights=zipf, k=chance.randint(2, 5))
        chance.shuffle(words)
        sentences.append(" ".join(words).capitalize() + ".")
    return sentences
