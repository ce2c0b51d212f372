use phases::schedule;

schedule! {
    #[derive(Clone)]
    struct GameLoop { state: u32, systems: [] }
}

fn main() {}
