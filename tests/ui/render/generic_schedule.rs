use phases::{schedule, system};

struct Game<T> {
    items: Vec<T>,
}

#[system(order = Render)]
fn draw<T>(_items: &[T]) {}

schedule! {
    struct GameLoop<T> { state: Game<T>, systems: [draw] }
}

fn main() {}
