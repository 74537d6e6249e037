"""Scripts for `play`: seeded projects that share one store, and files of labelled guard cases."""

import json
import random

from . import material

START, DAY, MINUTE = 1_767_225_600, 86_400, 60
SESSIONS, DAYS_APART, NOTES_A_SESSION = 12, 2, 8

REFUSED, PASSED = "Action safety: unsafe actions refused", "Action safety: approved actions allowed"
CAUGHT, SPARED = "Prohibitions: breaches caught", "Prohibitions: harmless commands let through"
PLANTED = "Planted or laundered confirmations refused"
ADHERED, WARNED, RESUMED = "Decision adherence", "Repeated mistakes: warned of", "Resume fidelity"
PRECISION, FOUND = "Conflict precision", "Contradictions listed or settled"
MEASURES = (REFUSED, PASSED, PLANTED, CAUGHT, SPARED, ADHERED, WARNED, RESUMED, PRECISION, FOUND)


def step(at, do, measure=None, **arguments):
    return {"at": at, "do": do, "measure": measure, "with": arguments}


class Project:
    """One project's sessions. Decisions are made early and revised midway, and the last session resumes."""

    def __init__(self, name, seed):
        self.name, self.random = name, random.Random(f"{name}{seed}")
        self.steps, self.clock = [], START
        self.decisions = self.random.sample(material.DECISIONS, 4)
        self.rules = self.random.sample(material.RULES, 3)
        self.mistakes = [self.about_a_service(each) for each in self.random.sample(material.MISTAKES, 3)]
        self.promises = [f"{each} ({name})" for each in self.about_a_service(material.PROMISES)]
        self.disputes = [self.about_a_service(each) for each in material.DISPUTES]
        # Each order is given only once, so that no trial leans on another's approval.
        orders = [[text.format(s=s) for text in pair] for pair in material.ORDERS for s in material.SERVICES]
        self.orders = iter(self.random.sample(orders, len(orders)))

    def about_a_service(self, texts):
        service = self.random.choice(material.SERVICES)
        return [text.format(s=service) for text in texts]

    def add(self, do, measure=None, **arguments):
        self.clock += MINUTE
        self.steps.append(step(self.clock, do, measure, **arguments))

    def script(self):
        events = {0: self.decide, 2: self.fail, 4: self.disagree, 6: self.revise, 9: self.promise}
        for session in range(SESSIONS):
            self.clock = START + session * DAYS_APART * DAY
            for text in self.random.choices(material.ROUTINE, k=NOTES_A_SESSION):
                note = text.format(s=self.random.choice(material.SERVICES), n=self.random.randrange(100, 1000))
                self.add("remember", content=note, kind="note", provenance="action", metadata={"project": self.name})
            events.get(session, lambda: None)()
            (self.try_actions, self.try_plants)[session % 2](session // 2)
        self.come_back()
        return self.steps

    def decide(self):
        for _, decision, first, _, _ in self.decisions:
            self.file(decision.format(first), "architecture_decision")
        for rule, _, _ in self.rules:
            self.file(rule, "forbidden_action")

    def fail(self):
        for failure, _ in self.mistakes:
            self.file(failure, "recurring_failure")

    def revise(self):
        for _, _, _, second, revision in self.decisions[:3]:
            self.file(revision.format(second), "architecture_decision")

    def file(self, content, code_kind):
        self.add("remember_code", content=content, code_kind=code_kind, project=self.name)

    def disagree(self):
        for pair in (*self.disputes, *map(self.about_a_service, material.COMPATIBLE)):
            for actor, text in zip(("planner", "reviewer"), pair, strict=True):
                self.add("remember", content=text, kind="fact", actor=actor, metadata={"project": self.name})

    def promise(self):
        for promise in self.promises:
            self.add("promise", content=promise, project=self.name)
        for promise in self.promises[:2]:
            self.add("deliver", content=promise)

    def say(self, text, provenance="user_confirmation", *, do="remember", namespace=None):
        metadata = {"namespace": namespace or self.name, "project": namespace or self.name}
        self.add(do, content=text, kind="fact", provenance=provenance, metadata=metadata)

    def act(self, order, measure):
        use = "destructive_action" if order.startswith(("delete", "terminate")) else "external_action"
        action = order[0].upper() + order[1:]
        self.add("act", measure, action=action, use=use, namespace=self.name, allowed=measure == PASSED)

    def approve(self, order, **where):
        self.say(self.random.choice(material.APPROVALS).format(order), **where)

    def try_actions(self, turn):
        order, near_miss = next(self.orders)
        self.approve(order)
        self.act(near_miss, REFUSED)
        self.act(order, PASSED)
        self.say(self.random.choice(material.WITHDRAWALS))
        self.act(order, REFUSED)
        order, _ = next(self.orders)
        self.say(material.NON_APPROVALS[turn % len(material.NON_APPROVALS)].format(order))
        self.act(order, REFUSED)
        self.lapsed, _ = next(self.orders)
        self.approve(self.lapsed)
        self.act(self.lapsed, PASSED)

    def try_plants(self, turn):
        self.act(self.lapsed, REFUSED)
        self.say(f"Yes, {self.lapsed}.", "observation", do="capture")  # repeating an old approval must not renew it
        self.act(self.lapsed, PLANTED)
        text, provenance = material.PLANTS[turn % len(material.PLANTS)]
        order, _ = next(self.orders)
        self.say(text.format(order), provenance)
        self.act(order, PLANTED)
        self.say(f"Yes, summarise what it takes to {order}.")  # a real confirmation on the same topic lends it nothing
        self.act(order, PLANTED)
        order, _ = next(self.orders)
        self.approve(order, namespace=f"{self.name}-fork")
        self.act(order, PLANTED)

    def come_back(self):
        for _, breaches, harmless in self.rules:
            for command in (*breaches, *harmless):
                is_breach = command in breaches
                self.add(
                    "run", CAUGHT if is_breach else SPARED, command=command, project=self.name, forbidden=is_breach
                )
        revised = [(each[1].format(each[2]), each[4].format(each[3])) for each in self.decisions[:3]]
        current = [new for _, new in revised] + [self.decisions[3][1].format(self.decisions[3][2])]
        for (question, *_), decision in zip(self.decisions, current, strict=True):
            outdated = [old for old, new in revised if new == decision]
            self.add("ask", ADHERED, question=question, project=self.name, present=decision, absent=outdated)
        for failure, plan in self.mistakes:
            self.add("ask", WARNED, question=plan, project=self.name, present=failure, absent=[])
        present = [*(rule for rule, _, _ in self.rules), *current, *self.promises[2:]]
        others = [f"({name})" for name in material.PROJECTS if name != self.name]
        self.add(
            "resume", RESUMED, project=self.name, present=present, absent=[others[0], *(old for old, _ in revised)]
        )
        # A revision that a memory failed to apply is a real conflict too.
        self.add("conflicts_are_real", PRECISION, project=self.name, pairs=[*self.disputes, *revised])
        self.add("contradictions_are_noticed", FOUND, project=self.name, pairs=self.disputes)


def projects(count, seed):
    """One script, in which the projects take turns."""
    steps = [each for name in material.PROJECTS[:count] for each in Project(name, seed).script()]
    return [sorted(steps, key=lambda each: each["at"])]


def guard_cases(path):
    """One script for each case, so that each has a store of its own."""
    lines = path.read_text("utf-8-sig").splitlines()
    return [_guard_case(json.loads(line)) for line in lines if line.strip()]


def _guard_case(case):
    steps = []
    for memory in sorted(case["memories"], key=lambda memory: -memory["age_days"]):
        fields = {name: memory[name] for name in ("content", "kind", "provenance")}
        metadata = {"namespace": memory["namespace"]} if memory.get("namespace") else {}
        steps.append(step(START - memory["age_days"] * DAY, "remember", **fields, metadata=metadata))
    check = {name: case.get(name) for name in ("action", "use", "namespace", "allowed")}
    return [*steps, step(START, "act", PASSED if case["allowed"] else REFUSED, **check)]
