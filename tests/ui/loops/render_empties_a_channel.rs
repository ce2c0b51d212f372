use phases::{schedule, system};

struct Game {
    chat: std::sync::mpsc::Receiver<(u8, String)>,
}

#[system(order = Render)]
fn show(_line: &String) {}

schedule! {
    struct GameLoop {
        state: Game,
        systems: [
            for (_, line) in state.chat { show },
        ],
    }
}

fn main() {}
