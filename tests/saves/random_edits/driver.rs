// The fixed part of the generated program.

use std::collections::BTreeMap;
use std::time::Duration;

use phases::{EventReader, Events, FixedEvents, Time, schedule, system};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

type Logs = BTreeMap<usize, Vec<u64>>;

#[derive(Clone, Default, Serialize, Deserialize)]
struct Game {
    queues: (Events<u64>, FixedEvents<u64, 200, 20>),
    switches: [bool; 2],
    scene: Scene,
    next: Option<Scene>,
    /// Since the save.
    frame: u64,
    logs: Logs,
    /// The frame, the old scene and the new one, of each change that was asked for since the save.
    changes: Vec<(u64, usize, usize)>,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
enum Scene {
    #[default]
    S0,
    S1,
    S2,
    S3,
}

use Scene::{S0, S1, S2, S3};

#[system]
fn read<const PART: usize>(queue: EventReader<u64>, logs: &mut Logs) {
    logs.entry(PART).or_default().extend(queue);
}

/// The same under another name.
#[system]
fn hear<const PART: usize>(queue: EventReader<u64>, logs: &mut Logs) {
    read::<PART>(queue, logs);
}

#[system]
fn note<const PART: usize>(frame: u64, logs: &mut Logs) {
    logs.entry(PART).or_default().push(frame);
}

#[system]
fn note_time<const PART: usize>(logs: &mut Logs, time: Time) {
    logs.entry(PART).or_default().push(time.elapsed().as_millis() as u64);
}

trait Version: Default + Serialize + DeserializeOwned {
    fn run(&mut self, game: &mut Game, millis: u64);
}

macro_rules! version {
    ($name:ident, $phases:tt, $systems:tt) => {
        schedule! { struct $name { state: Game, phases: $phases, systems: $systems } }

        impl Version for $name {
            fn run(&mut self, game: &mut Game, millis: u64) {
                self.update(game, Duration::from_millis(millis));
                game.frame += 1;
            }
        }
    };
}

/// Returns the game time, and the events that it sent to each queue. The switches and the scene
/// change only between its frames, so a save has none of that pending.
fn play(run: &mut impl Version, game: &mut Game, frames: u64, seed: u64) -> (u64, Vec<u64>) {
    let mut rng = fastrand::Rng::with_seed(seed);
    let mut time = 0;
    let mut sent = Vec::new();
    for frame in 0..frames {
        let millis = rng.u64(1..40);
        time += millis;
        run.run(game, millis);
        for switch in &mut game.switches {
            *switch ^= rng.u8(..5) == 0 && frame + 1 < frames;
        }
        if rng.u8(..6) == 0 && frame + 1 < frames {
            let next = rng.choice([S0, S1, S2, S3]).unwrap();
            game.changes.push((game.frame, game.scene as usize, next as usize));
            game.next = Some(next);
        }
        let event = seed * 1000 + frame;
        game.queues.0.send(event);
        assert!(game.queues.1.send(event).is_none());
        sent.push(event);
    }
    (time, sent)
}

fn compare<Old: Version, New: Version>(pair: usize) {
    for seed in 0..12 {
        let mut old = Old::default();
        let mut game = Game::default();
        let (saved_at, _) = play(&mut old, &mut game, 5 + seed * 3, seed);
        let before = std::mem::take(&mut game.logs);
        game.frame = 0;
        game.changes.clear();
        let switches = game.switches;
        let mut events =
            [game.queues.0.iter(), game.queues.1.iter()].map(|held| Vec::from_iter(held.copied()));

        let save = serde_json::to_string(&(&old, &game)).unwrap();
        let (mut new, mut new_game): (New, Game) = serde_json::from_str(&save).unwrap();
        let (_, sent) = play(&mut old, &mut game, 40, seed + 100);
        play(&mut new, &mut new_game, 40, seed + 100);
        events.iter_mut().for_each(|events| events.extend(&sent));
        // Every reader comes to the end, wherever it stands.
        old.run(&mut game, 100);
        new.run(&mut new_game, 100);

        let outcome = serde_json::json!({
            "pair": pair, "saved_at": saved_at, "before": before, "old": game.logs, "new": new_game.logs,
            "events": events, "switches": switches, "changes": game.changes,
        });
        println!("{outcome}");
    }
}
