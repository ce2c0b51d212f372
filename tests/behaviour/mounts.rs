//! `state = place` on a group or a system.

use phases::{group, schedule, system};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Part {
    speed: u32,
    gravity: u32,
    calls: u32,
    state: u32,
}

#[derive(Default)]
struct Engine {
    part: Part,
    is_on: bool,
}

#[derive(Default)]
struct Game {
    parts: [Part; 2],
    chosen: usize,
    engine: Engine,
    calls: u32,
    speeds: [u32; 2],
}

#[system]
pub fn fall(speed: &mut u32, gravity: u32, calls: &mut u32) {
    *speed += gravity;
    *calls += 1;
}

#[system(order = Input)]
pub fn prepare(#[state] part: &mut Part) {
    part.gravity = 3;
}

group! { physics: [fall, prepare] }
group! { engine: [if state.is_on { physics(state = part, calls = state.calls) }] }

#[test]
fn each_name_and_the_state_come_from_the_place_and_other_rebindings_win() {
    schedule! {
        struct Loop { state: Game, systems: [physics(state = parts[state.chosen], calls = calls)] }
    }
    let mut game = Game { chosen: 1, ..Game::default() };
    Loop::new().tick(&mut game);
    assert_eq!((game.parts[1], game.calls), (Part { speed: 3, gravity: 3, ..Part::default() }, 1));
}

#[test]
fn mounts_nest() {
    schedule! { struct Loop { state: Game, systems: [engine(state = engine, calls = calls)] } }
    let mut game = Game::default();
    for is_on in [false, true] {
        game.engine.is_on = is_on;
        Loop::new().tick(&mut game);
    }
    assert_eq!((game.engine.part.speed, game.calls), (3, 1));
}

#[test]
fn the_name_of_a_pattern_is_not_looked_up_in_the_state_and_so_stays() {
    schedule! {
        struct Loop { state: Game, systems: [for speed in state.speeds { fall(state = parts[0]) }] }
    }
    let mut game = Game::default();
    game.parts[0].gravity = 2;
    Loop::new().tick(&mut game);
    assert_eq!((game.speeds, game.parts[0].speed, game.parts[0].calls), ([2, 2], 0, 2));
}

#[test]
fn a_parameter_that_is_called_state_is_rebound_as_any_other() {
    #[system]
    fn advance(state: &mut u32, calls: &mut u32) {
        (*state, *calls) = (5, 1);
    }
    schedule! { struct Loop { state: Game, systems: [advance(state = engine.part.state)] } }
    let mut game = Game::default();
    Loop::new().tick(&mut game);
    assert_eq!((game.engine.part.state, game.calls), (5, 1));
}
