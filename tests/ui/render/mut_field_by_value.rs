use phases::{schedule, system};

type Score<'a> = &'a mut u32;

struct Game<'a> {
    score: Score<'a>,
}

#[system(order = Render)]
fn draw(_score: Score<'_>) {}

schedule! {
    struct GameLoop {
        state: Game<'_>,
        systems: [draw],
    }
}

fn main() {}
