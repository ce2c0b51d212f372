//! Two versions of a room's schedule. A real server would have one in each release; they are side by
//! side here to show that the second resumes the saves of the first.

use std::time::Duration;

use phases::{Clock, schedule};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::room::{self, Room};

schedule! {
    pub struct First {
        state: Room,
        outputs: [letters],
        phases: [Broadcast after PostPhysicsUpdate every 3 steps],
        systems: [
            room::admit,
            for player in state.players.values_mut() { room::obey, room::sail },
            room::free_seats,
            room::break_down,
            room::broadcast,
            room::say_goodbye,
        ],
    }
}

schedule! {
    /// It has a new reader before the old one, and a new period before the old one.
    pub struct Second {
        state: Room,
        outputs: [letters],
        phases: [
            Current after Movement every Duration::from_millis(500),
            Broadcast after PostPhysicsUpdate every 3 steps,
        ],
        systems: [
            #[order(Input)] room::count_commands,
            room::admit,
            for player in state.players.values_mut() {
                room::obey,
                room::sail,
                #[order(Current)] room::drift,
            },
            room::free_seats,
            room::break_down,
            room::broadcast,
            room::say_goodbye,
        ],
    }
}

/// What the server needs of either.
pub trait Rules: Clone + Default + Serialize + DeserializeOwned + Send + 'static {
    fn update(&mut self, room: &mut Room, elapsed: Duration);
    fn shutdown(&mut self, room: &mut Room);
    fn clock(&self) -> &Clock;
}

macro_rules! implement_rules {
    ($($version:ty),*) => {$(
        impl Rules for $version {
            fn update(&mut self, room: &mut Room, elapsed: Duration) {
                <$version>::update(self, room, elapsed);
            }

            fn shutdown(&mut self, room: &mut Room) {
                <$version>::shutdown(self, room);
            }

            fn clock(&self) -> &Clock {
                <$version>::clock(self)
            }
        }
    )*};
}

implement_rules!(First, Second);
