//! An expression uses the name of a pattern as it would use a field of the state.

use std::collections::{BTreeMap, HashMap};

use phases::{Time, schedule, system};

#[derive(Default)]
struct Game {
    ids: Vec<usize>,
    sizes: Vec<u32>,
    by_id: HashMap<usize, u32>,
    by_word: BTreeMap<String, u32>,
    text: String,
    total: u32,
}

#[system]
fn count(total: &mut u32) {
    *total += 1;
}

#[system]
fn add(size: u32, total: &mut u32) {
    *total += size;
}

macro_rules! total {
    ($($entry:tt)*) => {{
        schedule! { struct Loop { state: Game, systems: [$($entry)*] } }
        let mut game = Game {
            ids: vec![0, 1, 2],
            sizes: vec![1, 10, 100],
            by_id: [(0, 1), (1, 10), (2, 100)].into(),
            by_word: [("a".into(), 1), ("bat".into(), 10)].into(),
            text: "a bat a".into(),
            ..Game::default()
        };
        Loop::new().tick(&mut game);
        game.total
    }};
}

#[test]
fn operators_need_no_star_at_any_depth() {
    assert_eq!(
        total! { for id in state.ids { if (if id > 1 { id } else { 0 }) == 2 { count } } },
        1
    );
    assert_eq!(
        total! { for id in state.ids { if match id { 0 => false, _ => id < 2 } { count } } },
        1
    );
    assert_eq!(total! { for id in state.ids { if { let next = id + 1; next > 1 } { count } } }, 2);
    assert_eq!(
        total! { for id in state.ids { for size in state.sizes { if (id, size) == (1, 10) { count } } } },
        1
    );
    assert_eq!(
        total! { for id in state.ids { if matches!(state.total, total if id > 0 && total < 9) { count } } },
        2
    );
}

#[test]
fn a_closure_compares_a_name_with_its_parameter_however_that_is_taken() {
    assert_eq!(
        total! { for id in state.ids { if state.ids.iter().any(|other| other > id) { count } } },
        2
    );
    assert_eq!(
        total! { for id in state.ids { if state.ids.iter().any(|&other| other > id) { count } } },
        2
    );
    assert_eq!(
        total! { for id in state.ids { if state.ids.iter().any(|other| *other > *id) { count } } },
        2
    );
    assert_eq!(total! { for id in state.ids { if id == &1 { count } } }, 1);
}

#[test]
fn a_str_or_a_slice_stays_a_reference() {
    assert_eq!(total! { for word in state.text.split(' ') { if word == "a" { count } } }, 2);
    assert_eq!(
        total! { for word in state.text.split(' ') { match word { "bat" => count, _ => {} } } },
        1
    );
    assert_eq!(total! { for pair in state.ids.windows(2) { if pair == [1, 2] { count } } }, 1);
}

#[test]
fn a_name_is_an_index_of_a_list_and_a_key_of_a_map() {
    assert_eq!(
        total! { for id in state.ids { if state.sizes[id] > 1 && state.by_id[id] > 10 { count } } },
        1
    );
    assert_eq!(total! { for id in 0..2 { add(size = by_id[id]), add(size = sizes[id]) } }, 22);
    assert_eq!(total! { for id in state.ids { add(size = by_id[&id]) } }, 111);
    assert_eq!(total! { for word in state.text.split(' ') { add(size = by_word[word]) } }, 12);
}

#[test]
fn a_factor_may_be_a_name_in_a_branch() {
    #[system(order = Movement)]
    fn walk(distance: &mut f32, time: Time) {
        *distance += time.delta_secs();
    }
    schedule! {
        struct Loop {
            state: Vec<(f32, f32)>,
            rate: 1,
            systems: [for (speed, distance) in state.iter_mut() { #[scale(if speed < 1.0 { speed } else { 1.0 })] walk }],
        }
    }
    let mut walkers = vec![(0.5, 0.0), (3.0, 0.0)];
    Loop::new().tick(&mut walkers);
    assert_eq!(walkers, [(0.5, 0.5), (3.0, 1.0)]);
}

#[test]
fn a_fragment_of_a_macro_keeps_its_grouping() {
    macro_rules! totals {
        ($either:expr, $sum:expr) => {
            [
                total! { if !$either { count } },
                total! { for _ in 0..$sum * 2 { count } },
                total! { add(size = sizes[4 - $sum]) },
                total! { twice: |total: &mut u32| *total = $sum * 2 },
            ]
        };
    }
    assert_eq!(totals!(state.ids.is_empty() || state.total == 0, 1 + 2), [0, 6, 10, 6]);
}

#[test]
fn a_matched_expression_keeps_its_grouping_in_a_phase_with_one_arm() {
    let mut game = (true, false, 0_u32);
    schedule! {
        struct Loop {
            state: (bool, bool, u32),
            systems: [
                match state.0 && state.1 { false => #[order(Animation)] count(total = 2), true => count(total = 2) },
                match 0..state.2 { std::ops::Range { end, .. } => { add(size = end, total = 2), #[order(Forces)] add(size = end, total = 2) } },
            ],
        }
    }
    Loop::new().tick(&mut game);
    assert_eq!(game.2, 2);
}
