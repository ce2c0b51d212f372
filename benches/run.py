#!/usr/bin/env python3
"""Runs every benchmark, and rewrites the tables and the chart of docs/benchmarks.md.

Give some of `sequential`, `solver`, `particles`, `servers`, `recording`, `parallel` and `builds` to run only those. It needs valgrind.
"""

import statistics
import sys
from collections.abc import Callable

import builds
import chart
from builds import HERE, Table
from races import (
    Program,
    Samples,
    duration,
    heading,
    instruction_table,
    ratio_table,
    rounded,
    sample,
    with_range,
)

PAGE = HERE.parent / "docs/benchmarks.md"
SIZES: list[int] = [100_000, 2_000_000]
ECSS: list[str] = ["bevy_ecs", "hecs", "legion", "shipyard"]
FASTEST: str = "phases, chunks in tiles"


def publish(name: str, table: Table) -> None:
    """Prints a table, and puts it between its two marks in the page."""
    lines = [f"| {' | '.join(row)} |" for row in table]
    lines.insert(1, "|---|" + "--:|" * (len(table[0]) - 1))
    text = "\n".join(lines)
    print(f"\n{name}\n{text}", flush=True)
    before, rest = PAGE.read_text().split(f"<!-- {name} -->\n")
    PAGE.write_text(f"{before}<!-- {name} -->\n\n{text}\n\n{rest[rest.index('<!-- end -->'):]}")


def sequential() -> None:
    compared = ["frame", "rollback", "dispatch", "thousand"]
    samples = sample("peers", [*compared, "events", "scenes"])
    publish("sequential", ratio_table(samples, compared))
    publish("events", ratio_table(samples, ["events"]))
    publish("scenes", ratio_table(samples, ["scenes"]))

    program = Program.release("peers")
    publish("instructions", instruction_table(program, samples, compared))
    publish("debug", ratio_table(Samples([Program.debug().race(compared)]), compared))


def solver() -> None:
    workloads = [f"solver {size}" for size in (10, 100, 10_000)]
    samples = sample("peers", workloads)
    publish("solver", ratio_table(samples, workloads))
    publish("solver instructions", instruction_table(Program.release("peers"), samples, workloads, frames=50))


def speeds(samples: Samples, workload: str, contender: str) -> list[float]:
    """In each build, how many times as fast as the fastest ECS with a system for each."""
    return [min(times[workload][ecs] for ecs in ECSS) / times[workload][contender] for times in samples.builds]


def particles() -> None:
    titles = {f"{name} {size}": f"{size:,}, {steps}" for name, steps in (("particles", "1 step"), ("steps", "4 steps")) for size in SIZES}
    workloads = list(titles)
    samples = sample("peers", workloads)
    native = Samples([Program.release("peers", "-Ctarget-cpu=native").race(workloads)])
    compared = [FASTEST, "phases, chunks of columns", "phases, structs", "bevy_ecs, merged by hand"]

    def row(title: str, source: Samples, contender: str) -> list[str]:
        return [title, *(with_range(speeds(source, workload, contender), "×") for workload in workloads)]

    def time_row(contender: str) -> list[str]:
        return [contender, *(duration(statistics.median(samples.times(workload, contender))) for workload in workloads)]

    header = ["", *titles.values()]
    rows = [row(contender, samples, contender) for contender in [*compared, "the limit"]]
    publish("particles", [header, *rows, row("chunks in tiles, all built with `target-cpu=native`", native, FASTEST)])
    publish("particle times", [header, *map(time_row, [FASTEST, *ECSS])])
    bars = {
        title: {
            **{contender: statistics.median(speeds(samples, workload, contender)) for contender in compared},
            "the fastest ECS": 1.0,
        }
        for workload, title in titles.items()
    }
    (PAGE.parent / "images/benchmarks.svg").write_text(chart.svg(bars))

    layouts = [f"layouts {size}" for size in (4000, *SIZES)]
    publish("layouts", ratio_table(sample("peers", layouts), layouts))
    ropes = [f"ropes {size}" for size in (100, 10_000, 200_000)]
    publish("ropes", ratio_table(sample("peers", ropes), ropes))


def servers() -> None:
    sizes = [10_000, 100_000, 1_000_000]
    samples = sample("peers", ["rooms", *(f"timeline {size}" for size in sizes)])

    def room_row(contender: str) -> list[str]:
        # The workload has 1,000 rooms.
        nanos = [time / 1000 for time in samples.times("rooms", contender)]
        kibibytes = Program.release("peers").room_bytes(contender) / 1024
        return [contender, with_range(nanos, " ns"), with_range([1e9 / 60 / time for time in nanos], ""), f"{rounded(kibibytes)} KiB"]

    publish("rooms", [["", "A tick", "Rooms at 60 Hz", "Memory of a room"], *map(room_row, samples.contenders("rooms"))])

    def timeline_row(order: str) -> list[str]:
        return [order, *(with_range([time / size for time in samples.times(f"timeline {size}", order)], " ns") for size in sizes)]

    publish("timeline", [["", *(heading(str(size)) for size in sizes)], *map(timeline_row, samples.contenders("timeline 10000"))])


def recording() -> None:
    sizes = [1000, 10_000]
    workloads = [f"recording {size}" for size in sizes]
    samples = sample("recording", workloads)
    program = Program.release("recording")
    table = ratio_table(samples, workloads)
    table.append(["a recorded frame", *(duration(statistics.median(samples.times(one, "recording"))) for one in workloads)])
    table.append(["memory for a second", *(f"{rounded(program.recorded_bytes(size) / 2**20)} MiB" for size in sizes)])
    publish("recording", table)
    counts = [f"{program.instructions(workload, 'phases'):,.0f}" for workload in ("dispatch", "observed")]
    publish("observe key", [["", "Without the key", "With it"], ["instructions", *counts]])


def parallel() -> None:
    workloads = [f"threads {size}" for size in SIZES]
    publish("parallel particles", ratio_table(Samples([Program.release("parallel").race(workloads) for _ in range(5)]), workloads))
    forks = Program.release("parallel").race(["parallel"])
    publish("parallel", ratio_table(Samples([forks]), list(forks)))


def build_times() -> None:
    publish("small game", builds.small_game())
    publish("check times", builds.check_times())
    publish("large builds", builds.large_builds())


PARTS: dict[str, Callable[[], None]] = {"sequential": sequential, "solver": solver, "particles": particles, "servers": servers, "recording": recording, "parallel": parallel, "builds": build_times}

if __name__ == "__main__":
    if not set(sys.argv[1:]) <= set(PARTS):
        sys.exit(__doc__)
    for part in sys.argv[1:] or PARTS:
        PARTS[part]()
