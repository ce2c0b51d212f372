//! The built-in player. It acts in steps and by position, so it plays alike at every frame rate.
//! Besides following its cues, it jumps when an enemy comes near.

use std::time::Duration;

use hecs::World;
use phases::{EventWriter, group, system};
use rapier2d::prelude::{PhysicsWorld, Vector};
use serde::{Deserialize, Serialize};

use crate::actors::{Enemy, Lift};
use crate::game::{Key, Player, Pose, Stick};

group! {
    pub all: { phases: [Script before PhysicsUpdate], systems: [if hit_stop.is_finished() { play }] }
}

group! {
    pub menu: { phases: [Script before PhysicsUpdate], systems: [if is_scripted { press_on }] }
}

#[derive(Default, Serialize, Deserialize)]
pub struct Script {
    next: usize,
}

#[derive(Clone, Copy)]
enum Cue {
    /// Runs right to there, and jumps as soon as it can.
    Jump(f32),
    /// Runs right to there.
    Run(f32),
    /// Runs right until it has been put back to before there.
    Blunder(f32),
    /// Stands until the lift is between these two.
    AwaitLift(f32, f32),
}

use Cue::{AwaitLift, Blunder, Jump, Run};

const FIRST_LEVEL: &[Cue] = &[
    Jump(6.5),
    Jump(12.0),
    Jump(15.0),
    Run(19.0),
    Blunder(10.0),
    Jump(11.0),
    Jump(15.0),
    Jump(19.6),
    Jump(25.6),
    Jump(34.6),
    Jump(47.0),
    Jump(48.4),
    Jump(49.5),
    Run(55.8),
    AwaitLift(0.0, 58.6),
    Run(58.0),
    AwaitLift(68.2, 99.0),
    Jump(73.8),
    Jump(79.8),
    Jump(88.0),
    Jump(92.4),
    Jump(97.4),
    Jump(102.6),
    Jump(108.5),
    Jump(115.0),
    Jump(121.5),
    Jump(125.0),
    Jump(130.0),
    Run(150.0),
];

const SECOND_LEVEL: &[Cue] = &[
    Jump(11.2),
    Jump(19.0),
    Jump(25.5),
    Jump(49.2),
    Jump(57.5),
    Jump(61.8),
    Jump(66.0),
    Jump(73.3),
    Jump(80.3),
    Jump(87.3),
    Jump(96.0),
    Jump(121.3),
    Jump(129.3),
    Jump(137.3),
    Run(150.0),
];

/// Leaves a menu at the end of its sixtieth step.
#[system(order = Script)]
pub fn press_on(shown_for: Duration, keys: EventWriter<Key>) {
    if shown_for >= Duration::from_millis(980) {
        keys.send(Key::Jump);
    }
}

#[system(order = Script)]
pub fn play(
    script: &mut Script,
    number: usize,
    player: &Player,
    physics: &PhysicsWorld,
    world: &mut World,
    stick: &mut Stick,
    keys: EventWriter<Key>,
) {
    let here @ Vector { x, .. } = physics.bodies[player.body].translation();
    let is_near = |offset: Vector| offset.x.abs() < 1.9 && offset.y.abs() < 0.5;
    let is_threatened = world
        .query_mut::<(&Enemy, &Pose)>()
        .into_iter()
        .any(|(_, pose)| is_near(pose.position.current() - here));
    let lift = world
        .query_mut::<(&Lift, &Pose)>()
        .into_iter()
        .next()
        .map_or(0.0, |(_, pose)| pose.position.current().x);
    let Some(&cue) = [FIRST_LEVEL, SECOND_LEVEL][number].get(script.next) else { return };
    *stick = Stick { run: if matches!(cue, AwaitLift(..)) { 0.0 } else { 1.0 }, jump: true };
    let is_done = match cue {
        Jump(at) => x >= at && player.footing > 0.1,
        Run(to) => x >= to,
        Blunder(back) => x < back,
        AwaitLift(from, to) => (from..to).contains(&lift),
    };
    if is_done && matches!(cue, Jump(_)) || is_threatened && player.footing > 0.1 {
        keys.send(Key::Jump);
    }
    script.next += usize::from(is_done);
}
