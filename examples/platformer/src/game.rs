//! The game's state, its components and its events.

use std::hash::{DefaultHasher, Hash, Hasher};

use hecs::Entity;
use phases::{Events, Interpolated};
use rapier2d::prelude::{RigidBodyHandle, Vector};
use serde::{Deserialize, Serialize};

use crate::effects::Particle;
use crate::scenes::{Scene, Title};
use crate::{level, view};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Key {
    Jump,
    Pause,
    Step,
    Slow,
    Rate,
    Interpolation,
}

/// The keys that are held.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Stick {
    /// From -1 for left to 1 for right.
    pub run: f32,
    pub jump: bool,
}

/// What the window lends to an update.
#[derive(Default)]
pub struct Keyboard {
    pub held: Stick,
    pub pressed: Vec<Key>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Kind {
    Ground,
    Spikes,
    Checkpoint,
    Goal,
    Coin,
    Lift,
    Crate,
    Enemy,
    Player,
}

/// Where an entity is and how it is drawn: the copy of its physics body that rendering reads.
#[derive(Serialize, Deserialize)]
pub struct Pose {
    pub position: Interpolated<Vector>,
    pub angle: Interpolated<f32>,
    pub half: Vector,
    /// -1 or 1.
    pub facing: f32,
    /// A checkpoint that was reached, or an enemy that has seen the player.
    pub lit: bool,
}

#[derive(Serialize, Deserialize)]
pub struct Body(pub RigidBodyHandle);

/// Where a crate comes back.
#[derive(Serialize, Deserialize)]
pub struct Home(pub Vector);

#[derive(Serialize, Deserialize)]
pub struct Player {
    pub entity: Entity,
    pub body: RigidBodyHandle,
    pub checkpoint: Vector,
    /// Seconds for which it may still jump, and for which a jump is still wanted. Both outlast
    /// their cause a little, so that a press just off an edge or just before landing counts.
    pub footing: f32,
    pub wish: f32,
    pub is_hurt: bool,
}

#[derive(Clone, Copy, Debug, Default, Hash, Serialize, Deserialize)]
pub struct Score {
    pub coins: u32,
    pub all_coins: u32,
    pub lives: u32,
    pub jumps: u32,
    pub time: std::time::Duration,
}

/// The player began to touch something.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Touch {
    pub other: Entity,
    pub kind: Kind,
}

/// Something of that kind happened there, and deserves particles.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Burst(pub Kind, pub Vector);

#[derive(Serialize, Deserialize)]
pub struct Game {
    pub scene: Scene,
    pub next_scene: Option<Scene>,
    pub keys: Events<Key>,
    pub stick: Stick,
    /// The built-in player is at the keys.
    pub is_scripted: bool,
    /// The most coins with which each level was left.
    pub records: [u32; level::MAPS.len()],
    pub bursts: Events<Burst>,
    pub particles: Vec<Particle>,
    pub view: view::View,
}

impl Game {
    pub fn new() -> Self {
        Self {
            scene: Scene::Title(Title::default()),
            next_scene: None,
            keys: Events::new(),
            stick: Stick::default(),
            is_scripted: false,
            records: Default::default(),
            bursts: Events::new(),
            particles: Vec::new(),
            view: view::View::default(),
        }
    }

    /// Covers all that steps change. Particles and the view follow frames, and are left out.
    pub fn checksum(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        (&self.scene, self.records).hash(&mut hasher);
        hasher.finish()
    }
}
