#!/usr/bin/env python3
"""Plays a copy of examples/hot-reload, and edits its code three times while it digs.

It checks that each edit takes effect, that the scene and its data are kept, and that every key becomes exactly one nugget.
"""

import os
import re
import shutil
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
COPY = ROOT / "target/reload"
RULES = COPY / "game/src/rules.rs"
MANIFEST = f"""[workspace]
members = ["game", "host"]
resolver = "3"
package = {{ edition = "2024", license = "MIT" }}
[workspace.dependencies]
phases = {{ path = "{ROOT}", default-features = false }}
serde = {{ version = "1", default-features = false, features = ["derive"] }}
serde_json = "1"
"""
Screen = dict[str, int]


class Player:
    """The running game, with the numbers that it last showed."""

    def __init__(self) -> None:
        self.game = subprocess.Popen(["cargo", "run", "--quiet"], cwd=COPY, text=True, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.screen: Screen = {}
        self.reloads = 0
        self.digs = 0
        threading.Thread(target=self.watch, daemon=True).start()

    def watch(self) -> None:
        for line in self.game.stdout or []:
            self.reloads += line == "reloaded\n"
            self.screen = {name: int(number) for name, number in re.findall(r"(\w+)=(\d+)", line)} or self.screen

    def press(self, key: str) -> None:
        print(key, file=self.game.stdin, flush=True)
        self.digs += key == "d"

    def wait_until(self, what: str, holds: Callable[[], bool], digs: bool = False) -> None:
        deadline = time.monotonic() + 60
        while not holds():
            if time.monotonic() > deadline or self.game.poll() is not None:
                sys.exit(f"FAILED: {what}; after {self.digs} digs the game shows {self.screen}")
            if digs:
                self.press("d")
            time.sleep(0.05)

    def edit(self, replacements: dict[str, str]) -> None:
        """Digs all through the build and the reload, and then waits for the cart to come twice."""
        source = RULES.read_text()
        for old, new in replacements.items():
            if source.count(old) != 1:
                sys.exit(f"FAILED: rules.rs does not have `{old}` exactly once")
            source = source.replace(old, new)
        RULES.write_text(source)
        earlier = self.reloads
        with subprocess.Popen(["cargo", "build", "--quiet", "--package=mine"], cwd=COPY):
            self.wait_until("the library was not reloaded", lambda: self.reloads > earlier, digs=True)
        self.press("d")
        self.wait_until("a nugget was lost", lambda: self.screen["carted"] >= self.digs)
        time.sleep(1.2)
        self.expect("every key is one nugget, in the same scene", depth=1, dug=self.digs, carted=self.digs)

    def expect(self, what: str, **numbers: int) -> None:
        if not numbers.items() <= self.screen.items():
            sys.exit(f"FAILED: {what}: expected {numbers}, and the game shows {self.screen}")
        print(f"ok: {what}: {numbers}")


def play(player: Player) -> None:
    player.wait_until("the game did not start", lambda: "gold" in player.screen)
    player.press("n")
    player.wait_until("the shaft was not entered", lambda: "depth" in player.screen)

    player.edit({"*gold += worth;": "*gold += 1000 * worth;"})
    if player.screen["gold"] < 1000:
        sys.exit(f"FAILED: the edited system does not run: {player.screen}")

    # It brings a field too. As a new reader, it gets the nuggets that still wait for the cart.
    player.edit(
        {
            "    pub gold: u32,": "    pub gold: u32, pub weighed: u32,",
            "            cart,": """cart, weigh: |#[each(nuggets)] _worth: u32, weighed: &mut u32| *weighed += 1,
                #[order(Render)] show: |weighed: u32, #[target] screen: &mut String| *screen += &format!("weighed={weighed} "),""",
        }
    )
    weighed = player.screen["weighed"]
    player.press("d")
    player.wait_until("the last nugget was not carted", lambda: player.screen["carted"] == player.digs)
    player.expect("an added system runs", weighed=weighed + 1)

    player.edit({"{ dig,": "{ enter { prop_up: |dug: &mut u32| *dug += 500 }, dig,"})
    player.press("n")
    player.wait_until("the next shaft was not entered", lambda: player.screen["depth"] == 2)
    player.expect("an added `enter` runs at the next change, and not at the reload", dug=500)


def main() -> None:
    for package in ("game", "host"):
        shutil.copytree(ROOT / "examples/hot-reload" / package, COPY / package, copy_function=shutil.copy, dirs_exist_ok=True)
    (COPY / "Cargo.toml").write_text(MANIFEST)
    shutil.copy(ROOT / "Cargo.lock", COPY)
    os.environ["CARGO_TARGET_DIR"] = str(COPY / "target")
    subprocess.run(["cargo", "build", "--quiet", "--package=hot-reload"], cwd=COPY, check=True)
    player = Player()
    try:
        play(player)
    finally:
        player.game.kill()


if __name__ == "__main__":
    main()
