use phases::{schedule, system};

struct Settings {
    gravity: f32,
}

struct Game {
    settings: Settings,
    heights: Vec<f32>,
}

impl std::ops::Deref for Game {
    type Target = Settings;

    fn deref(&self) -> &Settings {
        &self.settings
    }
}

#[system(order = PhysicsUpdate)]
fn fall(_height: &mut f32) {}

#[system(order = Movement)]
fn tune(_settings: &mut Settings) {}

#[system(order = Collision)]
fn land(_height: &mut f32) {}

schedule! {
    struct GameLoop {
        state: Game,
        systems: [
            tune,
            if state.gravity > 0.0 { #[fused] for height in state.heights { fall, land } },
        ],
    }
}

fn main() {}
