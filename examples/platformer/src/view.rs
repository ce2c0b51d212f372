//! What to look at: the camera, and what the overlay reports.

use std::f32::consts::{PI, TAU};

use phases::{Alpha, Clock, Interpolated, Time, group, system};
use rapier2d::prelude::{PhysicsWorld, Vector};
use serde::{Deserialize, Serialize};

use crate::game::{Player, Pose};

group! { pub in_level: [follow, aim] }

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct View {
    /// Interpolation is off, so each frame shows the latest step as it is.
    pub is_stepped: bool,
    pub centre: Vector,
    /// Every frame sets it anew.
    #[serde(skip)]
    pub alpha: Alpha,
    /// The steps of each recent frame, oldest first.
    pub history: [u8; 32],
    pub steps: u64,
    pub rate: u32,
    pub scale: f64,
    pub is_paused: bool,
}

impl View {
    fn position(&self, value: &Interpolated<Vector>) -> Vector {
        if self.is_stepped { value.current() } else { value.blend(self.alpha) }
    }

    /// Where to draw an entity, and at which angle.
    pub fn place(&self, pose: &Pose) -> (Vector, f32) {
        let short_way =
            |from: f32, to: f32, part: f32| from + ((to - from + PI).rem_euclid(TAU) - PI) * part;
        let angle = if self.is_stepped {
            pose.angle.current()
        } else {
            pose.angle.blend_with(self.alpha, short_way)
        };
        (self.position(&pose.position), angle)
    }
}

/// The camera eases in steps, like any body, and so is interpolated along with them.
#[system(order = PostPhysicsUpdate, after = respawn)]
pub fn follow(
    camera: &mut Interpolated<Vector>,
    physics: &PhysicsWorld,
    player: &Player,
    time: Time,
) {
    let body = &physics.bodies[player.body];
    let goal = body.translation() + Vector::X * body.linvel().x * 0.5;
    camera.set(camera.current().lerp(goal, 1.0 - (-4.0 * time.delta_secs()).exp()), time);
}

#[system(order = BeforeRender, after = watch_clock)]
pub fn aim(view: &mut View, camera: &Interpolated<Vector>) {
    view.centre = view.position(camera);
}

#[system(order = BeforeRender)]
pub fn watch_clock(view: &mut View, alpha: Alpha, #[clock] clock: &Clock) {
    view.history.rotate_left(1);
    view.history[31] = (clock.steps() - view.steps).min(9) as u8;
    *view = View {
        alpha,
        steps: clock.steps(),
        rate: clock.rate(),
        scale: clock.scale(),
        is_paused: clock.is_paused(),
        ..*view
    };
}
