//! What rustc and rustdoc say of correct programs. `tests/fixtures/strict` has the denied lints.

use crate::programs::{expect_success, scratch};
use crate::{DEFAULT, read};

/// The first line of each warning, without the line that counts them.
fn warnings(messages: &str) -> impl Iterator<Item = &str> {
    messages.lines().filter(|line| line.starts_with("warning") && !line.ends_with(" emitted"))
}

#[test]
fn only_a_system_that_no_schedule_lists_is_dead_code() {
    let source = "
        #[phases::system] fn listed() {}
        #[phases::system] fn grouped() {}
        #[phases::system] fn forgotten() {}
        phases::group! { all: [grouped] }
        phases::schedule! { struct Loop { state: (), systems: [listed, all] } }
        fn main() { Loop::new().tick(&mut ()); }";
    let messages = DEFAULT.check("dead_code", source).unwrap();
    assert_eq!(
        Vec::from_iter(warnings(&messages)),
        ["warning: function `forgotten` is never used"]
    );
}

#[test]
fn the_table_is_the_documentation_of_the_type_and_stays_text() {
    let source =
        read("tests/expand/composed.rs").replace("state.mode == 0", r#""<b>[x]\n```".is_empty()"#);
    let mut rustdoc = DEFAULT.command("rustdoc", "documented", &source);
    assert_eq!(expect_success(rustdoc.arg("--document-private-items")).stderr, "");
    let page = std::fs::read_to_string(scratch("doc/documented/struct.GameLoop.html")).unwrap();
    let description =
        &page[page.find("top-doc").unwrap()..page.find("id=\"implementations\"").unwrap()];
    assert!(
        description.contains("physics::all::relax") && description.contains("&lt;b&gt;[x]\\n```"),
        "{description}"
    );
}

#[rustversion::attr(before(1.95), ignore = "Rust 1.88 refuses this, as the manual says")]
#[test]
fn a_name_that_hides_a_glob_imported_one_can_be_listed_from_outside_its_module() {
    let source = "
        #[phases::system] fn update() { print!(\"outer \") }
        mod enemy { use super::*; #[phases::system] pub fn update() { print!(\"{}\", NAME) } }
        const NAME: &str = \"inner\";
        phases::schedule! { struct Loop { state: (), systems: [update, enemy::update] } }
        fn main() { Loop::new().tick(&mut ()); }";
    assert_eq!(DEFAULT.run("hidden_glob", source), "outer inner");
}

/// The text of each warning about something deprecated, after the item's name.
fn deprecations(name: &str, source: &str) -> Vec<String> {
    let source = format!("#![allow(dead_code)] use phases::*; {source} fn main() {{}}");
    let messages = DEFAULT.check(name, &source).unwrap();
    warnings(&messages).map(|line| line.split_once("`: ").expect(&messages).1.to_owned()).collect()
}

#[test]
fn lint_attributes_cover_what_they_stand_on_and_nothing_else() {
    let source = r#"
        #[deprecated = "system"] #[system] fn old() {}
        #[system] fn new(_a: &mut u8) {}
        #[system] fn read(_keys: EventReader<u8>) {}
        struct Game { #[deprecated = "field"] on: bool, #[deprecated = "field"] a: u8, b: u8, #[deprecated] keys: Events<u8> }
        group! { plain: [old] }
        group! { #[allow(deprecated)] on_group: [old] }
        group! { on_member: [#[allow(deprecated)] old] }

        schedule! { #[allow(deprecated)] struct A { state: Game, systems: [old, if state.on { plain }] } }
        schedule! { #[expect(deprecated)] struct B { state: Game, systems: [old] } }
        schedule! { #[cfg_attr(all(), allow(deprecated))] struct C { state: Game, systems: [old] } }
        schedule! { #[forbid(unused_variables)] struct D { state: Game, systems: [#[allow(deprecated)] old] } }
        schedule! { struct E { state: Game, systems: [#[expect(deprecated)] plain, if true { on_group } else { on_member }] } }
        schedule! { struct F { state: Game, systems: [#[allow(deprecated)] if state.on { old } else if !state.on { read }] } }
        schedule! { struct G { state: Game, join: rayon::join, systems: [parallel { #[allow(deprecated)] new, new(a = b) }] } }

        schedule! { struct Warns { state: Game, systems: [#[allow(deprecated)] new, old, if state.on { new(a = b) }] } }
    "#;
    assert_eq!(deprecations("lint_attributes", source), ["system", "field"]);
}

#[test]
fn explicit_order_accepts_a_condition_that_a_constraint_or_its_own_block_orders() {
    let source = "
        struct Game { dead: bool, coins: u32 }
        #[system] fn die(_dead: &mut bool) {}
        #[system] fn earn(_coins: &mut u32) {}
        macro_rules! with { ($($entry:tt)*) => {
            const _: () = { schedule! { struct Loop { state: Game, explicit_order: true, systems: [$($entry)*] } } };
        } }
        with!(die, #[after(die)] if !state.dead { earn });
        with!(if !state.dead { earn }, #[after(earn)] die);
        with!(if !state.dead { earn, die });
        with!(if state.coins > 0 { die } else { if !state.dead { earn } });";
    assert_eq!(deprecations("explicit_conditions", source), [""; 0]);
}

#[test]
fn a_crate_can_forbid_unknown_cfgs_and_deny_all_warnings() {
    let source = r#"
        #![forbid(unexpected_cfgs, unused_mut, unused_parens, unused_assignments, irrefutable_let_patterns)]
        #![deny(warnings)]
        struct Game { rows: Vec<Vec<u8>>, pair: (u8, Option<Box<u8>>), limit: u8 }
        #[phases::system(order = Render)] fn show(_cell: u8) {}
        #[phases::system] fn reset(#[state] game: &mut Game) { game.pair.0 = 0 }
        phases::schedule! { struct Loop { state: Game, error: (), observe: true, systems: [
            for row in state.rows { for cell in row { show } },
            match state.pair { (cell, _) => { show, reset, bump: |cell: &mut u8| *cell += 1 } },
            if let Some(boxed) = state.pair.1 { match **boxed { 0 => {}, cell => show } },
            match state { Game { pair, .. } => peek: |pair: &(u8, Option<Box<u8>>)| _ = pair },
            match 0..state.pair.0 { std::ops::Range { start, .. } => {
                show(cell = limit), grow: |start: &mut u8| *start += 1, exit state.limit > 0 { reset }, #[order(Update)] show(cell = start),
            } },
            for row in state.rows.iter_mut() { clear: |row: &mut Vec<u8>| row.clear() },
            fail: |rows: &Vec<Vec<u8>>| -> Result<(), ()> { rows.first().map(drop).ok_or(()) },
        ] } }
        fn main() { _ = Loop::new().frame(&mut Game { rows: vec![], pair: (0, None), limit: 0 }, 0.1); }"#;
    let mut rustc = DEFAULT.command("rustc", "no_warnings", source);
    assert_eq!(expect_success(rustc.args(["--emit=metadata", "--check-cfg=cfg()"])).stderr, "");
}
