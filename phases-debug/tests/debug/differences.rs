use phases_debug::{Comparison, Recorder, Recording};

use crate::arena::{self, Game, Loop};
use crate::{ms, recording_of};

const WIND: &str = "step 4, Movement, approach: enemies[1].x is 6.5 here and 6.75 there";

fn difference(here: &Recording, there: &Recording) -> String {
    here.first_difference(there).map(|difference| difference.to_string()).unwrap_or_default()
}

#[test]
fn the_first_difference_names_the_system_and_the_field() {
    assert!(matches!(arena::usual().compare(&arena::usual()), Comparison::Same { steps: 10, .. }));
    let found = arena::usual().first_difference(&arena::windy()).unwrap();
    assert_eq!(
        (found.to_string(), found.system(), found.path(), found.steps()),
        (WIND.into(), "approach", "enemies[1].x", 4)
    );
}

#[test]
fn runs_with_other_frames_are_compared_by_their_steps() {
    let fast = |wind: f32| arena::play(Recorder::new(), Game { wind, ..Game::new() }, 40, 30);
    let usual = arena::usual();
    assert_eq!([difference(&usual, &fast(0.0)), difference(&usual, &fast(0.25))], ["", WIND]);
}

#[test]
fn a_difference_that_the_caller_made_or_that_was_there_at_first_says_so() {
    assert_eq!(
        difference(&recording_of([[1], [2], [3]]), &recording_of([[1], [5], [3]])),
        "step 1, the caller: [0] is 2 here and 5 there"
    );
    let mut game = Game::new();
    game.enemies[0].x = 2.0;
    assert_eq!(
        difference(&arena::usual(), &arena::play(Recorder::new(), game, 5, 200)),
        "step 0, the start: enemies[0].x is 1.0 here and 2.0 there"
    );
}

/// Ticks ten steps. Each is first guessed with another wind, up to three steps ahead.
fn with_rollbacks(true_wind: f32) -> Recording {
    let mut recorder = Recorder::new();
    let mut sure = (Loop::new(), Game { wind: true_wind, ..Game::new() });
    for step in 0..10 {
        sure.0.tick_with(&mut sure.1, &mut recorder);
        let mut guess = sure.clone();
        guess.1.wind = 7.0;
        (0..=step % 3).for_each(|_| _ = guess.0.tick_with(&mut guess.1, &mut recorder));
    }
    recorder.finish()
}

#[test]
fn where_a_rollback_ran_a_step_several_times_the_last_run_counts() {
    let mut recorder = Recorder::new();
    let mut game = Game::new();
    let mut run = Loop::new();
    (0..20).for_each(|_| _ = run.tick_with(&mut game, &mut recorder));
    let straight = recorder.finish();

    assert!(matches!(
        straight.compare(&with_rollbacks(0.0).until_step(10)),
        Comparison::Same { steps: 10, .. }
    ));
    assert!(
        difference(&straight, &with_rollbacks(0.0)).starts_with("step 10, Movement, approach"),
        "a guess"
    );
    assert_eq!(difference(&straight, &with_rollbacks(0.25)), WIND);
    assert_eq!(difference(&arena::usual(), &with_rollbacks(0.25)), WIND);
}

#[test]
fn only_what_both_have_kept_is_compared() {
    let last = |millis: u64| {
        arena::play(
            Recorder::new().keeping_last(ms(millis)),
            Game { wind: 0.25, ..Game::new() },
            5,
            200,
        )
    };
    assert_eq!(difference(&arena::usual(), &last(800)), WIND);
    assert!(difference(&arena::usual(), &last(400)).starts_with("step 6, the start: enemies[1].x"));
    assert_eq!(arena::usual().until_step(4).compare(&last(400)), Comparison::NothingInCommon);
    assert_eq!(
        arena::usual().compare(&Recorder::<u8>::new().finish()),
        Comparison::NothingInCommon
    );
}
