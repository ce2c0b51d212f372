use phases::schedule;

#[derive(Default)]
struct Game {
    score: u32,
}

fn count(score: &mut u32) {
    *score += 1;
}

schedule! {
    struct GameLoop {
        state: Game,
        systems: [count],
    }
}

fn main() {
    GameLoop::new().update(&mut Game::default(), 0.1);
}
