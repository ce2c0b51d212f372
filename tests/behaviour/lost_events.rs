//! Programs in which an event could get lost: replaced queues, nested schedules and full queues.

use phases::{EventReader, EventWriter, Events, FixedEvents, schedule, system};

use crate::ms;

#[derive(Default)]
struct Game {
    level: Level,
    restarts: bool,
    is_listening: bool,
    heard: Vec<u32>,
}

#[derive(Default)]
struct Level {
    sounds: Events<u32>,
}

#[system(order = Input)]
fn restart(#[state] game: &mut Game) {
    if game.restarts {
        *game = Game { is_listening: game.is_listening, ..Game::default() };
    }
}

#[system(order = Update)]
fn ring(#[from(level.sounds)] sounds: EventWriter<u32>) {
    sounds.send(7);
}

#[system(order = Movement)]
fn hear(#[from(level.sounds)] sounds: EventReader<u32>, heard: &mut Vec<u32>) {
    heard.extend(sounds);
}

/// Checks a frame that replaces the queue, with a step and without one.
macro_rules! check_replacement {
    ($($replacing:tt)*) => {{
        schedule! {
            struct Loop {
                state: Game,
                outputs: [level.sounds],
                systems: [$($replacing)*, ring, hear],
            }
        }
        let restarting = || Game { restarts: true, ..Game::default() };
        let mut game = restarting();
        Loop::new().tick(&mut game);
        assert!(game.heard == [7] && game.level.sounds.drain().eq([7]));

        let mut run = Loop::new();
        let mut game = restarting();
        run.update(&mut game, ms(0));
        assert_eq!(game.level.sounds.drain().count(), 0, "the reader still waits");
        game.restarts = false;
        run.tick(&mut game);
        assert!(game.heard == [7, 7] && game.level.sounds.drain().eq([7, 7]));
    }};
}

#[test]
fn an_output_stays_one_when_a_system_replaces_the_state_or_the_queue() {
    #[system(order = Input)]
    fn reload(level: &mut Level, restarts: bool) {
        if restarts {
            *level = Level::default();
        }
    }
    #[system(order = Input)]
    fn silence(sounds: &mut Events<u32>, restarts: bool) {
        if restarts {
            sounds.clear();
        }
    }
    check_replacement!(restart);
    check_replacement!(reload);
    check_replacement!(silence(sounds = level.sounds));
    check_replacement!(match state.level {
        Level { sounds } => {
            silence
        }
    });
}

#[test]
fn a_reader_that_is_off_does_not_free_a_replaced_output() {
    schedule! {
        struct Loop {
            state: Game,
            outputs: [level.sounds],
            systems: [restart, ring, if state.is_listening { hear }],
        }
    }
    let mut game = Game { restarts: true, ..Game::default() };
    Loop::new().tick(&mut game);
    assert!(game.heard.is_empty() && game.level.sounds.drain().eq([7]));
}

#[test]
fn a_system_that_replaces_an_output_and_fails_loses_nothing() {
    #[system(order = Input)]
    fn load(level: &mut Level, restarts: &mut bool) -> Result<(), ()> {
        if !std::mem::take(restarts) {
            return Ok(());
        }
        *level = Level::default();
        level.sounds.send(1);
        Err(())
    }
    schedule! {
        struct Loop { state: Game, error: (), outputs: [level.sounds], systems: [load, hear] }
    }
    let mut run = Loop::new();
    let mut game = Game { restarts: true, ..Game::default() };
    assert!(run.tick(&mut game).is_err());
    assert_eq!(game.level.sounds.drain().count(), 0);
    run.tick(&mut game).unwrap();
    assert!(game.heard == [1] && game.level.sounds.drain().eq([1]));
}

#[test]
fn a_queue_that_is_replaced_in_a_loop_gives_no_event_twice() {
    #[system(order = Movement)]
    fn answer(level: &mut Level, restarts: &mut bool) {
        if std::mem::take(restarts) {
            *level = Level::default();
            level.sounds.send(2);
        }
    }
    schedule! { struct Loop { state: Game, systems: [for _ in 0..2 { hear, answer }] } }
    let mut run = Loop::new();
    let mut game = Game { restarts: true, ..Game::default() };
    game.level.sounds.send(1);
    run.update(&mut game, ms(34));
    assert_eq!(game.heard, [1, 2, 2], "each of the two elements hears the new one once");
}

#[test]
fn a_queue_can_move_to_a_place_with_other_readers() {
    #[derive(Default)]
    struct Two {
        near: Events<u32>,
        far: Events<u32>,
        heard: Vec<u32>,
    }
    #[system]
    fn read(near: EventReader<u32>, heard: &mut Vec<u32>) {
        heard.extend(near);
    }
    schedule! { struct Loop { state: Two, systems: [read, #[again] read, read(near = far)] } }
    let mut run = Loop::new();
    let mut two = Two::default();
    run.tick(&mut two);
    two.near.send(1);
    two.far.send(2);
    std::mem::swap(&mut two.near, &mut two.far);
    run.tick(&mut two);
    assert_eq!(two.heard, [2, 2, 1]);
}

#[test]
fn a_callback_and_a_reader_of_one_system_both_see_every_event() {
    #[derive(Default)]
    struct Game {
        hits: Events<u32>,
        seen: [Vec<u32>; 2],
    }
    #[system]
    fn both(#[each(hits)] hit: u32, hits: EventReader<u32>, seen: &mut [Vec<u32>; 2]) {
        seen[0].push(hit);
        seen[1].extend(hits);
    }
    schedule! { struct Loop { state: Game, systems: [both] } }
    let mut run = Loop::new();
    let mut game = Game::default();
    for first in [0, 3, 6] {
        game.hits.extend(first..first + 3);
        run.tick(&mut game);
        assert!(game.hits.is_empty());
    }
    assert_eq!(game.seen, [Vec::from_iter(0..9), Vec::from_iter(0..9)]);
}

/// It follows the advice of `tests/ui/events/never_read.stderr`.
#[test]
fn a_nested_schedule_reads_all_that_the_outer_one_sends() {
    #[derive(Default)]
    struct Outer {
        game: Game,
        inner: Inner,
    }
    #[system]
    fn run_inner(game: &mut Game, inner: &mut Inner) {
        inner.update(game, ms(10));
    }
    schedule! { struct Inner { state: Game, rate: 10, systems: [hear] } }
    schedule! {
        struct Loop {
            state: Outer,
            outputs: [game.level.sounds],
            systems: [ring(level = game.level), run_inner],
        }
    }
    let mut run = Loop::new();
    let mut outer = Outer::default();
    (0..100).for_each(|_| _ = run.tick(&mut outer));
    assert_eq!((outer.game.heard.len(), outer.game.level.sounds.len()), (100, 0));
}

#[test]
#[should_panic(expected = "reads too")]
fn two_schedules_of_one_name_cannot_share_a_queue() {
    let mut game = Game::default();
    macro_rules! tick_a_new_schedule {
        () => {{
            schedule! { struct Loop { state: Game, systems: [hear] } }
            Loop::new().tick(&mut game);
        }};
    }
    tick_a_new_schedule!();
    tick_a_new_schedule!();
}

#[test]
fn a_full_queue_counts_what_it_refused() {
    #[system]
    fn send_three(#[from(0)] keys: EventWriter<u8>) {
        (0..3).for_each(|key| _ = keys.send(key));
    }
    schedule! { struct Loop { state: (FixedEvents<u8, 2>,), outputs: [0], systems: [send_three] } }
    let mut state = (FixedEvents::new(),);
    Loop::new().tick(&mut state);
    assert_eq!((state.0.len(), state.0.refused()), (2, 1));
    assert_eq!(state.0.send(9), Some(9));
    state.0.clear();
    assert_eq!(state.0.refused(), 2);
}
