//! Blocks nest as deep as the manual says, and the code grows no faster than the schedule.

use crate::DEFAULT;
use crate::programs::expect_success;

const ITEMS: &str = "
    #![allow(unused)]
    use phases::*;
    #[derive(Default)]
    struct Node { count: u32, keys: Events<u8>, child: Option<Box<Node>>, children: Vec<Node>, fork: Option<Result<Box<Node>, Box<Node>>> }
    #[system] fn bump(count: &mut u32) { *count += 1 }
    #[system] fn listen(keys: EventReader<u8>) {}
    #[system] fn touch(#[state] root: &mut Node) {}";

/// Blocks `depth` deep. `level` gives one from the names of the outer and of its own node, and its inside.
fn nested(depth: usize, level: impl Fn(&str, &str, String) -> String) -> String {
    let name = |number: usize| if number == 0 { "state".into() } else { format!("node_{number}") };
    (0..depth).rfold(String::new(), |inner, number| level(&name(number), &name(number + 1), inner))
}

fn program(keys: &str, list: &str) -> String {
    format!(
        "{ITEMS} schedule! {{ struct Loop {{ state: Node, {keys} systems: [{list}] }} }} fn main() {{}}"
    )
}

#[test]
fn each_kind_of_block_compiles_at_a_depth_of_forty() {
    let depth = 40;
    let lists = [
        (
            "",
            nested(depth, |outer, own, inner| {
                let end = if outer == "state" { "state.count" } else { outer };
                format!("for {own} in {end}..{end} + 2 {{ bump(count = {own}), {inner} }}")
            }),
        ),
        (
            "",
            nested(depth, |outer, own, inner| {
                format!(
                    "if let Some(Ok({own}) | Err({own})) = {outer}.fork {{ listen(keys = {own}.keys), {inner} }}"
                )
            }),
        ),
        (
            "",
            nested(depth, |outer, own, inner| {
                let bump = format!("bump(count = {own}.count)");
                format!(
                    "#[fused] for {own} in {outer}.children {{ {bump}, #[order(Forces)] {bump}, {inner} }}"
                )
            }),
        ),
        (
            "observe: true,",
            nested(depth, |outer, own, inner| {
                format!(
                    "match {outer}.child {{ Some({own}) => {{ bump(count = {own}.count), {inner} }}, None => {{}} }}"
                )
            }),
        ),
    ];
    for (keys, list) in lists {
        assert_eq!(DEFAULT.check("nested", &program(keys, &list)).unwrap(), "", "{list}");
    }
}

#[test]
fn the_code_of_arms_with_readers_grows_in_proportion_to_the_arms() {
    let size = |arms: usize| {
        let arms: String = (0..arms).map(|number| format!("{number} => listen,")).collect();
        let source = program("", &format!("match state.count {{ {arms} _ => {{}} }}"));
        let mut rustc = DEFAULT.command("rustc", "many_arms", &source);
        let expansion =
            expect_success(rustc.env("RUSTC_BOOTSTRAP", "1").arg("-Zunpretty=expanded")).stdout;
        expansion.matches("Queue::skip").count()
    };
    assert_eq!([size(50), size(100), size(200)], [99, 199, 200]);
}
