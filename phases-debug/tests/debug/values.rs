//! When two values count as the same, and how they are written.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use phases_debug::{Comparison, Recorder};
use serde::Serialize;

use crate::{Idle, recording_of};

fn changes<S: Serialize>(before: S, after: S) -> Vec<String> {
    recording_of([before, after]).changes_of("").map(|change| change.summary()).collect()
}

#[test]
fn floats_compare_by_their_bits() {
    assert!(changes([f32::NAN], [f32::NAN]).is_empty());
    assert_eq!(changes([0.0_f64], [-0.0]), ["[0] 0.0 -> -0.0"]);
    assert_eq!(changes([f32::NAN], [f32::from_bits(0x7fc0_0001)]), ["[0] NaN -> NaN(0x7fc00001)"]);
    assert_eq!(changes([0.1_f32], [0.1_f32.next_up()]), ["[0] 0.1 -> 0.10000001"]);
}

#[test]
fn maps_and_hash_sets_compare_regardless_of_order() {
    let map = || {
        HashMap::<u32, HashSet<String>>::from_iter(
            (0..50).map(|key| (key, (0..key).map(|n| n.to_string()).collect())),
        )
    };
    assert!(changes(map(), map()).is_empty());
    let mut other = map();
    other.get_mut(&7).unwrap().remove("3");
    other.insert(99, HashSet::new());
    assert_eq!(changes(map(), other), ["[7][\"3\"] \"3\" -> missing", "[99] missing -> []"]);

    /// A map of another crate, in the order given.
    struct Pairs([(char, u8); 2]);
    impl Serialize for Pairs {
        fn serialize<S: serde::Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
            to.collect_map(self.0)
        }
    }
    assert!(changes(Pairs([('a', 1), ('b', 2)]), Pairs([('b', 2), ('a', 1)])).is_empty());
    assert_eq!(
        changes(vec![HashSet::from([1]), HashSet::from([2])], vec![[2].into(), [1].into()]).len(),
        4
    );
}

#[test]
fn variants_and_options_are_told_apart() {
    #[derive(Serialize)]
    enum Scene {
        Title,
        Level { score: u128 },
        Over(u8, char),
    }
    assert_eq!(
        changes(Scene::Title, Scene::Over(1, 'x')),
        ["the state \"Title\" -> {Over: [1, \"x\"]}"]
    );
    assert_eq!(
        changes([Scene::Level { score: 1 }], [Scene::Level { score: 2 }]),
        ["[0].Level.score 1 -> 2"]
    );
    assert_eq!(changes(Scene::Level { score: 1 }, Scene::Over(1, 'x')).len(), 1);
    assert_eq!(changes([None], [Some(None::<u8>)]), ["[0] None -> {Some: None}"]);
    let nested = [None, Some(None), Some(Some(None)), Some(Some(Some(())))];
    assert_eq!(recording_of(nested).changes_of("").count(), 3);
}

#[test]
fn the_widest_integers_are_numbers() {
    let state = recording_of([(u128::MAX, i128::MIN, "5")]).first_state();
    assert_eq!(
        state.to_string(),
        format!("{:?}", (u128::MAX, i128::MIN, "5")).replace('(', "[").replace(')', "]")
    );
    let numbers = ["0", "1", "2"].map(|path| state.get(path).unwrap().as_f64());
    assert_eq!(numbers, [Some(u128::MAX as f64), Some(i128::MIN as f64), None]);
}

#[test]
fn a_set_changes_by_its_keys() {
    let expected = ["[0] 0 -> missing", "[5000] missing -> 5000"];
    let (before, after) = (0..1000, (1..1000).chain([5000]));
    assert_eq!(
        changes(HashSet::<u32>::from_iter(before.clone()), after.clone().collect()),
        expected
    );
    assert_eq!(changes(BTreeSet::from_iter(before), after.collect()), expected);
}

#[test]
fn a_long_list_changes_by_what_was_removed_and_added() {
    let all = Vec::from_iter((0..30_000).map(|id| (id, 9)));
    let mut fewer = all.clone();
    fewer.retain(|&(id, _)| id != 10 && id != 29_990);
    let removals = ["[10] [10, 9] -> missing", "[29990] [29990, 9] -> missing"];
    assert_eq!(changes(&all, &fewer), removals);
    assert_eq!(recording_of([&all, &fewer]).changes_of("[*][0]").count(), 2);

    let shifted = [&all[1..], &[(7, 7)]].concat();
    assert_eq!(changes(&all, &shifted), ["[0] [0, 9] -> missing", "[29999] missing -> [7, 7]"]);

    // Every item has changed too, and still keeps its id.
    fewer.iter_mut().for_each(|(_, health)| *health -= 1);
    let found = changes(&all, &fewer);
    assert!(found.iter().filter(|change| !change.ends_with("[1] 9 -> 8")).eq(removals));
}

#[test]
fn a_list_can_be_marked_as_unordered() {
    let [ours, theirs] = [[('a', 1), ('b', 2), ('c', 3)], [('c', 3), ('a', 1), ('b', 2)]]
        .map(|pairs| recording_of([BTreeMap::from([("scores", pairs)])]));
    let difference = ours.first_difference(&theirs).unwrap().to_string();
    assert!(difference.ends_with("\"scores\" has the same items in another order, so if it is a set or a map, mark it as unordered"), "{difference}");
    assert!(matches!(ours.clone().unordered("scores").compare(&theirs), Comparison::Same { .. }));

    let other = recording_of([BTreeMap::from([("scores", [('b', 5), ('c', 3), ('a', 1)])])]);
    let difference = ours.first_difference(&other.unordered("scores")).unwrap();
    assert_eq!(difference.to_string(), "step 0, the start: scores[0][1] is 2 here and 5 there");
}

#[test]
fn a_hash_set_that_serde_has_buffered_has_no_order() {
    #[derive(Serialize)]
    enum Mode {
        Playing { seen: HashSet<u32> },
    }
    #[derive(Serialize)]
    struct Game {
        #[serde(flatten)]
        mode: Mode,
    }
    let record =
        |end: u32| recording_of([Game { mode: Mode::Playing { seen: (0..end).collect() } }]);
    assert_eq!(record(50).first_difference(&record(50)), None);
    assert_eq!(
        record(50).first_difference(&record(51)).unwrap().there().unwrap().as_f64(),
        Some(50.0)
    );
}

#[test]
fn every_path_that_is_printed_can_be_asked_for() {
    fn check<K: Serialize + Ord + Clone>(keys: &[K]) {
        let filled = |value: u8| BTreeMap::from_iter(keys.iter().map(|key| (key.clone(), [value])));
        let recording = recording_of([filled(0), filled(1)]);
        assert_eq!(recording.changes_of("").count(), keys.len());
        for change in recording.changes_of("") {
            assert!(!change.to_string().contains(char::is_control));
            assert!(recording.changes_of(change.path()).eq([change.clone()]), "{change}");
        }
    }
    check(&[
        "plain",
        "two words",
        "a.b",
        "[0]",
        "3",
        "*",
        "",
        " ",
        "\"",
        "\\",
        "\u{1b}[2J\n",
        "größe",
        "]",
    ]);
    check(&[(1, -2), (1, 2)]);
    check(&[Some(true), None]);
    check(&[("a]", '"'), ("", '.')]);
}

#[test]
fn a_state_that_cannot_be_serialized_is_reported() {
    let poisoned = std::sync::Mutex::new(1);
    let _ = std::panic::catch_unwind(|| {
        let _held = poisoned.lock();
        std::panic::resume_unwind(Box::new(()))
    });
    let recording = recording_of([vec![std::sync::Mutex::new(0)], vec![poisoned]]);
    assert!(recording.error().unwrap().contains("poison"));
    assert!(
        recording.changes_of("").next().unwrap().to_string().contains("could not be serialized")
    );
    assert!(matches!(recording.compare(&recording), Comparison::Different(_)));
}

#[test]
fn a_view_stands_in_for_a_state_that_is_not_serialize() {
    struct Secret(u8);
    let views = [
        Recorder::with_view(|secret: &Secret| BTreeMap::from([("number", secret.0)])),
        Recorder::with_fields(|secret: &Secret, fields| fields.add("number", &secret.0)),
    ];
    for mut recorder in views {
        (1..3).for_each(|number| _ = Idle::new().tick_with(&mut Secret(number), &mut recorder));
        assert_eq!(
            recorder.finish().changes_of("number").next().unwrap().summary(),
            "number 1 -> 2"
        );
    }
}
