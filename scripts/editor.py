#!/usr/bin/env python3
"""Checks the macros in rust-analyzer, over the language server protocol.

Set RUST_ANALYZER if the one on PATH is not the one to check, and RUST_SRC_PATH if the toolchain
has no rust-src component. Debian's rust-web-analyzer works with Rust 1.88 first on PATH.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

REPOSITORY: Path = Path(__file__).resolve().parent.parent
GAME: str = """\
use phases::{EventReader, EventWriter, Events, Time, group, schedule, system};

#[derive(Default)]
struct World { height: f32, speed: f32 }

#[derive(Default)]
struct Game { world: World, hits: Events<u8>, playing: bool }

mod physics {
    use super::*;

    #[system(order = Movement)]
    pub(crate) fn fall(world: &mut World, hits: EventWriter<u8>, time: Time) {
        world.height += world.speed * time.delta_secs();
        hits.send(1);
    }

    group! { pub(crate) all: [fall] }
}

#[system]
fn respond(world: &mut World, hits: EventReader<u8>) {
    world.speed = hits.count() as f32;
}

#[system(order = Render)]
fn draw(world: &World, #[target] screen: &mut String) {
    *screen = world.height.to_string();
}

schedule! {
    struct GameLoop {
        state: Game,
        target: String,
        systems: [draw, if state.playing { physics::all, respond }],
    }
}

struct Physics { gravity: f32 }

#[system]
impl Physics {
    #[system(order = Movement)]
    fn pull(&mut self, world: &mut World) {
        world.speed -= self.gravity;
    }
}

#[allow(dead_code)]
enum Scene { Menu, Playing(World) }

struct App { scene: Scene, next: Option<Scene>, physics: Physics }

schedule! {
    struct Scenes {
        state: App,
        systems: [
            #[next(state.next)]
            match state.scene {
                Scene::Menu => { reset: |physics: &mut Physics| physics.gravity = 1.0 },
                Scene::Playing(level) => { if level.height > 0.0 { Physics::pull(world = level) } },
            },
        ],
    }
}

mod enemies {
    use phases::{Time, group, system};

    pub enum Kind { Grunt, Boss }
    pub struct Enemy { pub kind: Kind, pub health: f32 }
    pub struct Wave { pub enemies: Vec<Enemy>, pub substeps: u32, pub limits: Limits }
    pub struct Limits { pub least: f32 }

    pub fn is_weak(health: f32) -> bool { health < 1.0 }

    #[system(order = Chase)]
    pub fn enrage(enemy: &mut Enemy, limits: &Limits, time: Time) { enemy.health += limits.least * time.delta_secs(); }

    group! {
        pub all: {
            phases: [Chase after Movement repeat substeps],
            systems: [
                for enemy in enemies {
                    match enemy.kind { Kind::Boss => if is_weak(enemy.health) && limits.least > 0.0 { enrage }, Kind::Grunt => {} },
                },
            ],
        }
    }
}

struct Arena { wave: enemies::Wave }

schedule! { struct Fight { state: Arena, systems: [enemies::all(state = wave)] } }

fn main() {
    let enemies = [enemies::Kind::Grunt, enemies::Kind::Boss].map(|kind| enemies::Enemy { kind, health: 0.0 });
    Fight::new().tick(&mut Arena { wave: enemies::Wave { enemies: enemies.into(), substeps: 2, limits: enemies::Limits { least: 1.0 } } });
    Scenes::new().tick(&mut App { scene: Scene::Menu, next: None, physics: Physics { gravity: 0.0 } });
    schedule! { struct Local { state: Game, systems: [respond] } }
    let (mut game, mut game_loop) = (Game::default(), GameLoop::new());
    let report = game_loop.frame(&mut game, &mut String::new(), 0.1);
    assert_eq!(report.steps + Local::new().tick(&mut game).steps, 7);
}
"""


class Editor:
    """One open file in a running rust-analyzer."""

    def __init__(self, root: Path) -> None:
        self.server = subprocess.Popen(
            [os.environ.get("RUST_ANALYZER", "rust-analyzer")],
            stdin=subprocess.PIPE, stdout=subprocess.PIPE, cwd=root,
        )
        self.file: dict[str, str] = {"uri": (root / "src/main.rs").as_uri()}
        self.text: str = GAME
        self.count: int = 0
        self.request("initialize", {
            "rootUri": root.as_uri(),
            "capabilities": {"experimental": {"serverStatusNotification": True}},
            "initializationOptions": {"checkOnSave": False, "diagnostics": {"experimental": {"enable": True}}},
        })
        self.send({"method": "initialized", "params": {}})
        document = {**self.file, "languageId": "rust", "version": 0, "text": GAME}
        self.send({"method": "textDocument/didOpen", "params": {"textDocument": document}})
        while not (self.receive().get("params") or {}).get("quiescent"):
            pass

    def send(self, message: dict[str, Any]) -> None:
        assert self.server.stdin
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self.server.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.server.stdin.flush()

    def receive(self) -> dict[str, Any]:
        assert self.server.stdout
        length = int(self.server.stdout.readline().split(b":")[1])
        self.server.stdout.readline()
        message: dict[str, Any] = json.loads(self.server.stdout.read(length))
        return message

    def request(self, method: str, params: dict[str, Any]) -> Any:
        # The server cancels a request when its analysis changes underneath.
        for _ in range(20):
            self.count += 1
            self.send({"id": self.count, "method": method, "params": params})
            while (answer := self.receive()).get("id") != self.count or "method" in answer:
                pass
            if "result" in answer:
                return answer["result"]
            time.sleep(1)
        raise RuntimeError(f"{method} failed: {answer}")

    def edit(self, old: str, new: str) -> None:
        assert old in GAME
        self.text = GAME.replace(old, new)
        self.count += 1
        params = {"textDocument": {**self.file, "version": self.count}, "contentChanges": [{"text": self.text}]}
        self.send({"method": "textDocument/didChange", "params": params})

    def after(self, method: str, text: str) -> Any:
        """Asks with the cursor at the end of `text`."""
        lines = self.text[: self.text.index(text) + len(text)].split("\n")
        position = {"line": len(lines) - 1, "character": len(lines[-1])}
        return self.request(f"textDocument/{method}", {"textDocument": self.file, "position": position})

    def problems(self) -> list[tuple[str, str]]:
        """Each error and warning, with the line that it is on."""
        found = self.request("textDocument/diagnostic", {"textDocument": self.file})["items"]
        lines = self.text.split("\n")
        return [(lines[one["range"]["start"]["line"]].strip(), one["message"]) for one in found if one["severity"] <= 2]

    def definitions(self, text: str) -> list[str]:
        here = [place for place in self.after("definition", text) if place["uri"] == self.file["uri"]]
        return [self.text.split("\n")[place["range"]["start"]["line"]].strip() for place in here]

    def completions(self, text: str) -> list[str]:
        return [item.get("filterText", item["label"]) for item in (self.after("completion", text) or {"items": []})["items"]]


def check(editor: Editor) -> list[bool]:
    results: list[bool] = []

    def expect(what: str, holds: bool, seen: object) -> None:
        print(f"ok: {what}" if holds else f"FAILED: {what}: {seen}")
        results.append(holds)

    problems = editor.problems()
    expect("a correct game shows no errors", not problems, problems)
    for entry, function in [("systems: [dr", "fn draw("), ("physics::all, resp", "fn respond("), ("all: [fa", "fn fall(")]:
        found = editor.definitions(entry)
        expect(f"a list entry leads to `{function}`", any(function in line for line in found), found)
    hover = str(editor.after("hover", "default(), GameL"))
    expect("hovering over the schedule shows its table", "physics::all::fall" in hover, hover)
    for receiver, method in [("report = game_loop.", "shutdown"), ("Local::new().", "shutdown")]:
        offered = editor.completions(receiver)
        expect(f"`{receiver}` offers the generated methods", method in offered, offered)

    for what, cursor, line in [
        ("a listed method", "Physics::pu", "fn pull("),
        ("a field in a method", "-= self.grav", "struct Physics"),
        ("a field in a closure", "| physics.grav", "struct Physics"),
        ("a pattern's name in a condition", "if lev", "Scene::Playing(level)"),
        ("a pattern's name in a rebinding", "world = lev", "Scene::Playing(level)"),
        ("a pattern's variant", "Scene::Play", "enum Scene"),
        ("a system in a group's block", "0.0 { enra", "fn enrage("),
        ("a variant in a group", "{ Kind::Bo", "enum Kind"),
        ("a function in a group", "if is_we", "fn is_weak("),
        ("a pattern's name in a group", "is_weak(ene", "for enemy in"),
        ("a field in a group", "is_weak(enemy.hea", "struct Enemy"),
        ("a field of a group's free name", "&& limits.lea", "struct Limits"),
    ]:
        found = editor.definitions(cursor)
        expect(f"{what} leads to its definition", any(line in one for one in found), found)
    for what, old, half_typed, field in [
        ("a method", "-= self.gravity", "-= self.", "gravity"),
        ("a closure", "| physics.gravity = 1.0", "| physics.", "gravity"),
        ("a condition", "if state.playing", "if state.", "playing"),
        ("a rebinding to a pattern's name", "world = level", "world = level.he", "height"),
        ("a pattern's name", "if level.height > 0.0", "if level.", "height"),
        ("a group's header", "match enemy.kind", "match enemy.ki", "kind"),
        ("a group's condition", "&& limits.least > 0.0", "&& limits.", "least"),
        ("a group's time", "&& limits.least > 0.0", "&& time.", "substep"),
        ("a group's pattern", "{ Kind::Boss", "{ Kind::Bo", "Boss"),
        ("a group's list", "0.0 { enrage", "0.0 { enr", "enrage"),
    ]:
        editor.edit(old, half_typed)
        offered = editor.completions(half_typed)
        expect(f"names complete in {what}", field in offered, offered)

    editor.edit("    world.speed = hits", "    world.\n    let _ = hits")
    offered, problems = editor.completions("EventReader<u8>) {\n    world."), editor.problems()
    expect("a half-typed system completes", "height" in offered, offered)
    # rust-analyzer repeats a syntax error on the attribute of any macro that passes it through.
    nearby = all(line in ("world.", "#[system]") and text.startswith("Syntax Error") for line, text in problems)
    expect("its only errors are of syntax, there", bool(problems) and nearby, problems)

    editor.edit("order = Movement", "order = Movment")
    problems = editor.problems()
    expect("a wrong phase is shown", any("did you mean `Movement`" in text for _, text in problems), problems)
    return results


def main() -> int:
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder)
        (root / "src").mkdir()
        (root / "src/main.rs").write_text(GAME)
        (root / "Cargo.toml").write_text(
            f'[package]\nname = "game"\nedition = "2024"\n[dependencies]\nphases.path = {json.dumps(str(REPOSITORY))}\n'
        )
        subprocess.run(["cargo", "check", "--quiet"], cwd=root, check=True)
        editor = Editor(root)
        try:
            results = check(editor)
        finally:
            editor.server.kill()
    print(f"{sum(results)} passed, {len(results) - sum(results)} failed")
    return int(not all(results))


if __name__ == "__main__":
    sys.exit(main())
