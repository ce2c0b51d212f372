use phases::schedule;

#[derive(Default)]
struct Game {}

mod rigid {
    pub const PASSES: u32 = 4;
    #[phases::system(order = Solve)]
    pub fn solve() {}
    phases::group! { pub all: { phases: [Solve after Movement repeat PASSES], systems: [solve] } }
}

mod cloth {
    pub const PASSES: u32 = 8;
    #[phases::system(order = Solve)]
    pub fn solve() {}
    phases::group! { pub all: { phases: [Solve after Movement repeat PASSES], systems: [solve] } }
}

schedule! {
    struct GameLoop {
        state: Game,
        systems: [rigid::all, cloth::all],
    }
}

fn main() {
    GameLoop::new().tick(&mut Game::default());
}
