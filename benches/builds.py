"""What it costs to compile with phases."""

import json
import shutil
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

HERE: Path = Path(__file__).resolve().parent
# The last commit. Cargo builds a path dependency incrementally, which is slower and which no peer is.
PHASES: str = f"phases.git = {json.dumps(HERE.parent.as_uri())}"
GAMES: dict[str, tuple[str, str]] = {
    "phases": ("phases.rs", PHASES),
    "bevy_ecs": ("bevy_ecs.rs", 'bevy_ecs = "0.20"'),
    "bevy_ecs, `std` only": ("bevy_ecs.rs", 'bevy_ecs = { version = "0.20", default-features = false, features = ["std"] }'),
}

Table = list[list[str]]


class Package:
    """A binary package in a folder of its own, with its dependencies downloaded."""

    def __init__(self, folder: str, dependency: str) -> None:
        self.root = Path(folder)
        (self.root / "src").mkdir()
        (self.root / "Cargo.toml").write_text(
            f'[package]\nname = "game"\nedition = "2024"\n[dependencies]\n{dependency}\n[profile.release]\nstrip = true\n'
        )
        shutil.copy(HERE / "Cargo.lock", self.root)
        self.seconds("fn main() {}", "fetch")

    def seconds(self, source: str, *command: str, without: str = "") -> float:
        """The time of a cargo command on that source, after removing the folder `without`."""
        (self.root / "src/main.rs").write_text(source)
        if without:
            shutil.rmtree(self.root / without, ignore_errors=True)
        start = time.perf_counter()
        subprocess.run(["cargo", *command, "--quiet"], cwd=self.root, check=True)
        return time.perf_counter() - start


def small_game() -> Table:
    table = [["Scheduler", "Clean debug build", "Rebuild after an edit", "Release binary, stripped"]]
    for name, (file, dependency) in GAMES.items():
        source = (HERE / "small-games" / file).read_text()
        with tempfile.TemporaryDirectory() as folder:
            package = Package(folder, dependency)
            clean = statistics.median(package.seconds(source, "build", without="target") for _ in range(3))
            edit = statistics.median(package.seconds(source.replace("9.8", f"9.8{n}1"), "build") for n in range(5))
            package.seconds(source, "build", "--release")
            size = (package.root / "target/release/game").stat().st_size
        table.append([name, f"{clean:.1f} s", f"{edit:.2f} s", f"{size / 1024:,.0f} KiB"])
    return table


def many_systems(count: int, scheduled: bool) -> str:
    lines = ["#[derive(Default)] struct Game {", *(f"r{n}: u64," for n in range(16)), "}"]
    calls: list[str] = []
    for n in range(count):
        read, changed = f"r{n % 16}", f"r{(n * 7 + 3) % 16}"
        phase = ["Input", "Update", "Movement", "Collision", "PostUpdate"][n % 5]
        lines.append(f"#[phases::system(order = {phase})]" if scheduled else "")
        lines.append(f"fn s{n}({read}: &u64, {changed}: &mut u64) {{ *{changed} ^= *{read} ^ {n}; }}")
        calls.append(f"s{n}," if scheduled else f"s{n}(&game.{read}, &mut game.{changed});")
    if scheduled:
        lines += ["phases::schedule! { struct Loop { state: Game, systems: [", *calls, "] } }"]
        calls = ["Loop::new().tick(&mut game);"]
    return "\n".join([*lines, "fn main() { let mut game = Game::default();", *calls, "}"])


def check_times() -> Table:
    table = [["Systems", "Plain functions", "With the macros", "Added per system"]]
    with tempfile.TemporaryDirectory() as folder:
        package = Package(folder, PHASES)
        package.seconds("fn main() {}", "check")
        for count in (1000, 3000, 10_000):
            plain, scheduled = (
                statistics.median(package.seconds(source, "check", without="target/debug/incremental") for _ in range(3))
                for source in (many_systems(count, False), many_systems(count, True))
            )
            table.append([f"{count:,}", f"{plain:.2f} s", f"{scheduled:.2f} s", f"{(scheduled - plain) / count * 1000:.2f} ms"])
    return table
