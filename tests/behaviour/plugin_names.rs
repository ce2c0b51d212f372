//! A plugin's `before` and `after` do not mean the game's systems by accident. `tests/ui/foreign`
//! has the cases in which the game must state the order.

use fixture_plugin::neighbours;
use phases::{group, schedule};

use crate::{Logged, loggers};

loggers!(first);

macro_rules! ran {
    ($($entry:tt)*) => {{
        schedule! { struct Loop { state: Logged, systems: [$($entry)*] } }
        let mut game = Logged::default();
        Loop::new().tick(&mut game);
        game.log.join(", ")
    }};
}

#[test]
fn a_member_that_was_left_out_is_not_replaced_by_a_system_of_the_same_name() {
    let order = ran! { #[except(first)] neighbours::all, first };
    assert_eq!(order, "their second, first");
}

#[test]
fn a_member_that_is_listed_again_is_still_meant() {
    let order = ran! { #[except(first)] neighbours::all, first, neighbours::first };
    assert_eq!(order, "their first, their second, first");
}

#[test]
fn a_plugin_means_its_own_system_however_they_are_listed() {
    let order = ran! { neighbours::second, first, neighbours::first };
    assert_eq!(order, "their first, their second, first");
}

group! { mixed: [neighbours::second, first] }

#[test]
fn a_group_of_the_games_does_not_capture_a_plugins_name() {
    assert_eq!(ran! { mixed, neighbours::first }, "their first, their second, first");
}

#[test]
fn an_optional_name_never_means_a_system_of_the_games() {
    let order = ran! { #[before(first)] neighbours::perhaps_second, first };
    assert_eq!(order, "their perhaps_second, first");
    assert_eq!(ran! { first, neighbours::perhaps_second }, "first, their perhaps_second");
}

mod renamed {
    use fixture_plugin::in_the_root as first;

    use super::{Logged, neighbours, schedule};

    #[test]
    fn a_name_that_the_game_gave_to_an_import_is_the_games() {
        let order = ran! { neighbours::second, first, neighbours::first };
        assert_eq!(order, "their first, their second, in_the_root");
    }
}

#[test]
fn the_game_can_confirm_that_its_system_is_meant() {
    assert_eq!(ran! { #[after(first)] neighbours::second, first }, "first, their second");
}

#[test]
fn the_game_can_deny_that_its_system_is_meant() {
    assert_eq!(ran! { #[before(first)] neighbours::second, first }, "their second, first");
}

#[test]
fn a_name_that_does_not_decide_the_order_needs_no_word_from_the_game() {
    assert_eq!(ran! { first, neighbours::second }, "first, their second");
}
