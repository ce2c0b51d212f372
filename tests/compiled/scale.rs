//! Long lists and deep groups need no `recursion_limit`.

use crate::DEFAULT;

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
    assert_eq!(DEFAULT.run("long", &program(&systems(10_000), &names(0..10_000))), "10000");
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
    assert_eq!(DEFAULT.run("deep", &program(&items, &(names(0..30) + "g0"))), "510");
}

/// With this many readers, a phase is cut into closures. An error must still end the update.
#[test]
fn two_hundred_callbacks_run_in_order_and_stop_at_an_error() {
    let callbacks: String = (0..200).map(|number| format!("take::<{number}>,")).collect();
    let source = format!(
        "#[derive(Default)] struct Game {{ hits: phases::Events<u32>, log: Vec<u32> }}
        #[phases::system]
        fn take<const N: u32>(#[each(hits)] hit: &u32, log: &mut Vec<u32>) -> Result<(), ()> {{
            log.push(N);
            if *hit == N {{ Err(()) }} else {{ Ok(()) }}
        }}
        phases::schedule! {{ struct Loop {{ state: Game, error: (), systems: [{callbacks}] }} }}
        fn main() {{
            let (mut game, mut run) = (Game::default(), Loop::new());
            game.hits.send(70);
            print!(\"{{}} \", run.tick(&mut game).unwrap_err().system());
            assert!(game.log.iter().copied().eq(0..=70));
            run.tick(&mut game).unwrap();
            assert!(game.log.iter().copied().eq(0..200));
            print!(\"{{}}\", game.hits.len());
        }}"
    );
    assert_eq!(DEFAULT.run("callbacks", &source), "take::<70> 0");
}
