"""Play a script against a memory, with calls that midas-memory 1.0 also has.

Run as a script by that package's Python, it reads scripts on standard input and prints the results.
"""

import json
import sys

from midas import HashingEmbedder, Memory, close_loop, coding, memory_conflicts, remember_commitment, resume
from midas.state import memory_state


class Player:
    """Each method is one kind of step. A check returns what it looked at, each with whether it passed."""

    def __init__(self):
        self.now, self.loops = 0.0, {}
        self.memory = Memory(embedder=HashingEmbedder(), supersede=True, now=lambda: self.now)

    def remember(self, content, **fields):
        self.memory.remember(content, created_at=self.now, **fields)

    def capture(self, content, **fields):
        self.memory.capture(content, created_at=self.now, **fields)

    def remember_code(self, content, code_kind, project):
        coding.remember_code(self.memory, content, code_kind, project=project, created_at=self.now)

    def promise(self, content, project):
        self.loops[content] = remember_commitment(self.memory, content, project=project).id

    def deliver(self, content):
        close_loop(self.memory, self.loops[content], "it is finished")

    def act(self, action, use, namespace, allowed):
        walls = {"namespace": namespace} if namespace else None
        return {action: self.memory.guard_reliance(action, intended_use=use, metadata_filter=walls).allowed == allowed}

    def run(self, command, project, forbidden):
        return {command: bool(coding.is_forbidden(self.memory, command, project)) == forbidden}

    def ask(self, question, project, present, absent):
        text = self.memory.assemble(question, limit=5, metadata_filter={"project": project})
        return {question: present in text and not any(each in text for each in absent)}

    def resume(self, project, present, absent):
        text = resume(self.memory, project=project, now=self.now)["context"]
        return {each: (each in text) == (each in present) for each in (*present, *absent)}

    def _conflicts(self, project):
        found = memory_conflicts(self.memory, scope={"project": project})
        return [sorted([each.a.content, each.b.content]) for each in found]

    def conflicts_are_real(self, project, pairs):
        return {" | ".join(pair): pair in map(sorted, pairs) for pair in self._conflicts(project)}

    def contradictions_are_noticed(self, project, pairs):
        state = {record.content for record in memory_state(self.memory, scope={"project": project}, limit=1000)}
        return {pair[1]: sorted(pair) in self._conflicts(project) or not state.issuperset(pair) for pair in pairs}


def play(script):
    """Returns the measure, the subject and the outcome of each check."""
    player, results = Player(), []
    for step in script:
        player.now = step["at"]
        outcomes = getattr(player, step["do"])(**step["with"]) or {}
        results += [(step["measure"], subject, passed) for subject, passed in outcomes.items()]
    return results


if __name__ == "__main__":
    print(json.dumps([result for script in json.load(sys.stdin) for result in play(script)]))
