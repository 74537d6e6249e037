"""The table that ends a run. Targets are set for a million real sentences, and are a guide at other sizes."""

from collections import defaultdict


class Report:
    def __init__(self):
        self._notes, self._rows = [], []
        self.curves = defaultdict(dict)  # by plot and then by name, lists of points

    def note(self, text):
        self._notes.append(text)

    def add(self, measure, value, unit, *, at_least=None, at_most=None, detail=""):
        target, is_met = "", True
        if at_least is not None:
            target, is_met = f">= {at_least:g}", value >= at_least
        if at_most is not None:
            target, is_met = f"<= {at_most:g}", value <= at_most
        self._rows.append(
            f"{measure:<58}{figure(value):>9} {unit:<3} {target:<8} {'' if is_met else 'MISS':<5}{detail}"
        )

    def table(self, header, rows):
        """In Markdown, as the docs have it."""
        lines = [header, ["---"] * len(header), *rows]
        self._rows += ["", *(f"| {' | '.join(line)} |" for line in lines), ""]

    def lines(self):
        return [*self._notes, *self._rows]


def figure(value):
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"
