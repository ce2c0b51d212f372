//! A path in a group means what it does in the group's module.

use phases::schedule;

use crate::Log;

mod types {
    pub enum Slot<T> {
        Empty,
        Full(T),
    }

    #[derive(PartialEq)]
    pub enum Key {
        A,
        Space,
    }

    pub struct Body {
        pub mass: u32,
    }

    impl Body {
        pub const HEAVY: u32 = 10;

        pub fn is_heavy(&self) -> bool {
            self.mass >= Self::HEAVY
        }
    }

    pub struct Pair<T> {
        pub left: T,
    }

    pub trait Named {
        const NAME: &'static str;
    }

    impl Named for Body {
        const NAME: &'static str = "body";
    }
}

mod rules {
    use std::time::Duration;

    use phases::{group, system};

    use super::types::{self, Body, Key, Named, Slot};
    use crate::Log;

    pub const LIMIT: u32 = 3;

    pub fn is_small(number: &u32) -> bool {
        *number < LIMIT
    }

    #[system]
    pub fn note<const NUMBER: u32>(log: &mut Log) {
        log.push(["0", "1", "2", "3", "4", "5", "6", "7"][NUMBER as usize]);
    }

    #[system]
    pub fn name<T: Named>(log: &mut Log) {
        log.push(T::NAME);
    }

    group! {
        pub all: [
            match slot { Slot::Full(LIMIT) => note::<0>, Slot::Full(_) | Slot::Empty => {} },
            if key == Key::A && !matches!(key, Key::Space) { note::<1> },
            for Body { mass } in bodies { if mass == Body::HEAVY { note::<2> } },
            if bodies.iter().any(Body::is_heavy) { note::<LIMIT> },
            match pair { types::Pair { left } => if is_small(left) { note::<4> } },
            if time.delta() > Duration::ZERO && std::f32::consts::PI > 3.0 { note::<5> },
            if counts.iter().all(self::is_small) && u32::MAX > counts[LIMIT as usize - 1] { note::<6> },
            if <Body as types::Named>::NAME.len() == Some(4).unwrap() { name::<Body> },
        ]
    }
}

/// Other things of the same names.
#[expect(dead_code, reason = "the group must not find them")]
mod game {
    const LIMIT: u32 = 0;
    struct Body;

    fn is_small(_: &u32) -> bool {
        false
    }

    pub struct Game {
        pub slot: super::types::Slot<u32>,
        pub key: super::types::Key,
        pub bodies: [super::types::Body; 1],
        pub pair: super::types::Pair<u32>,
        pub counts: [u32; 3],
        pub log: super::Log,
    }

    super::schedule! { pub struct Loop { state: Game, systems: [super::rules::all] } }
}

#[test]
fn private_imports_generic_types_constants_and_functions_all_arrive() {
    use types::{Body, Key, Pair, Slot};
    let mut game = game::Game {
        slot: Slot::Full(3),
        key: Key::A,
        bodies: [Body { mass: 10 }],
        pair: Pair { left: 1 },
        counts: [0; 3],
        log: Log::new(),
    };
    game::Loop::new().tick(&mut game);
    assert_eq!(game.log.join(" "), "0 1 2 3 4 5 6 body");
    (game.slot, game.key, game.log) = (Slot::Empty, Key::Space, Log::new());
    game::Loop::new().tick(&mut game);
    assert_eq!(game.log.join(" "), "2 3 4 5 6 body");
}
