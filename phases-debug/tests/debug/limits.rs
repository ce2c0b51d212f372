use phases::{Time, schedule, system};
use phases_debug::{Recorder, check};

use crate::arena::{self, Game};
use crate::ms;

#[test]
fn it_keeps_the_last_seconds_whole() {
    let all = arena::play(Recorder::new(), Game::new(), 50, 30);
    let last = arena::play(Recorder::new().keeping_last(ms(100)), Game::new(), 50, 30);
    assert!(last.frames().map(|frame| frame.number()).eq(46..50));
    let first_run = all.frame(46).unwrap().runs().next().unwrap();
    assert_eq!(last.first_state(), first_run.state_before());
    assert!(last.changes_of("").eq(all.changes_of("").filter(|change| change.frame() >= 46)));
}

#[system]
fn churn(#[state] numbers: &mut [u64]) {
    numbers.iter_mut().for_each(|number| *number += 1);
}

#[system(order = Render)]
fn draw() {}

schedule! { struct Loop { state: Vec<u64>, observe: true, systems: [churn, draw] } }

#[test]
fn it_stays_within_its_memory_limit() {
    const LIMIT: usize = 200_000;
    for count in [0, 10, 1000] {
        let mut numbers = vec![0; count];
        let mut run = Loop::new();
        let mut recorder = Recorder::new().with_memory_limit(LIMIT);
        let allocated = allocation_counter::measure(|| {
            for _ in 0..5000 {
                run.frame_with(&mut numbers, ms(16), &mut recorder);
                assert!(recorder.memory() <= LIMIT);
            }
        });
        assert!(
            (LIMIT / 3..=LIMIT + 2000).contains(&(allocated.bytes_current as usize)),
            "{count}: {allocated:?}"
        );
        let recording = recorder.recording();
        let last = recording.frames().next_back().unwrap().runs().next_back().unwrap();
        assert_eq!(last.state_after().to_string(), format!("{numbers:?}"));

        (0..5000).for_each(|_| run.render_with(&numbers, &mut recorder));
        assert!(recorder.memory() <= LIMIT);
    }
}

fn first_step(recorder: Recorder<Vec<u64>>) -> u64 {
    recorder.finish().frames().next().unwrap().steps().start
}

#[test]
fn neither_a_stall_nor_a_rollback_counts_as_more_than_it_played() {
    let last_ten_seconds = || Recorder::new().keeping_last(ms(10_000));
    let (mut run, mut recorder) = (Loop::new(), last_ten_seconds());
    for millis in [16; 300].into_iter().chain([20_000]) {
        run.update_with(&mut Vec::new(), ms(millis), &mut recorder);
    }
    assert_eq!(first_step(recorder), 0);

    let (mut sure, mut recorder) = (Loop::new(), last_ten_seconds());
    for _ in 0..1200 {
        sure.tick_with(&mut Vec::new(), &mut recorder);
        let mut guess = sure.clone();
        (0..7).for_each(|_| _ = guess.tick_with(&mut Vec::new(), &mut recorder));
    }
    assert!((595..=607).contains(&first_step(recorder)));
}

#[test]
fn only_rendering_takes_no_more_memory() {
    let (mut run, mut recorder) = (Loop::new(), Recorder::new());
    run.update_with(&mut Vec::new(), ms(20), &mut recorder);
    let memory = [100, 10_000].map(|renders| {
        (0..renders).for_each(|_| run.render_with(&Vec::new(), &mut recorder));
        recorder.memory()
    });
    assert_eq!(memory[0], memory[1]);
}

#[test]
fn a_state_that_was_too_large_for_a_moment_leaves_no_trace() {
    let (mut run, mut recorder) = (Loop::new(), Recorder::new().with_memory_limit(1 << 20));
    for frame in 0..1000 {
        run.tick_with(&mut vec![0; if frame == 5 { 200_000 } else { 1 }], &mut recorder);
    }
    assert!(recorder.memory() <= 1 << 20);
    assert!(first_step(recorder) <= 7);
}

#[system(order = Movement)]
fn stir(#[state] numbers: &mut [u64], #[host] bug: &Option<u64>, time: Time) {
    numbers.fill(time.steps());
    numbers[7] += u64::from(*bug == Some(time.steps()));
}

schedule! {
    struct Steps { state: Vec<u64>, host: Option<u64>, max_steps: 600, observe: true, systems: [stir, draw] }
}

#[test]
fn one_frame_stays_within_the_limit_too() {
    const LIMIT: usize = 200_000;
    let record = |mut recorder: Recorder<Vec<u64>>| {
        let allocated = allocation_counter::measure(|| {
            Steps::new().update_with(&mut vec![0; 1000], &mut None, ms(10_000), &mut recorder);
        });
        (recorder.finish(), allocated.bytes_max as usize)
    };
    let (last, most) = record(Recorder::new().with_memory_limit(LIMIT));
    assert!(most < LIMIT + 50_000, "{most}");
    let steps = last.frame(0).unwrap().steps();
    assert!(steps.start > 500 && steps.end == 600);
    assert_eq!(last.first_difference(&record(Recorder::new()).0), None);
}

#[test]
fn the_checks_keep_to_the_limit_and_still_see_every_step() {
    const LIMIT: usize = 100_000;
    let recorder = Recorder::new().with_memory_limit(LIMIT);
    for bug in [None, Some(0), Some(33), Some(59)] {
        let mut plays = 0;
        let mut play = |recorder: &mut Recorder<Vec<u64>>, frames: check::Frames| {
            plays += 1;
            let (mut numbers, mut run) = (vec![0; 200], Steps::new());
            for elapsed in frames {
                run.frame_with(
                    &mut numbers,
                    &mut bug.filter(|_| plays % 2 == 0),
                    elapsed,
                    recorder,
                );
                assert!(recorder.memory() <= LIMIT / 2);
            }
        };
        let outcomes = [
            check::deterministic(&recorder, ms(1000), &mut play),
            check::frame_rate_independent(&recorder, ms(1000), &mut play),
        ];
        for outcome in outcomes {
            let found =
                outcome.err().map(|failure| (failure.steps(), failure.path().map(String::from)));
            assert_eq!(found, bug.map(|step| (Some(step), Some("[7]".into()))));
        }
        check::rendering_changes_nothing(&recorder, ms(1000), &mut play).unwrap();
        assert!(bug.is_some() || plays > 30, "it took only {plays} plays");
    }
    let failure =
        check::deterministic(&Recorder::new().with_memory_limit(1000), ms(100), |recorder, _| {
            Steps::new().tick_with(&mut vec![0; 200], &mut None, recorder);
        });
    assert!(failure.unwrap_err().to_string().contains("raise `with_memory_limit`"));
}
