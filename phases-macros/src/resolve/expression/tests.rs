use super::*;
use crate::ir::Blocks;
use crate::model::{Nodes, Options};
use crate::resolve::{Position, Rebinder};

fn reads(source: &str) -> String {
    let options = Options::default();
    let nodes = Nodes::default();
    let rebinder = Rebinder::new(&options, &nodes);
    let scope = Scope::at(&Position::default(), &Blocks::default(), &rebinder);
    let expression = resolve(&source.parse().unwrap(), Usage::Operand, &scope);
    expression.places().map(ToString::to_string).collect::<Vec<_>>().join(" ")
}

#[test]
fn a_read_ends_at_the_first_index_or_method() {
    assert_eq!(reads("state.a.b.len() > f(&state.c[state.d.0.1])"), "a.b c d.0.1");
    assert_eq!(reads("other.state.e && state::F && state.is::<X>()"), "#[state]");
    assert_eq!(reads("(*state).a && (state.b).c"), "a b.c");
    assert_eq!(reads("(0..state.g).contains(&Point { state, x: state.x })"), "g #[state] x");
}

#[test]
fn host_and_target_are_the_users_own_words_in_a_schedule_without_them() {
    assert_eq!(reads("host.d && *target && state.a"), "a");
}

#[test]
fn a_variable_of_the_expression_hides_ours_only_in_its_scope() {
    for hiding in [
        "state.a.any(|state| state.no)",
        "state.a.any(|&(_, state): &(u8, S)| state.no)",
        "({ let state = &state.a; state.no })",
        "(if let Some(state) = state.a { state.no } else { false })",
        "(match state.a { Some(state) if state.no => state.no, _ => false })",
        "({ for state in state.a { state.no; } while let state = 1 { state.no; } true })",
        "matches!(state.a, Some(state) if state.no,)",
        "({ fn f(state: S) -> bool { state.no } f(state.a) })",
    ] {
        assert_eq!(reads(&format!("{hiding} && state.b")), "a b", "{hiding}");
    }
    assert_eq!(reads("if let Some(state) = x { state.no } else { state.b }"), "b");
}

#[test]
fn the_arguments_of_macros_are_searched() {
    assert_eq!(reads("dbg!(state.a) && vec![state.b; state.c].is_empty()"), "a b c");
    assert_eq!(reads("any!(x in state.a.b => x.state > 0..state.b.len() where y::state)"), "a.b b");
}
