//! Long lists and deep groups need no `recursion_limit`.

use crate::cargo;

fn systems(count: usize) -> String {
    let system = |number| {
        format!(
            "#[phases::system] fn s{number}(#[state] n: &mut usize) {{ assert!(*n == {number}); *n += 1 }}\n"
        )
    };
    (0..count).map(system).collect()
}

fn names(numbers: std::ops::Range<usize>) -> String {
    numbers.map(|number| format!("s{number},")).collect()
}

fn program(items: &str, list: &str) -> String {
    format!(
        "{items} phases::schedule! {{ struct Loop {{ state: usize, systems: [{list}] }} }}
        fn main() {{ let mut n = 0; Loop::new().tick(&mut n); print!(\"{{n}}\"); }}"
    )
}

#[test]
fn ten_thousand_systems_compile_and_run_in_order() {
    assert_eq!(cargo("run", "long", &program(&systems(10_000), &names(0..10_000)), &[]).0, "10000");
}

#[test]
fn sixteen_levels_of_long_groups_compile_and_run_in_order() {
    let group = |level: usize| {
        let inner = if level < 15 { format!("g{}", level + 1) } else { String::new() };
        format!(
            "phases::group! {{ g{level}: [{} {inner}] }}",
            names(level * 30 + 30..level * 30 + 60)
        )
    };
    let items = systems(510) + &(0..16).map(group).collect::<String>();
    assert_eq!(cargo("run", "deep", &program(&items, &(names(0..30) + "g0")), &[]).0, "510");
}
