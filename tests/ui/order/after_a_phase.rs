use phases::{schedule, system};

#[system(after = Movement?)]
fn follow() {}

schedule! {
    struct GameLoop {
        state: (),
        systems: [
            follow,
        ],
    }
}

fn main() {}
