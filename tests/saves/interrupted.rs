//! A game that is saved at an awkward moment: after single steps, in a pause, and in the middle of an
//! `enter { }`. The samples `version-3-interrupted` are of it, so it must not change.

use phases::{EventReader, Events, Interpolated, Time, schedule, system};
use serde::{Deserialize, Serialize};

use crate::{formats, ms};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Game {
    keys: Events<u32>,
    x: Interpolated<u32>,
    scene: u8,
    #[serde(skip)]
    next: Option<u8>,
    log: Vec<u32>,
}

#[system(order = Think)]
fn think(keys: EventReader<u32>, x: &mut Interpolated<u32>, log: &mut Vec<u32>, time: Time) {
    log.extend(keys);
    x.set(x.current().wrapping_add(1), time);
}

#[system]
fn open(file: u32, log: &mut Vec<u32>) -> Result<(), ()> {
    log.push(file);
    if file == 101 { Err(()) } else { Ok(()) }
}

schedule! {
    struct Loop {
        state: Game,
        error: (),
        rate: 10,
        phases: [Think after Movement every 3 steps],
        outputs: [keys],
        systems: [
            think,
            #[next(state.next)]
            match state.scene { 0 => {}, _ => { enter { for file in 100..103_u32 { open } } } },
        ],
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Interrupted {
    schedule: Loop,
    game: Game,
}

impl Interrupted {
    fn sample() -> Self {
        let mut save = Self { schedule: Loop::new(), game: Game::default() };
        save.update(200);
        save.schedule.clock_mut().pause();
        save.schedule.clock_mut().step_once();
        save.update(10);
        for key in 1..=4 {
            let clock = save.schedule.clock_mut();
            if key % 2 == 0 {
                clock.pause()
            } else {
                clock.resume()
            }
            save.game.keys.send(key);
            save.update(10);
        }
        save.schedule.clock_mut().resume();
        save.game.next = Some(1);
        assert_eq!(save.update(10), None);
        save.schedule.clock_mut().skip_lag();
        save
    }

    /// The number of steps, unless a system fails.
    pub fn update(&mut self, millis: u64) -> Option<u32> {
        self.schedule.update(&mut self.game, ms(millis)).ok().map(|report| report.steps)
    }

    pub fn clock(&self) -> &phases::Clock {
        self.schedule.clock()
    }
}

#[test]
fn the_samples_go_on_where_they_were() {
    for format in formats::ALL {
        let stored = format.sample("3-interrupted");
        assert_eq!(format.save(&Interrupted::sample()), stored, "{format:?}");
        let mut loaded: Interrupted = format.load(&stored).unwrap();
        assert_eq!(loaded, Interrupted::sample(), "{format:?}");
        assert_eq!([loaded.update(300), loaded.update(200)], [Some(1), Some(2)]);
        assert_eq!(loaded.game.log, [100, 101, 102, 1, 3]);
        assert!(loaded.game.keys.drain().eq([2, 1, 3, 4]));
    }
}
