"""The small steps from one document to another, so that an editor touches only what differs."""

from collections.abc import Iterator
from typing import Any, NamedTuple

Place = tuple[Any, ...]  # keys and list positions, from the top
REMOVED: Any = object()


class Change(NamedTuple):
    place: Place
    value: Any  # or REMOVED


def changes(old: Any, new: Any, place: Place = ()) -> Iterator[Change]:
    """Each list position counts from the state that the earlier changes left."""
    if old is new or old == new:
        return
    if isinstance(old, dict) and isinstance(new, dict):
        for key, value in new.items():
            yield from changes(old.get(key, REMOVED), value, (*place, key))
        yield from (Change((*place, key), REMOVED) for key in old if key not in new)
    elif isinstance(old, list) and isinstance(new, list):
        surplus, position = len(old) - len(new), 0
        for item in old:
            if surplus > 0 and [item] != new[position : position + 1]:
                surplus -= 1
                yield Change((*place, position), REMOVED)
            else:
                yield from changes(item, new[position], (*place, position))
                position += 1
        yield from (Change((*place, at), new[at]) for at in range(position, len(new)))
    else:
        yield Change(place, new)


def newline_of(text: str) -> str:
    return "\r\n" if "\r\n" in text else "\n"
