//! Which moments of two runs are compared: in pauses, after restarts, and when one run ends early.

use phases::{Time, schedule, system};
use phases_debug::{Comparison, Recorder, Recording, check};
use serde::Serialize;

use crate::ms;

#[derive(Default, Serialize)]
struct Game {
    level: u8,
    x: u64,
    blinks: u32,
    is_over: bool,
}

/// The level and the step in which `walk` goes too far.
type Bug = Option<(u8, u64)>;

#[system(order = Movement)]
fn walk(x: &mut u64, level: u8, #[host] bug: &Bug, time: Time) {
    *x += 1 + u64::from(*bug == Some((level, time.steps())));
}

#[system(order = Update)]
fn blink(blinks: &mut u32) {
    *blinks += 1;
}

schedule! {
    struct Loop { state: Game, host: Bug, rate: 50, observe: true, systems: [if !state.is_over { walk, blink }] }
}

/// Plays each level with a new schedule. A frame of 0 ms pauses the clock instead, for good.
fn play(recorder: &mut Recorder<Game>, levels: u8, frames: &[u64], mut bug: Bug) {
    for level in 0..levels {
        let (mut game, mut run) = (Game { level, ..Game::default() }, Loop::new());
        for &millis in frames {
            match millis {
                0 => run.clock_mut().pause(),
                _ => _ = run.update_with(&mut game, &mut bug, ms(millis), recorder),
            }
        }
    }
}

fn record(mut recorder: Recorder<Game>, levels: u8, frames: &[u64], bug: Bug) -> Recording {
    play(&mut recorder, levels, frames, bug);
    recorder.finish()
}

fn verdict(here: &Recording, there: &Recording) -> String {
    let verdicts = [here.compare(there), there.compare(here)].map(|comparison| match comparison {
        Comparison::Same { steps, .. } => format!("same in {steps}"),
        Comparison::Incomplete { steps, .. } => format!("incomplete after {steps}"),
        Comparison::Different(found) => format!("{} in {}", found.system(), found.steps()),
        other => format!("{other:?}"),
    });
    assert_eq!(verdicts[0], verdicts[1]);
    verdicts[0].clone()
}

#[test]
fn frames_that_were_forgotten_in_a_pause_are_no_difference() {
    let frames = [&[20; 10][..], &[0], &[20; 190]].concat();
    let all = record(Recorder::new(), 1, &frames, None);
    let last = || Recorder::new().keeping_last(ms(1000));
    assert_eq!(verdict(&all, &record(last(), 1, &frames, None)), "same in 0");
    assert_eq!(verdict(&all, &record(last(), 1, &frames, Some((0, 3)))), "the start in 10");
    assert_eq!(verdict(&all, &record(last(), 1, &frames[..150], None)), "incomplete after 0");
}

#[test]
fn every_play_is_compared_with_its_own() {
    let plain = record(Recorder::new(), 3, &[20; 10], None);
    assert_eq!(verdict(&plain, &plain), "same in 30");
    for frames in [&[20; 10][..], &[50; 4]] {
        for level in 0..3 {
            assert_eq!(
                verdict(&plain, &record(Recorder::new(), 3, frames, Some((level, 6)))),
                "walk in 6"
            );
        }
    }
    let last = record(Recorder::new().keeping_last(ms(300)), 3, &[20; 10], None);
    assert_eq!(verdict(&plain, &last), "same in 15");
    assert_eq!(
        verdict(&plain, &record(Recorder::new(), 2, &[20; 10], None)),
        "incomplete after 20"
    );
}

#[test]
fn a_short_rollback_to_the_first_step_is_no_restart() {
    let mut recorder = Recorder::new();
    play(&mut recorder, 1, &[20; 12], Some((0, 2)));
    play(&mut recorder, 1, &[20; 30], None);
    assert_eq!(
        verdict(&recorder.finish(), &record(Recorder::new(), 1, &[20; 30], None)),
        "same in 30"
    );
}

#[test]
fn less_than_was_asked_is_not_the_same() {
    let steps = |count: usize, bug| record(Recorder::new(), 1, &vec![60; count / 3], bug);
    assert_eq!(verdict(&steps(9, None), &steps(6, None)), "incomplete after 6");
    assert_eq!(verdict(&steps(9, None).until_step(5), &steps(6, None)), "same in 5");
    assert_eq!(verdict(&steps(9, None).until_step(7), &steps(6, None)), "incomplete after 6");
    assert_eq!(verdict(&steps(9, None).until_step(20), &steps(9, None)), "incomplete after 9");
    for (bug, expected) in [(4, "walk in 4"), (5, "same in 5")] {
        let [ours, theirs] = [None, Some((0, bug))].map(|bug| steps(9, bug).until_step(5));
        assert_eq!(verdict(&ours, &theirs), expected);
    }
}

/// The message of `deterministic`, if only its second run does as `odd_one` says.
fn check_with(odd_one: impl Fn(&mut Recorder<Game>)) -> String {
    let mut runs = 0;
    let outcome = check::deterministic(&Recorder::new(), ms(100), |recorder, _| {
        runs += 1;
        if runs == 2 { odd_one(recorder) } else { play(recorder, 2, &[20; 5], None) }
    });
    outcome.unwrap_err().to_string().replace("the game is not deterministic: ", "")
}

#[test]
fn a_check_compares_every_frame_and_the_lengths() {
    assert_eq!(
        check_with(|recorder| play(recorder, 2, &[20; 5], Some((0, 1)))),
        "step 1, Movement, walk: x is 2 here and 3 there"
    );
    assert_eq!(
        check_with(|recorder| play(recorder, 1, &[20; 5], None)),
        "the run has 10 frames here, and 5 there"
    );
    assert_eq!(check_with(|_| {}), "the run has 10 frames here, and 0 there");
    assert_eq!(
        check_with(|recorder| play(recorder, 2, &[20, 20, 20, 20, 21], None)),
        "frame 4 has steps 4..5 in 20ms here, and steps 4..5 in 21ms there"
    );
}

#[test]
fn a_run_in_which_no_system_runs_any_more_is_still_compared() {
    let record = |millis: u64, end: u64| {
        let (mut game, mut run, mut recorder) = (Game::default(), Loop::new(), Recorder::new());
        for _ in 0..400 / millis {
            game.is_over = game.x >= end;
            run.update_with(&mut game, &mut None, ms(millis), &mut recorder);
        }
        recorder.finish()
    };
    assert_eq!(verdict(&record(20, 10), &record(20, 99)), "the caller in 10");
    assert_eq!(verdict(&record(20, 10), &record(40, 99)), "the caller in 10");
    assert_eq!(verdict(&record(20, 10), &record(40, 10)), "same in 20");
}

#[test]
fn a_difference_that_changes_the_steps_of_its_own_frame_is_found() {
    #[system(order = Update)]
    fn watch(is_over: &mut bool, #[host] is_lost: &bool, #[clock] clock: &mut phases::Clock) {
        if *is_lost {
            *is_over = true;
            clock.pause();
        }
    }
    schedule! { struct Watched { state: Game, host: bool, rate: 50, observe: true, systems: [watch] } }
    let record = |lost_at: u64| {
        let (mut game, mut run, mut recorder) = (Game::default(), Watched::new(), Recorder::new());
        (0..5).for_each(|frame| {
            _ = run.update_with(&mut game, &mut (frame == lost_at), ms(20), &mut recorder)
        });
        recorder.finish()
    };
    assert_eq!(
        [0, 3].map(|frame| verdict(&record(9), &record(frame))),
        ["watch in 0", "watch in 3"]
    );
}
