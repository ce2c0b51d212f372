use phases::{WorldView, schedule, system};

#[derive(Default)]
struct Game {
    world: hecs::World,
}

#[system(order = Render)]
fn draw(world: WorldView) {
    let _ = world.query::<(&u32, &mut f32)>();
}

schedule! {
    struct GameLoop {
        state: Game,
        systems: [draw],
    }
}

fn main() {
    GameLoop::new().update(&mut Game::default(), 0.1);
}
