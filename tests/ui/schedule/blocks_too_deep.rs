use phases::{schedule, system};

#[system]
fn a() {}

schedule! {
    struct GameLoop {
        state: u32,
        systems: [
            if *state == 0 { a }
            else if *state == 1 {}
            else if *state == 2 {}
            else if *state == 3 {}
            else if *state == 4 {}
            else if *state == 5 {}
            else if *state == 6 {}
            else if *state == 7 {}
            else if *state == 8 {}
            else if *state == 9 {}
            else if *state == 10 {}
            else if *state == 11 {}
            else if *state == 12 {}
            else if *state == 13 {}
            else if *state == 14 {}
            else if *state == 15 {}
            else if *state == 16 {}
            else if *state == 17 {}
            else if *state == 18 {}
            else if *state == 19 {}
            else if *state == 20 {}
            else if *state == 21 {}
            else if *state == 22 {}
            else if *state == 23 {}
            else if *state == 24 {}
            else if *state == 25 {}
            else if *state == 26 {}
            else if *state == 27 {}
            else if *state == 28 {}
            else if *state == 29 {}
            else if *state == 30 {}
            else if *state == 31 {}
            else if *state == 32 {}
            else if *state == 33 {}
            else if *state == 34 {}
            else if *state == 35 {}
            else if *state == 36 {}
            else if *state == 37 {}
            else if *state == 38 {}
            else if *state == 39 {}
            else if *state == 40 {}
            else if *state == 41 {}
            else if *state == 42 {}
            else if *state == 43 {}
            else if *state == 44 {}
            else if *state == 45 {}
            else if *state == 46 {}
            else if *state == 47 {}
            else if *state == 48 {}
            else if *state == 49 {}
            else if *state == 50 {}
            else if *state == 51 {}
            else if *state == 52 {}
            else if *state == 53 {}
            else if *state == 54 {}
            else if *state == 55 {}
            else if *state == 56 {}
            else if *state == 57 {}
            else if *state == 58 {}
            else if *state == 59 {}
            else if *state == 60 {}
            else if *state == 61 {}
            else if *state == 62 {}
            else if *state == 63 {}
            else if *state == 64 {}
        ],
    }
}

fn main() {}
