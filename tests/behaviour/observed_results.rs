//! An observed update plays the same game as a plain one, for any type of state.

use std::cell::Cell;
use std::fmt::{Debug, Write};

use phases::{EventReader, Events, Observer, SystemRun, schedule, system};

#[derive(Clone, Debug, Default)]
struct Game {
    is_over: bool,
    healths: Vec<u32>,
    boss: Option<u32>,
    counters: Vec<Cell<u32>>,
    blasts: Events<u32>,
    log: Vec<u32>,
}

/// The number of systems in each run.
#[derive(Default)]
struct RunSizes(Vec<usize>);

impl Observer<Game> for RunSizes {
    fn after(&mut self, run: SystemRun, _: &Game) {
        self.0.push(run.systems().count());
    }
}

/// Returns the log of one tick, which must be the same with an observer, and the sizes of its runs.
macro_rules! observed {
    ($($entry:tt)*) => {{
        schedule! { struct Loop { state: Game, observe: true, systems: [$($entry)*] } }
        let mut plain = Game { healths: vec![1, 5], boss: Some(1), counters: vec![Cell::new(0); 2], ..Game::default() };
        plain.blasts.send(1);
        let (mut watched, mut sizes) = (plain.clone(), RunSizes::default());
        Loop::new().tick(&mut plain);
        Loop::new().tick_with(&mut watched, &mut sizes);
        assert_eq!(format!("{watched:?}"), format!("{plain:?}"));
        (plain.log, sizes.0)
    }};
}

#[system]
fn hurt(health: &mut u32) {
    *health -= 1;
}

#[system]
fn note(health: u32, log: &mut Vec<u32>) {
    log.push(health);
}

#[test]
fn loops_over_places_and_zips_are_seen_system_by_system() {
    assert_eq!(observed! { for health in state.healths { hurt, note } }, (vec![0, 4], vec![1, 1]));
    assert_eq!(
        observed! { if !state.is_over { #[fused] for (health, _) in state.healths.iter_mut().zip(&state.counters) { hurt, #[order(Forces)] note } } },
        (vec![0, 4], vec![1, 1])
    );
}

#[test]
fn a_loop_is_one_run_if_it_can_end_its_arm() {
    let (log, sizes) = observed! {
        match state.is_over {
            false => for health in state.healths { hurt, note, judge: |health: u32, is_over: &mut bool| *is_over = health == 0 },
            true => {},
        }
    };
    assert_eq!((log, sizes), (vec![0], vec![3]));
}

#[test]
fn a_loop_is_one_run_if_it_changes_copies_or_its_iterator_is_unknown() {
    assert_eq!(
        observed! { for &health in state.healths.iter() { hurt, note } },
        (vec![0, 4], vec![2])
    );
    assert_eq!(observed! { for health in 1..3 { hurt, note } }, (vec![0, 1], vec![2]));
    assert_eq!(
        observed! { #[fused] for health in state.healths.iter_mut().fuse() { hurt, #[order(Forces)] note } },
        (vec![0, 4], vec![2])
    );
}

#[test]
fn a_loop_is_one_run_if_its_filter_sees_a_change() {
    assert_eq!(
        observed! { for health in state.healths.iter_mut().filter(|health| **health > 0) { hurt, note } },
        (vec![0, 4], vec![2])
    );
}

#[test]
fn a_loop_is_one_run_if_a_condition_sees_events_freed() {
    #[system]
    fn blast(health: &mut u32, blasts: EventReader<u32>) {
        *health += blasts.sum::<u32>();
    }
    assert_eq!(
        observed! { for health in state.healths { if !state.blasts.is_empty() { blast, note } } },
        (vec![2, 6], vec![2])
    );
}

#[test]
fn a_loop_is_one_run_if_a_system_may_see_a_cell_of_another_element() {
    let (log, sizes) = observed! {
        for counter in state.counters {
            count: |counter: &Cell<u32>| counter.set(1),
            sum: |counters: &[Cell<u32>], log: &mut Vec<u32>| log.push(counters.iter().map(Cell::get).sum()),
        }
    };
    assert_eq!((log, sizes), (vec![1, 2], vec![2]));
}

#[test]
fn a_change_through_a_name_does_not_end_its_arm() {
    assert_eq!(
        observed! { match state.boss { Some(health @ 1..) => { hurt, note }, _ => {} } },
        (vec![0], vec![1, 1])
    );
}

#[test]
fn the_state_may_borrow_or_be_anonymous() {
    #[system]
    fn greet(#[state] out: &mut (impl Write + ?Sized)) {
        out.write_str("hi ").unwrap();
    }
    struct Borrowing<'a, 'b>(&'a mut Vec<&'b str>, &'b str);
    schedule! { struct Anonymous { state: impl Write + Debug, observe: true, systems: [greet] } }
    schedule! { struct Dynamic { state: dyn Write, observe: true, systems: [greet] } }
    schedule! { struct Elided { state: Vec<&str>, observe: true, systems: [clear: |#[state] words: &mut Vec<&str>| words.truncate(1)] } }
    schedule! { struct Two { state: Borrowing<'_, '_>, observe: true, systems: [push: |#[state] game: &mut Borrowing<'_, '_>| game.0.push(game.1)] } }
    fn play(game: &mut Borrowing<'_, '_>) {
        Two::new().frame_with(game, 0.1, &mut ());
    }

    let mut text = String::new();
    Anonymous::new().frame_with(&mut text, 0.1, &mut ());
    Dynamic::new().frame_with(&mut &mut text, 0.1, &mut ());
    let mut words = vec![&text[..2], "lost"];
    Elided::new().tick_with(&mut words, &mut ());
    play(&mut Borrowing(&mut words, &text));
    assert_eq!(words, ["hi", "hi hi "]);
}
