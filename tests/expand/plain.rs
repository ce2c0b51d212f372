//! Everything that the macros write for a schedule that uses no optional part.

use phases::{Time, schedule, system};

struct Game {
    height: f32,
    camera: f32,
}

#[system(order = Movement)]
fn fall(height: &mut f32, time: Time) {
    *height -= time.delta_secs();
}

#[system(order = BeforeRender)]
pub fn follow(camera: &mut f32, height: f32) {
    *camera = height;
}

#[system(order = Render)]
fn draw(camera: &f32, #[target] screen: &mut f32) {
    *screen = *camera;
}

schedule! {
    struct GameLoop { state: Game, target: f32, systems: [draw, follow, fall] }
}

fn main() {}
