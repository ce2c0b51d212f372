"""Builds the run-time benchmarks in several layouts, runs them, and makes tables of the results."""

import functools
import os
import re
import shutil
import statistics
import subprocess
from dataclasses import dataclass
from pathlib import Path

from builds import HERE, Table

# Each is a build of the same source, with its code at other addresses.
LAYOUTS: list[tuple[str, ...]] = [
    (),
    ("-Cllvm-args=-align-loops=32",),
    ("-Cllvm-args=-align-loops=64",),
    ("-Cllvm-args=-align-all-functions=6",),
    ("-Clink-arg=-Wl,--shuffle-sections=*=1",),
]

# Nanoseconds a frame, by workload and contender.
Times = dict[str, dict[str, float]]


@dataclass(frozen=True)
class Program:
    path: Path

    @staticmethod
    @functools.cache
    def release(feature: str, *options: str) -> "Program":
        """The options reach only the benchmarks' own crate, where every contender's loops are compiled."""
        subprocess.run(["cargo", "rustc", "--locked", "--release", f"--features={feature}", "--", *options], cwd=HERE, check=True)
        copy = HERE / "target" / re.sub(r"\W", "", "".join(["race", feature, *options]))
        shutil.copy(HERE / "target/release/phases-benches", copy)
        return Program(copy)

    @staticmethod
    def debug() -> "Program":
        subprocess.run(["cargo", "build", "--locked"], cwd=HERE, check=True)
        return Program(HERE / "target/debug/phases-benches")

    def race(self, workloads: list[str]) -> Times:
        lines = subprocess.run([self.path, "race", *workloads], check=True, stdout=subprocess.PIPE, text=True).stdout
        times: Times = {}
        for workload, contender, nanos in (line.split("\t") for line in lines.splitlines()):
            times.setdefault(workload, {})[contender] = float(nanos)
        return times

    def instructions(self, workload: str, contender: str, frames: int = 1000) -> float:
        """For one frame. The difference of two runs leaves the set-up out."""

        def total(count: int) -> int:
            valgrind = ["valgrind", "--tool=callgrind", "--callgrind-out-file=/dev/null"]
            command = [*valgrind, str(self.path), "count", workload, contender, str(count)]
            log = subprocess.run(command, check=True, capture_output=True, text=True).stderr
            return int(re.findall(r"Collected : (\d+)", log)[0])

        return (total(2 * frames) - total(frames)) / frames

    def recorded_bytes(self, entities: int) -> int:
        return int(subprocess.run([self.path, "record", str(entities)], check=True, stdout=subprocess.PIPE).stdout)

    def room_bytes(self, contender: str) -> float:
        """The difference between the peak memory of two runs."""

        def peak(rooms: int) -> int:
            process = os.posix_spawn(self.path, [str(self.path), "hold", contender, str(rooms)], os.environ)
            _, status, usage = os.wait4(process, 0)
            if status != 0:
                raise RuntimeError(f"{contender} could not hold {rooms} rooms")
            return usage.ru_maxrss * 1024

        # A child starts with the peak of this script, so both runs must need more than that.
        rooms = 100_000 if contender == "phases" else 2000
        return (peak(2 * rooms) - peak(rooms)) / rooms


@dataclass
class Samples:
    """The times of one or more builds."""

    builds: list[Times]

    def contenders(self, workload: str) -> list[str]:
        return list(self.builds[0][workload])

    def ratios(self, workload: str, contender: str, baseline: str = "") -> list[float]:
        """To the baseline of the same build, which is the first contender unless given."""
        baseline = baseline or self.contenders(workload)[0]
        return [times[workload][contender] / times[workload][baseline] for times in self.builds]

    def times(self, workload: str, contender: str) -> list[float]:
        return [times[workload][contender] for times in self.builds]


def sample(feature: str, workloads: list[str]) -> Samples:
    return Samples([Program.release(feature, *layout).race(workloads) for layout in LAYOUTS])


def rounded(number: float) -> str:
    """To two significant digits, or to hundredths near 1, where a few percent are the point."""
    if 0.9 <= number < 1.1:
        return f"{number:.2f}"
    short = float(f"{number:.2g}")
    return f"{short:,.0f}" if short >= 10 else f"{short:.1f}" if short >= 1 else f"{short:.2f}"


def with_range(values: list[float], unit: str) -> str:
    spread = f" ({rounded(min(values))} to {rounded(max(values))})" if len(values) > 1 else ""
    return f"{rounded(statistics.median(values))}{unit}{spread}"


def duration(nanos: float) -> str:
    for unit, size in (("ms", 1e6), ("µs", 1e3)):
        if nanos >= size:
            return f"{rounded(nanos / size)} {unit}"
    return f"{rounded(nanos)} ns"


def heading(workload: str) -> str:
    """`particles 1000` is headed by its size alone."""
    size = workload.split(" ")[-1]
    return f"{int(size):,}" if size.isdigit() else workload


def label(contender: str) -> str:
    return f"`{contender}`" if "#" in contender else contender


def ratio_table(samples: Samples, workloads: list[str], baseline: str = "") -> Table:
    """The baseline's time, and the others as multiples of it: the median of the builds, and their range."""
    contenders = samples.contenders(workloads[0])
    baseline = baseline or contenders[0]

    def cell(workload: str, contender: str) -> str:
        if contender not in samples.contenders(workload):
            return ""
        if contender == baseline:
            return duration(statistics.median(samples.times(workload, baseline)))
        return with_range(samples.ratios(workload, contender, baseline), "×")

    contenders.sort(key=lambda contender: contender != baseline)
    rows = [[label(contender), *(cell(workload, contender) for workload in workloads)] for contender in contenders]
    return [["", *map(heading, workloads)], *rows]


def instruction_table(program: Program, samples: Samples, workloads: list[str], frames: int = 1000) -> Table:
    def cell(workload: str, contender: str) -> str:
        return f"{program.instructions(workload, contender, frames):,.0f}" if contender in samples.contenders(workload) else ""

    rows = [[label(contender), *(cell(workload, contender) for workload in workloads)] for contender in samples.contenders(workloads[0])]
    return [["", *map(heading, workloads)], *rows]
