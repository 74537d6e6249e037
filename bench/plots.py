"""The headline picture: recall against latency, and latency against the size of the store."""

from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter, FuncFormatter, NullFormatter

GOLD, OTHERS = "#b8860b", ("#4477aa", "#66ccee", "#228833", "#aa3377", "#777777")
PLAIN = FuncFormatter(lambda value, _: f"{value:g}")


def draw(curves, folder):
    figure = Figure(figsize=(11, 4.2), layout="constrained")
    by_size, by_recall = figure.subplots(1, 2)
    _lines(
        by_size,
        {name: [(size, 1e3 * time) for time, size in each] for name, each in curves["size"].items()},
        loc="upper left",
        ncols=2,
    )
    by_size.set(title="Text in, ten records out", xlabel="Records", ylabel="Median ms", xscale="log", yscale="log")
    by_size.set_ylim(top=5 * by_size.get_ylim()[1])  # room for the legend
    by_size.xaxis.set_major_formatter(EngFormatter(sep=""))
    by_size.yaxis.set_major_formatter(PLAIN)
    _lines(
        by_recall,
        {name: [(1e3 * time, recall) for time, recall in each] for name, each in curves["recall"].items()},
        loc="lower right",
    )
    by_recall.set(
        title="Vector search, one thread", xlabel="Median ms", ylabel="Recall@10", xscale="log", ylim=(0.85, 1)
    )
    by_recall.xaxis.set(major_formatter=PLAIN, minor_formatter=NullFormatter())
    by_recall.set_xticks([tick for tick in (0.1, 0.2, 0.5, 1, 2, 5, 10) if tick < by_recall.get_xlim()[1]])
    folder.mkdir(parents=True, exist_ok=True)
    figure.savefig(folder / "peers.png", dpi=110)


def _lines(axes, points_by_name, **legend):
    if ours := points_by_name.pop("Midas", None):
        axes.plot(*zip(*ours, strict=True), "o-", color=GOLD, label="Midas", linewidth=3, markersize=5, zorder=3)
    for (name, points), colour in zip(points_by_name.items(), OTHERS, strict=False):
        axes.plot(*zip(*points, strict=True), ".-", color=colour, label=name)
    axes.grid(alpha=0.25)
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(frameon=False, fontsize="small", **legend)
