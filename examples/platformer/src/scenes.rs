//! The three scenes, and what leads from one to the next.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::time::Duration;

use hecs::World;
use phases::{EventReader, Events, Interpolated, Time, Timer, group, system};
use rapier2d::prelude::{PhysicsWorld, Vector};
use serde::{Deserialize, Serialize};

use crate::draw::menus;
use crate::game::{Key, Player, Score, Touch};
use crate::level::{self, MAPS};
use crate::script::{self, Script};

group! { pub on_title: [script::menu(shown_for = title.shown_for), Title::wait, menus::title] }
group! { pub in_level: [finish, exit { keep_record }] }
group! {
    pub on_results: [script::menu(shown_for = results.shown_for), Results::wait, menus::results]
}

#[derive(Hash, Serialize, Deserialize)]
#[expect(clippy::large_enum_variant, reason = "there is one scene at a time")]
pub enum Scene {
    Title(Title),
    Level(Level),
    Results(Results),
}

#[derive(Default, Hash, Serialize, Deserialize)]
pub struct Title {
    pub shown_for: Duration,
}

/// All that one attempt at a level has. A retry is simply a new one.
#[derive(Serialize, Deserialize)]
pub struct Level {
    /// From 0.
    pub number: usize,
    #[serde(with = "crate::saved_world")]
    pub world: World,
    pub physics: PhysicsWorld,
    pub player: Player,
    pub score: Score,
    pub outcome: Option<Outcome>,
    /// While it runs, nothing moves. That lends weight to beating an enemy.
    pub hit_stop: Timer,
    pub touches: Events<Touch>,
    pub camera: Interpolated<Vector>,
    pub script: Script,
}

#[derive(Clone, Copy, Debug, PartialEq, Hash, Serialize, Deserialize)]
pub enum Outcome {
    Won,
    Lost,
}

#[derive(Hash, Serialize, Deserialize)]
pub struct Results {
    pub number: usize,
    pub outcome: Outcome,
    pub score: Score,
    pub shown_for: Duration,
}

impl Level {
    pub fn new(number: usize) -> Self {
        let mut world = World::new();
        let mut physics = PhysicsWorld::new();
        let (player, all_coins) = level::build(MAPS[number], &mut world, &mut physics);
        Self {
            number,
            world,
            physics,
            camera: Interpolated::new(player.checkpoint),
            player,
            score: Score { all_coins, lives: 5, ..Score::default() },
            outcome: None,
            hit_stop: Timer::once(Duration::from_millis(100)).finished(),
            touches: Events::new(),
            script: Script::default(),
        }
    }

    pub fn player_position(&self) -> Vector {
        self.physics.bodies[self.player.body].translation()
    }
}

/// The menus answer in steps too, so that a replay changes scene on the same step at any frame rate.
#[system]
impl Title {
    #[system(order = PostPhysicsUpdate)]
    pub fn wait(&mut self, keys: EventReader<Key>, next_scene: &mut Option<Scene>, time: Time) {
        self.shown_for += time.delta();
        if keys.any(|&key| key == Key::Jump) {
            *next_scene = Some(Scene::Level(Level::new(0)));
        }
    }
}

#[system]
impl Results {
    /// A key that was meant for the level's last moment must not end the results.
    const LEAST_TIME: Duration = Duration::from_millis(400);

    #[system(order = PostPhysicsUpdate)]
    pub fn wait(&mut self, keys: EventReader<Key>, next_scene: &mut Option<Scene>, time: Time) {
        self.shown_for += time.delta();
        if self.shown_for >= Self::LEAST_TIME && keys.any(|&key| key == Key::Jump) {
            *next_scene = Some(match self.next_level() {
                Some(number) => Scene::Level(Level::new(number)),
                None => Scene::Title(Title::default()),
            });
        }
    }

    /// `None` when the game is won.
    pub fn next_level(&self) -> Option<usize> {
        let number = self.number + usize::from(self.outcome == Outcome::Won);
        (number < MAPS.len()).then_some(number)
    }
}

#[system(order = PostPhysicsUpdate, after = respawn)]
pub fn finish(
    number: usize,
    outcome: Option<Outcome>,
    score: Score,
    next_scene: &mut Option<Scene>,
) {
    if let Some(outcome) = outcome {
        let shown_for = Duration::ZERO;
        *next_scene = Some(Scene::Results(Results { number, outcome, score, shown_for }));
    }
}

#[system]
pub fn keep_record(number: usize, score: &Score, records: &mut [u32]) {
    records[number] = records[number].max(score.coins);
}

impl Hash for Level {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (self.number, self.score, self.hit_stop).hash(hasher);
        self.camera.current().to_array().map(f32::to_bits).hash(hasher);
        for (_, body) in self.physics.bodies.iter() {
            let at = body.translation();
            let speed = body.linvel();
            [at.x, at.y, speed.x, speed.y, body.rotation().angle()].map(f32::to_bits).hash(hasher);
        }
    }
}

/// One line of `key=value` pairs.
impl fmt::Display for Scene {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Score { jumps, coins, lives, .. } = match self {
            Self::Title(_) => return f.write_str("scene=title"),
            Self::Level(level) => {
                let Vector { x, y, .. } = level.player_position();
                write!(f, "scene=level level={} x={x:.2} y={y:.2}", level.number + 1)?;
                level.score
            }
            Self::Results(Results { number, outcome, score, .. }) => {
                write!(f, "scene=results level={} outcome={outcome:?}", number + 1)?;
                *score
            }
        };
        write!(f, " jumps={jumps} coins={coins} lives={lives}")
    }
}
