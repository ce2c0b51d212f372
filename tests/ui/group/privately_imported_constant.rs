use phases::schedule;

#[derive(Default)]
struct Game {
    wave: u32,
}

mod tuning {
    pub const LAST_WAVE: u32 = 9;
}

mod enemies {
    use super::tuning::LAST_WAVE;

    #[phases::system]
    pub fn spawn() {}

    phases::group! { pub all: [if wave < LAST_WAVE { spawn }] }
}

schedule! {
    struct GameLoop {
        state: Game,
        systems: [enemies::all],
    }
}

fn main() {
    GameLoop::new().tick(&mut Game::default());
}
