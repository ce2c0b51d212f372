//! What rustc and rustdoc say of correct programs. `tests/fixtures/strict` has the denied lints.

use crate::{cargo, package, read};

#[test]
fn only_a_system_that_no_schedule_lists_is_dead_code() {
    let source = "
        #[phases::system] fn listed() {}
        #[phases::system] fn grouped() {}
        #[phases::system] fn forgotten() {}
        phases::group! { all: [grouped] }
        phases::schedule! { struct Loop { state: (), systems: [listed, all] } }
        fn main() { Loop::new().tick(&mut ()); }";
    let (_, messages) = cargo("check", "dead_code", source, &[]);
    let warnings: Vec<&str> = messages.lines().filter(|line| line.starts_with("warning")).collect();
    assert_eq!(warnings, ["warning: function `forgotten` is never used"]);
}

#[test]
fn the_table_is_the_documentation_of_the_type_and_stays_text() {
    let source =
        read("tests/expand/composed.rs").replace("state.mode == 0", r#""<b>[x]\n```".is_empty()"#);
    let (_, messages) = cargo("doc", "documented", &source, &["--no-deps"]);
    assert_eq!(messages, "");
    let page =
        std::fs::read_to_string(package().join("target/doc/documented/struct.GameLoop.html"))
            .unwrap();
    let description =
        &page[page.find("top-doc").unwrap()..page.find("id=\"implementations\"").unwrap()];
    assert!(
        description.contains("physics::all::relax") && description.contains("&lt;b&gt;[x]\\n```"),
        "{description}"
    );
}

#[test]
fn a_name_that_hides_a_glob_imported_one_can_be_listed_from_outside_its_module() {
    let source = "
        #[phases::system] fn update() { print!(\"outer \") }
        mod enemy { use super::*; #[phases::system] pub fn update() { print!(\"{}\", NAME) } }
        const NAME: &str = \"inner\";
        phases::schedule! { struct Loop { state: (), systems: [update, enemy::update] } }
        fn main() { Loop::new().tick(&mut ()); }";
    assert_eq!(cargo("run", "hidden_glob", source, &[]), ("outer inner".into(), String::new()));
}
