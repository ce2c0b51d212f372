use phases::{schedule, system};

struct Game {
    chat: std::sync::mpsc::Receiver<&'static str>,
}

#[system(order = Render)]
fn show(_line: &str) {}

schedule! {
    struct GameLoop {
        state: Game,
        systems: [
            for line in state.chat { show },
        ],
    }
}

fn main() {}
