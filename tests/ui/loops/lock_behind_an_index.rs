use phases::{schedule, system};

struct Score(std::sync::Mutex<u32>);

struct Game {
    scores: Vec<Score>,
}

#[system(order = Render)]
fn show(_score: &Score) {}

schedule! {
    struct GameLoop {
        state: Game,
        systems: [
            for player in 0..2 { show(score = scores[player]) },
        ],
    }
}

fn main() {}
