//! What `phases-debug` sees of the game, and its four checks.

use std::collections::BTreeMap;
use std::time::Duration;

use hecs::Entity;
use phases_debug::check::{self, Failure, Frames};
use phases_debug::{Fields, Recorder};
use serde::Serialize;

use crate::draw::Canvas;
use crate::game::{Body, Game, Keyboard, Kind, Pose};
use crate::scenes::{Level, Scene};
use crate::schedule::GameLoop;

/// An entity, from the world and from the physics.
#[derive(Serialize)]
struct Thing {
    kind: Kind,
    x: f32,
    y: f32,
    speed: [f32; 2],
    drawn_at: [f32; 2],
    facing: f32,
    lit: bool,
}

/// The physics world is large and hard to read, so this picks what matters from it and from hecs's.
pub fn recorder() -> Recorder<Game> {
    Recorder::with_fields(|game: &Game, fields| {
        fields.add("records", &game.records);
        fields.add("particles", &game.particles.len());
        match &game.scene {
            Scene::Title(title) => fields.add("title", &title.shown_for),
            Scene::Level(level) => add_level(level, fields),
            Scene::Results(results) => fields.add("results", &(results.score, results.shown_for)),
        }
    })
}

fn add_level(level: &Level, fields: &mut Fields<'_>) {
    let mut all = level.world.query::<(Entity, &Kind, &Pose, &Body)>();
    let mut things = BTreeMap::new();
    for (entity, &kind, pose, body) in all.iter().filter(|(_, kind, ..)| **kind != Kind::Ground) {
        let body = &level.physics.bodies[body.0];
        let thing = Thing {
            kind,
            x: body.translation().x,
            y: body.translation().y,
            speed: body.linvel().to_array(),
            drawn_at: pose.position.current().to_array(),
            facing: pose.facing,
            lit: pose.lit,
        };
        things.insert(entity.id(), thing);
    }
    fields.add("player", &things.remove(&level.player.entity.id()));
    fields.add("things", &things);
    fields.add("footing", &level.player.footing);
    fields.add("wish", &level.player.wish);
    fields.add("score", &level.score);
    fields.add("hit_stop", &level.hit_stop);
    fields.add("camera", &level.camera.current().to_array());
}

fn new_game() -> (Game, GameLoop) {
    (Game { is_scripted: true, ..Game::new() }, GameLoop::new())
}

fn update(
    (game, game_loop): &mut (Game, GameLoop),
    elapsed: Duration,
    recorder: &mut Recorder<Game>,
) {
    let outcome = game_loop.update_with(game, &mut Keyboard::default(), elapsed, recorder);
    outcome.expect("the script presses no key that sets the clock");
}

/// Plays the script. With a canvas, it also draws every twentieth frame.
fn play(recorder: &mut Recorder<Game>, frames: Frames, mut canvas: Option<&mut Canvas>) {
    let mut all = new_game();
    for (number, elapsed) in frames.enumerate() {
        update(&mut all, elapsed, recorder);
        if let Some(canvas) = canvas.as_deref_mut().filter(|_| number % 20 == 0) {
            let (game, game_loop) = &all;
            game_loop.render_with(game, canvas, recorder).expect("no render system can fail");
        }
    }
}

/// The three checks that need no window.
pub fn check_steps(length: Duration) -> Result<(), Failure> {
    let headless = |recorder: &mut Recorder<Game>, frames: Frames| play(recorder, frames, None);
    check::deterministic(&recorder(), length, headless)?;
    check::frame_rate_independent(&recorder(), length, headless)?;
    check::survives_saving(&recorder(), length, new_game, update, postcard::to_allocvec, |bytes| {
        postcard::from_bytes(bytes)
    })
}

pub fn check_rendering(length: Duration, canvas: &mut Canvas) -> Result<(), Failure> {
    check::rendering_changes_nothing(&recorder(), length, |recorder, frames| {
        play(recorder, frames, Some(canvas))
    })
}
