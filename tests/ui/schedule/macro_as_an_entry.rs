use phases::{schedule, system};

#[system]
fn walk() {}

#[macro_export]
macro_rules! movers {
    () => {
        walk
    };
}

schedule! {
    struct GameLoop {
        state: (),
        systems: [
            movers!(),
            walk,
        ],
    }
}

fn main() {}
