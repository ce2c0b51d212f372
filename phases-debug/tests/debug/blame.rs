//! Of a loop's systems, only those are blamed that ran for the element and may write the field.

use phases::{schedule, system};
use phases_debug::Recorder;
use serde::Serialize;

#[derive(Clone, Copy, Serialize)]
enum Kind {
    Crab,
    Gull,
    #[expect(dead_code, reason = "its arm is never to run")]
    Eel,
}

#[derive(Serialize)]
struct Beast {
    kind: Kind,
    x: u32,
    #[serde(rename = "years")]
    age: u32,
}

#[derive(Serialize)]
struct Game {
    beasts: Vec<Beast>,
    total: u32,
}

#[system]
fn scuttle(beast: &mut Beast) {
    beast.x += 1;
}

#[system]
fn glide(beast: &mut Beast) {
    beast.x += 5;
}

#[system]
fn add(number: &mut u32) {
    *number += 1;
}

#[system]
fn count(total: &mut u32, _x: u32) {
    *total += 1;
}

/// Who changed what, in one step of a crab and a gull.
macro_rules! blamed {
    ($($entries:tt)*) => {{
        schedule! { struct Loop { state: Game, observe: true, systems: [$($entries)*] } }
        let beasts = [Kind::Crab, Kind::Gull].map(|kind| Beast { kind, x: 0, age: 0 }).into();
        let mut recorder = Recorder::new();
        Loop::new().tick_with(&mut Game { beasts, total: 0 }, &mut recorder);
        let recording = recorder.finish();
        let changes = recording.changes_of("").map(|one| format!("{}: {}", one.system(), one.path()));
        (Vec::from_iter(changes), recording.frame(0).unwrap().runs().len())
    }};
}

#[test]
fn a_match_that_no_system_changes_is_observed_system_by_system() {
    let (changes, runs) = blamed! {
        for Beast { kind, x, age } in state.beasts {
            match kind { Kind::Crab => { add(number = x), count }, _ => { add(number = age) } },
        }
    };
    assert_eq!(changes, ["add: beasts[0].x", "count: total", "add: beasts[1].years"]);
    assert_eq!(runs, 3);
}

#[test]
fn within_one_run_each_element_has_its_own_systems() {
    let expected = (vec!["scuttle: beasts[0].x".into(), "glide: beasts[1].x".into()], 1);
    let of_place = blamed! {
        for beast in state.beasts {
            match beast.kind { Kind::Crab => { scuttle }, Kind::Gull => { glide }, Kind::Eel => { glide } },
        }
    };
    let of_iterator = blamed! {
        for (_, beast) in state.beasts.iter_mut().enumerate() {
            if let Kind::Crab = beast.kind { scuttle } else { glide },
        }
    };
    assert_eq!([of_place, of_iterator], [expected.clone(), expected]);
}

#[test]
fn if_the_element_is_not_known_all_are_named_that_ran() {
    let (changes, _) = blamed! {
        for beast in state.beasts.iter_mut().rev() {
            match beast.kind { Kind::Crab => { scuttle }, Kind::Gull => { glide }, Kind::Eel => { count(x = beast.x) } },
        }
    };
    assert_eq!(changes, ["scuttle + glide: beasts[0].x", "scuttle + glide: beasts[1].x"]);
}

#[test]
fn a_system_is_cleared_by_its_places_unless_serde_names_them_otherwise() {
    let (changes, runs) = blamed! {
        for beast in state.beasts { if state.total < 1 { scuttle, count(x = beast.x), add(number = beast.age) } }
    };
    assert_eq!(
        changes,
        ["scuttle + add: beasts[0].x", "scuttle + add: beasts[0].years", "count + add: total"]
    );
    assert_eq!(runs, 1);
}
