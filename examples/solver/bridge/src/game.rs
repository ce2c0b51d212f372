//! The state, the schedule and the game's own systems.

use phases::{Events, Time, schedule, system};
use solver::{Body, Collision, Vec2, Wall, World, vec2};

use crate::draw;

schedule! {
    pub struct GameLoop {
        state: Game,
        phases: [Wind before Integrate],
        systems: [
            solver::all(state = physics),
            for body in state.physics.bodies { blow },
            obey(substeps = physics.substeps, bodies = physics.bodies),
            flash,
            fade,
            draw::all(state = physics, flashes = flashes),
        ],
    }
}

pub const MOST_SUBSTEPS: u32 = 64;
/// The distance from the middle to either wall.
pub const HALF_WIDTH: f32 = 8.0;
pub const ROPE: u32 = 1;
const MOST_BODIES: usize = 150;

#[derive(Clone, Copy, Debug)]
pub enum Key {
    MoreSubsteps,
    FewerSubsteps,
    DropBall,
}

pub struct Flash {
    pub point: Vec2,
    /// From at most 1 down to 0.
    pub life: f32,
}

pub struct Game {
    pub physics: World,
    pub keys: Events<Key>,
    pub flashes: Vec<Flash>,
    pub collisions: u32,
}

impl Game {
    pub fn new(substeps: u32) -> Self {
        let mut physics = World { substeps, ..World::default() };
        physics.walls = vec![
            Wall { point: Vec2::ZERO, normal: Vec2::Y },
            Wall { point: vec2(-HALF_WIDTH, 0.0), normal: Vec2::X },
            Wall { point: vec2(HALF_WIDTH, 0.0), normal: -Vec2::X },
        ];
        add_bridge(&mut physics);
        for row in 0..4 {
            for column in 0..4 - row {
                let x = 0.72 * (column as f32 + 0.5 * row as f32) - 2.5;
                physics.add(Body::new(vec2(x, 5.0 + 0.64 * row as f32), 0.35, 4.0));
            }
        }
        Self { physics, keys: Events::new(), flashes: Vec::new(), collisions: 0 }
    }
}

/// A chain of links between two posts.
fn add_bridge(physics: &mut World) {
    const LINKS: usize = 40;
    for link in 0..=LINKS {
        let along = 2.0 * link as f32 / LINKS as f32 - 1.0;
        let position = vec2(6.5 * along, 3.6 + 0.9 * along * along);
        let mass = if link % LINKS == 0 { f32::INFINITY } else { 1.0 };
        let body = physics.add(Body::new(position, 0.15, mass).in_family(ROPE));
        if link > 0 {
            physics.tie(body - 1, body);
        }
    }
}

/// A gust that comes and goes, and the drag of the air. It acts in each substep, as gravity does.
#[system(order = Wind)]
fn blow(body: &mut Body, time: Time) {
    let air = vec2(9.0, 5.0) * (1.6 * time.elapsed_secs()).sin();
    let drag = (air - body.velocity) * body.radius * 2.5;
    body.velocity += drag * body.inverse_mass * time.delta_secs();
}

/// In a step, so that a key acts at the same moment at any frame rate.
#[system(order = PhysicsUpdate)]
fn obey(#[each(keys)] key: &Key, substeps: &mut u32, bodies: &mut Vec<Body>, time: Time) {
    match key {
        Key::MoreSubsteps => *substeps = (*substeps * 2).min(MOST_SUBSTEPS),
        Key::FewerSubsteps => *substeps = (*substeps / 2).max(1),
        Key::DropBall if bodies.len() < MOST_BODIES => {
            let x = 4.0 * (bodies.len() as f32 + time.elapsed_secs()).sin();
            bodies.push(Body::new(vec2(x, 9.5), 0.5, 12.0));
        }
        Key::DropBall => {}
    }
}

#[system(order = OnCollision)]
fn flash(
    #[each(physics.collisions)] hit: &Collision,
    flashes: &mut Vec<Flash>,
    collisions: &mut u32,
) {
    *collisions += 1;
    if hit.speed > 1.0 {
        flashes.push(Flash { point: hit.point, life: (hit.speed / 4.0).min(1.0) });
    }
}

#[system(order = Animation)]
fn fade(flashes: &mut Vec<Flash>, time: Time) {
    flashes.retain_mut(|flash| {
        flash.life -= 2.0 * time.delta_secs();
        flash.life > 0.0
    });
}
