use phases::{EventReader, EventWriter, Events, schedule, system};

enum Scene {
    Cave(Events<u8>),
    Field(Events<u8>),
}

struct Game {
    scene: Scene,
}

#[system]
fn strike(_hits: EventWriter<u8>) {}

#[system]
fn count(_hits: EventReader<u8>) {}

schedule! {
    struct GameLoop {
        state: Game,
        systems: [
            match state.scene { Scene::Cave(hits) | Scene::Field(hits) => strike },
            if let Scene::Cave(hits) = state.scene { count },
        ],
    }
}

fn main() {}
