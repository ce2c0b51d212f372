//! Saves that a person or a tool has been through.

use serde_json::{Value, json};

use crate::formats::Format;
use crate::game::Save;

pub fn sample() -> Value {
    Format::Json.load(&Format::Json.sample("3")).unwrap()
}

/// The path of every value in it.
pub fn pointers(value: &Value) -> Vec<String> {
    let children: Vec<(String, &Value)> = match value {
        Value::Array(items) => (0..).map(|at: usize| at.to_string()).zip(items).collect(),
        Value::Object(fields) => fields.iter().map(|(key, item)| (key.clone(), item)).collect(),
        _ => Vec::new(),
    };
    let below = |(key, child): (String, &Value)| {
        pointers(child).into_iter().map(move |rest| format!("/{key}{rest}"))
    };
    children.into_iter().flat_map(below).chain([String::new()]).collect()
}

fn assert_is_the_sample(loaded: Save) {
    assert_eq!(loaded.run_to(200), Save::sample().run_to(200));
}

fn error_of(save: &Value) -> String {
    Format::Json.load::<Save>(&Format::Json.save(save)).unwrap_err().to_string()
}

#[test]
fn keys_may_come_in_any_order() {
    fn shuffled(value: &Value, rng: &mut fastrand::Rng) -> String {
        match value {
            Value::Array(items) => {
                let items: Vec<String> = items.iter().map(|item| shuffled(item, rng)).collect();
                format!("[{}]", items.join(" , "))
            }
            Value::Object(fields) => {
                let field = |(key, item)| format!("\n{key:?} : {}", shuffled(item, rng));
                let mut fields: Vec<String> = fields.iter().map(field).collect();
                rng.shuffle(&mut fields);
                format!("{{{}}}", fields.join(","))
            }
            other => other.to_string(),
        }
    }
    let mut rng = fastrand::Rng::with_seed(3);
    for _ in 0..50 {
        assert_is_the_sample(serde_json::from_str(&shuffled(&sample(), &mut rng)).unwrap());
    }
}

#[test]
fn a_save_may_pass_through_other_formats() {
    let formats = [Format::Json, Format::Toml, Format::Bson, Format::MessagePack, Format::Cbor];
    for first in formats {
        let value: Value = first.load(&first.sample("3")).unwrap();
        // MessagePack's sample has lists for structs, which only it and JSON take.
        let fits = |second: &Format| {
            value.is_object() || matches!(second, Format::Json | Format::MessagePack)
        };
        for second in formats.into_iter().filter(fits) {
            assert_is_the_sample(second.load(&second.save(&value)).unwrap());
        }
    }
}

#[test]
fn named_parts_may_come_in_any_order() {
    let mut save = sample();
    for list in ["/schedule/edges", "/schedule/periods", "/game/hits/readers"] {
        let items = save.pointer_mut(list).unwrap().as_array_mut().unwrap();
        assert!(items.len() > 1);
        items.reverse();
    }
    assert_is_the_sample(serde_json::from_value(save).unwrap());
}

/// The objects that this library wrote, and not the game.
fn is_ours(pointer: &str) -> bool {
    !["", "/game"].contains(&pointer)
}

#[test]
fn a_missing_misspelt_or_mistyped_field_is_named() {
    let sample = sample();
    let mut checked = 0;
    for pointer in pointers(&sample).iter().filter(|pointer| is_ours(pointer)) {
        let Value::Object(fields) = sample.pointer(pointer).unwrap() else { continue };
        // In a list's item, the error names the list.
        let list = pointer.rsplit('/').nth(1).filter(|_| pointer.ends_with(char::is_numeric));
        for key in fields.keys() {
            let edited = |edit: &dyn Fn(&mut serde_json::Map<String, Value>)| {
                let mut save = sample.clone();
                edit(save.pointer_mut(pointer).unwrap().as_object_mut().unwrap());
                error_of(&save)
            };
            let missing = edited(&|fields| drop(fields.remove(key)));
            assert!(missing.contains(&format!("missing field `{key}`")), "{missing}");
            let misspelt = edited(&|fields| drop(fields.insert(format!("{key}x"), json!(1))));
            assert!(misspelt.contains(&format!("unknown field `{key}x`")), "{misspelt}");
            let mistyped = edited(&|fields| fields[key] = json!(0.5));
            assert!(mistyped.contains(&format!("in `{}`", list.unwrap_or(key))), "{mistyped}");
            checked += 1;
        }
    }
    assert!(checked > 80, "{checked}");
}

#[test]
fn an_impossible_value_is_named() {
    for (pointer, value, expected) in [
        ("/schedule/clock/rate", json!(0), "in `clock`: in `rate`: a rate must be"),
        ("/schedule/clock/leftover/0", json!(1_u64 << 33), "`leftover` is impossible"),
        ("/schedule/clock/frame_time/1", json!(1_000_000_000), "in `frame_time`: "),
        ("/schedule/clock/real_time/0", json!(1_u64 << 50), "in `real_time`: "),
        (
            "/game/hits/readers/0/position",
            json!(99),
            "in `readers`: a reader of the saved queue is past",
        ),
        ("/game/hits/readers/0/name", json!("0"), "has lost its name"),
        ("/game/hits/readers/0/name", json!("mix"), "in `readers`: invalid value"),
        ("/game/echoes/events", json!([1, 2, 3, 4, 5]), "in `events`: there is room for at most 4"),
        ("/game/reload/finished", json!(true), "`passed` does not fit"),
        ("/game/orders/max_len", json!([[0, 1], [0, 2]]), "in `max_len`"),
    ] {
        let mut save = sample();
        *save.pointer_mut(pointer).unwrap() = value;
        let error = error_of(&save);
        assert!(error.contains(expected), "{pointer}: {error}");
    }
}

#[test]
fn a_field_that_comes_twice_is_named() {
    let text = sample().to_string().replace("\"paused\":", "\"paused\":true,\"paused\":");
    let error = serde_json::from_str::<Save>(&text).unwrap_err().to_string();
    assert!(error.contains("duplicate field `paused`"), "{error}");
}

#[test]
fn a_later_release_is_refused_for_its_version() {
    let mut save = sample();
    save["schedule"]["version"] = json!(4);
    save["schedule"]["a_new_field"] = json!([1, 2]);
    assert!(error_of(&save).contains("format version 4"));
}

#[test]
fn a_flattened_schedule_leaves_its_siblings_their_fields() {
    #[derive(Debug, PartialEq, serde::Serialize, serde::Deserialize)]
    struct Kitchen {
        timers: Vec<u64>,
        scenes: u8,
    }
    #[derive(Debug, PartialEq, serde::Serialize, serde::Deserialize)]
    struct Flat {
        #[serde(flatten)]
        schedule: crate::game::Loop,
        #[serde(flatten)]
        kitchen: Kitchen,
    }
    let kitchen = Kitchen { timers: vec![3], scenes: 2 };
    let flat = Flat { schedule: Save::sample().schedule, kitchen };
    let json = serde_json::to_string(&flat).unwrap();
    assert_eq!(serde_json::from_str::<Flat>(&json).unwrap(), flat);
}
