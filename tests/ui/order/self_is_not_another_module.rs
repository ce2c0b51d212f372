use phases::schedule;

#[derive(Default)]
struct Game {}

mod fish {
    #[phases::system(after = self::steer)]
    pub fn swim() {}
}

mod bird {
    #[phases::system]
    pub fn steer() {}
}

schedule! {
    struct GameLoop {
        state: Game,
        systems: [fish::swim, bird::steer],
    }
}

fn main() {
    GameLoop::new().tick(&mut Game::default());
}
