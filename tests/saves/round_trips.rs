use std::time::Duration;

use serde_json::Value;

use crate::formats::{self, Format};
use crate::game::{Calls, Save};
use crate::ms;

#[test]
fn the_stored_samples_open_whole_and_run_on() {
    let expected = Save::sample();
    assert!(expected.refused() > 0);
    for format in formats::ALL {
        for version in ["2", "3"] {
            let loaded: Save = format.load(&format.sample(version)).unwrap();
            assert_eq!((&loaded, loaded.refused()), (&expected, expected.refused()), "{format:?}");
            assert_eq!(loaded.run_to(300), expected.clone().run_to(300), "{format:?}");
        }
    }
}

/// If this fails, the format has changed, and needs a new version with samples of its own.
#[test]
fn saving_gives_the_newest_samples() {
    for format in formats::ALL {
        assert_eq!(format.save(&Save::sample()), format.sample("3"), "{format:?}");
    }
}

/// Does one random thing that a caller can do.
fn play(save: &mut Save, rng: &mut fastrand::Rng) {
    let clock = save.schedule.clock_mut();
    match rng.u8(..40) {
        0 => clock.pause(),
        1..=3 => clock.resume(),
        4 => clock.step_once(),
        5 => clock.set_scale(rng.choice([0.0, 0.3, 1.0, 1.7, 1e300]).unwrap()).unwrap(),
        6 => clock.set_rate(rng.u32(1..300)).unwrap(),
        7 => clock.set_smoothing(rng.bool()),
        8 => clock.set_max_steps(rng.u32(1..30)).unwrap(),
        9 => clock.set_steps(rng.u64(..) >> rng.u32(..64)),
        10 => *clock = phases::Clock::default(),
        11 => _ = save.update(Duration::from_secs(rng.u64(..) >> rng.u32(..64))),
        12..=16 => _ = save.schedule.tick(&mut save.game, &mut Calls(1000)),
        _ => _ = save.update(Duration::from_nanos(rng.u64(..90_000_000))),
    }
}

fn reachable_states(count: usize) -> impl Iterator<Item = Save> {
    let mut rng = fastrand::Rng::with_seed(15);
    let mut save = Save::new();
    (0..count).map(move |number| {
        let state = save.clone();
        if number % 100 == 99 {
            save = Save::new();
        }
        (0..3).for_each(|_| play(&mut save, &mut rng));
        state
    })
}

#[test]
fn reachable_states_come_back_exactly_and_go_on_alike_in_every_format() {
    for mut save in reachable_states(600) {
        let mut loaded = formats::ALL.map(|format| {
            let bytes = format.save(&save);
            let loaded: Save = format.load(&bytes).unwrap();
            assert_eq!(loaded, save, "{format:?}");
            assert_eq!(format.save(&loaded), bytes, "{format:?}");
            loaded
        });
        for one in loaded.iter_mut().chain([&mut save]) {
            one.update(ms(130));
        }
        assert!(loaded.iter().all(|one| *one == save));
    }
}

#[test]
fn every_number_survives_a_double() {
    fn check(value: &Value) {
        match value {
            Value::Number(number) => assert!(number.as_i64().unwrap().unsigned_abs() < 1 << 53),
            Value::Array(items) => items.iter().for_each(check),
            Value::Object(fields) => fields.values().for_each(check),
            _ => {}
        }
    }
    for save in reachable_states(2000) {
        check(&Format::Json.load(&Format::Json.save(&save)).unwrap());
    }
}

#[test]
fn an_interpolated_none_comes_back_in_every_format() {
    for format in formats::ALL {
        let nothing = phases::Interpolated::<Option<u8>>::new(None);
        assert_eq!(format.load(&format.save(&nothing)).ok(), Some(nothing), "{format:?}");
    }
}
