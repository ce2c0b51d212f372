use phases::{WorldView, schedule, system};

#[derive(Default)]
struct Game {
    world: hecs::World,
    player: Option<hecs::Entity>,
}

#[system(order = Render)]
fn draw(world: WorldView, player: Option<hecs::Entity>) {
    let _ = world.get::<&mut f32>(player.unwrap());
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
