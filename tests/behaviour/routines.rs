//! `Startup`, `Shutdown`, `enter { }` and `exit { }`: what waits for them, and how they go on after a
//! failure.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use phases::{schedule, system};

use crate::{Log, loggers};

#[derive(Default)]
struct Game {
    log: Log,
    scene: u8,
    next: Option<u8>,
    is_dark: bool,
    pause: u8,
    next_pause: Option<u8>,
}

impl Game {
    fn ran(&mut self) -> String {
        std::mem::take(&mut self.log).join(" ")
    }
}

loggers!(first, last, play, load(order = Startup), store(order = Shutdown));

#[system]
fn fail(log: &mut Log) -> Result<(), ()> {
    log.push("fail");
    Err(())
}

#[system]
fn crash(log: &mut Log) {
    log.push("crash");
    resume_unwind(Box::new(()));
}

#[system(order = Render)]
fn draw(#[target] frames: &mut u32) {
    *frames += 1;
}

/// Whether the call ended with neither an error nor a panic.
fn succeeds<T, E>(call: impl FnOnce() -> Result<T, E>) -> bool {
    catch_unwind(AssertUnwindSafe(call)).is_ok_and(|result| result.is_ok())
}

#[test]
fn nothing_is_drawn_played_or_shut_down_until_startup_has_finished() {
    schedule! {
        struct Loop {
            state: Game,
            target: u32,
            error: (),
            systems: [#[order(Startup)] fail, #[order(Startup)] crash, load, play, draw, store],
        }
    }
    let (mut run, mut game, mut frames) = (Loop::new(), Game::default(), 0);
    for expected in ["fail", "crash", "load play"] {
        run.render(&game, &mut frames).unwrap();
        run.shutdown(&mut game).unwrap();
        assert_eq!(succeeds(|| run.tick(&mut game)), expected == "load play");
        assert_eq!((&*game.ran(), frames), (expected, 0));
    }
    run.render(&game, &mut frames).unwrap();
    run.shutdown(&mut game).unwrap();
    assert_eq!((&*game.ran(), frames), ("store", 1));
}

#[test]
fn without_a_startup_system_there_is_nothing_to_wait_for() {
    schedule! { struct Loop { state: Game, target: u32, systems: [draw, store] } }
    let (mut run, mut game, mut frames) = (Loop::new(), Game::default(), 0);
    run.render(&game, &mut frames);
    run.shutdown(&mut game);
    assert_eq!((&*game.ran(), frames), ("store", 1));
}

#[test]
fn shutdown_goes_on_at_each_call_until_it_is_done() {
    schedule! {
        struct Loop {
            state: Game,
            error: (),
            systems: [#[order(Shutdown)] fail, #[order(Shutdown)] crash, store],
        }
    }
    let (mut run, mut game) = (Loop::new(), Game::default());
    let results = [(); 4].map(|()| succeeds(|| run.shutdown(&mut game)));
    assert_eq!((results, &*game.ran()), ([false, false, true, true], "fail crash store"));
}

#[test]
fn a_scene_neither_runs_nor_draws_until_its_enter_has_finished() {
    schedule! {
        struct Loop {
            state: Game,
            target: u32,
            error: (),
            systems: [
                #[next(state.next)]
                match state.scene {
                    0 => { enter { first, fail, crash, last }, play, draw },
                    _ => {},
                },
            ],
        }
    }
    let (mut run, mut game, mut frames) = (Loop::new(), Game::default(), 0);
    for expected in [("first fail", 0), ("crash", 0), ("last play", 1), ("play", 2)] {
        succeeds(|| run.tick(&mut game));
        run.render(&game, &mut frames).unwrap();
        assert_eq!((&*game.ran(), frames), expected);
    }
}

#[test]
fn a_loop_in_a_routine_goes_on_at_the_next_element() {
    #[system]
    fn open(file: u8, log: &mut Log) -> Result<(), ()> {
        log.push(["0", "1", "2"][usize::from(file)]);
        if file == 1 { Err(()) } else { Ok(()) }
    }
    schedule! {
        struct Loop {
            state: Game,
            error: (),
            systems: [for file in 0..3_u8 { #[order(Startup)] open, load }],
        }
    }
    let (mut run, mut game) = (Loop::new(), Game::default());
    assert!(run.tick(&mut game).is_err() && run.tick(&mut game).is_ok());
    assert_eq!(game.ran(), "0 load 1 load 2 load");
}

#[test]
fn what_a_scene_holds_ends_with_it() {
    schedule! {
        struct Loop {
            state: Game,
            systems: [
                #[next(state.next)]
                match state.scene {
                    1.. => {
                        enter state.is_dark { first },
                        #[next(state.next_pause)]
                        match state.pause { 0 => { play }, _ => {} },
                    },
                    0 => {},
                },
            ],
        }
    }
    let (mut run, mut game) = (Loop::new(), Game { scene: 1, is_dark: true, ..Game::default() });
    run.tick(&mut game);
    (game.next, game.next_pause) = (Some(2), Some(1));
    run.tick(&mut game);
    assert_eq!((&*game.ran(), game.pause), ("first play first play", 0));
}
