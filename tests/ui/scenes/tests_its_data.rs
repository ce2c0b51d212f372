use phases::{schedule, system};

enum Scene {
    Playing { lives: u32 },
}

struct Game {
    scene: Scene,
    next_scene: Option<Scene>,
}

#[system]
fn die(_lives: &mut u32) {}

schedule! {
    struct GameLoop {
        state: Game,
        systems: [
            #[next(state.next_scene)]
            match state.scene { Scene::Playing { lives: 0 } => {}, Scene::Playing { lives } => die },
        ],
    }
}

fn main() {}
