use std::time::Duration;

use phases::{Clock, ClockError, RealTime, Runner, Time, schedule, system};

use crate::ms;

#[derive(Default)]
struct Game {
    steps: Vec<Time>,
    frames: Vec<(Time, RealTime)>,
    /// Called with the clock in each step, with the number of steps before it.
    script: Option<fn(&mut Clock, u64)>,
}

#[system(order = Movement)]
fn step(
    steps: &mut Vec<Time>,
    time: Time,
    #[clock] clock: &mut Clock,
    script: Option<fn(&mut Clock, u64)>,
) {
    steps.push(time);
    if let Some(script) = script {
        script(clock, time.steps());
    }
}

#[system(order = PostUpdate)]
fn frame(frames: &mut Vec<(Time, RealTime)>, time: Time, real: RealTime) {
    frames.push((time, real));
}

#[system(order = Render)]
fn draw(#[target] drawn: &mut Vec<Duration>, time: Time) {
    drawn.push(time.delta());
}

schedule! { struct Loop { state: Game, target: Vec<Duration>, systems: [step, frame, draw] } }

fn start() -> (Loop, Game) {
    Default::default()
}

fn scripted(script: fn(&mut Clock, u64)) -> (Loop, Game) {
    (Loop::new(), Game { script: Some(script), ..Game::default() })
}

#[test]
fn the_step_count_does_not_depend_on_the_frames() {
    schedule! { struct Bare { state: (), systems: [] } }
    let steps = |total: Duration, length: &mut dyn FnMut() -> Duration| {
        let (mut bare, mut left) = (Bare::new(), total);
        while !left.is_zero() {
            let frame = length().min(left);
            bare.update(&mut (), frame);
            left -= frame;
        }
        (bare.clock().steps(), bare.clock().alpha().get())
    };
    let mut rng = fastrand::Rng::with_seed(3);
    let mut random = || Duration::from_nanos(rng.u64(..200_000_000));
    assert_eq!(steps(ms(5000), &mut || ms(1)), (300, 0.0));
    assert_eq!(steps(ms(5000), &mut || ms(7)), (300, 0.0));
    assert_eq!(steps(ms(5000), &mut random), (300, 0.0));
    assert_eq!(steps(ms(3_600_000), &mut random), (216_000, 0.0));
}

#[test]
fn a_two_minute_frame_is_cut_and_never_owed() {
    let (mut run, mut game) = start();
    let report = run.update(&mut game, ms(120_000));
    assert_eq!((report.steps, report.dropped), (15, ms(119_750)));
    assert_eq!((game.frames[0].0.delta(), game.frames[0].1.delta()), (ms(250), ms(120_000)));
    assert_eq!(run.update(&mut game, ms(17)).steps, 1);
}

#[test]
fn the_guard_grows_with_the_scale_up_to_100_and_keeps_the_fraction() {
    let (mut run, mut game) = start();
    run.update(&mut game, ms(25));
    run.clock_mut().set_scale(2000.0).unwrap();
    for _ in 0..10 {
        let report = run.update(&mut game, ms(16));
        assert_eq!((report.steps, report.dropped), (1500, ms(7000)));
        assert_eq!(run.clock().alpha().get(), 0.5);
    }
}

#[test]
fn paused_or_at_scale_zero_only_the_steps_stop() {
    let stops: [fn(&mut Clock); 2] = [Clock::pause, |clock| clock.set_scale(0.0).unwrap()];
    for stop in stops {
        let ((mut run, mut game), mut drawn) = (start(), Vec::new());
        stop(run.clock_mut());
        assert_eq!(run.frame(&mut game, &mut drawn, ms(900)), Default::default());
        assert!(game.steps.is_empty());
        assert_eq!((game.frames[0].0.delta(), game.frames[0].1.delta()), (ms(0), ms(900)));
        assert_eq!(drawn, [ms(0)]);
    }
}

#[test]
fn every_step_of_a_slow_or_scaled_frame_has_the_fixed_delta() {
    let (mut run, mut game) = start();
    assert_eq!(run.update(&mut game, ms(66)).steps, 3);
    run.clock_mut().set_scale(0.1).unwrap();
    assert_eq!(run.update(&mut game, ms(340)).steps, 3);
    for (number, time) in game.steps.iter().enumerate() {
        assert_eq!((time.delta_secs(), time.delta().as_nanos()), (1.0 / 60.0, 16_666_667));
        assert_eq!(time.steps(), number as u64);
    }
    assert_eq!((game.steps[5].elapsed(), game.frames[1].0.elapsed()), (ms(100), ms(100)));
    assert_eq!(game.frames[1].0.steps(), 6);
}

#[test]
fn seconds_round_up_and_bad_ones_do_no_harm() {
    let (mut run, mut game) = start();
    for _ in 0..1000 {
        assert_eq!(run.update(&mut game, 1.0_f64 / 60.0).steps, 1);
        assert_eq!(run.update(&mut game, 1.0_f32 / 60.0).steps, 1);
    }
    let alpha = run.clock().alpha().get();
    for nothing in [-1.0, f64::NAN, f64::NEG_INFINITY, -0.0] {
        assert_eq!(run.update(&mut game, nothing), Default::default());
    }
    for (scale, guard) in [(1.0, 15), (1e300, 1500)] {
        run.clock_mut().set_scale(scale).unwrap();
        for huge in [f64::INFINITY, f64::MAX, 1e15] {
            let report = run.update(&mut game, huge);
            assert!(report.steps == guard && report.dropped.as_secs_f64() > 0.99e15);
        }
        assert_eq!(run.update(&mut game, Duration::MAX).steps, guard);
    }
    assert_eq!(run.clock().alpha().get(), alpha);
}

#[test]
fn a_refused_setting_changes_nothing() {
    let mut clock = Clock::default();
    assert_eq!(clock.set_rate(0), Err(ClockError::Rate(0)));
    assert_eq!(clock.set_rate(1_000_001), Err(ClockError::Rate(1_000_001)));
    assert_eq!(clock.set_max_steps(0), Err(ClockError::MaxSteps));
    for scale in [-0.5, f64::NAN, f64::INFINITY] {
        assert!(matches!(clock.set_scale(scale), Err(ClockError::Scale(_))));
    }
    assert_eq!(clock, Clock::default());
}

#[test]
fn an_unset_max_steps_follows_the_rate() {
    let mut clock = Clock::default();
    for (rate, most) in [(1, 2), (8, 2), (9, 3), (60, 15), (61, 16), (1_000_000, 250_000)] {
        clock.set_rate(rate).unwrap();
        assert_eq!(clock.max_steps(), most);
    }
    const BASE: u32 = 50;
    schedule! { struct Set { max_steps: BASE / 10, systems: [], rate: BASE * 2, state: () } }
    let mut set = Set::new();
    assert_eq!((set.clock().rate(), set.update(&mut (), 1.0).steps), (100, 5));
    set.clock_mut().set_rate(1000).unwrap();
    assert_eq!(set.clock().max_steps(), 5);
}

#[test]
fn a_new_rate_holds_from_the_next_step_and_a_new_scale_from_the_next_frame() {
    let (mut run, mut game) = scripted(|clock, _| {
        clock.set_rate(10).unwrap();
        clock.set_scale(0.0).unwrap();
    });
    assert_eq!(run.update(&mut game, ms(75)).steps, 4);
    assert_eq!((game.steps[0].delta_secs(), game.steps[1].delta()), (1.0 / 60.0, ms(100)));
    assert_eq!(run.update(&mut game, ms(500)).steps, 0);
    assert_eq!(run.clock().alpha().get(), 0.5);
}

#[test]
fn a_pause_inside_a_step_holds_the_rest_against_the_next_guard() {
    let (mut run, mut game) = scripted(|clock, before| {
        if before == 1 {
            clock.pause();
        }
    });
    assert_eq!(run.update(&mut game, ms(225)).steps, 2);
    assert_eq!((run.update(&mut game, ms(100)).steps, run.clock().alpha().get()), (0, 0.5));
    run.clock_mut().resume();
    let report = run.update(&mut game, ms(100));
    assert_eq!((report.steps, report.dropped.as_micros()), (15, 33_333));
}

#[test]
fn step_once_runs_one_step_and_only_while_paused() {
    let (mut run, mut game) = start();
    run.clock_mut().step_once();
    assert_eq!(run.update(&mut game, ms(5)).steps, 0);
    run.clock_mut().pause();
    run.clock_mut().step_once();
    assert_eq!([100, 100].map(|frame| run.update(&mut game, ms(frame)).steps), [1, 0]);
    assert_eq!(run.clock().alpha().get(), 0.3);

    game.script = Some(|clock, _| clock.step_once());
    run.clock_mut().step_once();
    assert_eq!(run.update(&mut game, ms(1)).steps, 15, "a step that asks for another cannot hang");
}

#[test]
fn a_tick_is_one_step_and_leaves_the_rest_alone() {
    let (mut run, mut game) = start();
    run.update(&mut game, ms(5));
    run.clock_mut().set_scale(3.0).unwrap();
    run.clock_mut().pause();
    for _ in 0..60 {
        assert_eq!(run.tick(&mut game).steps, 1);
    }
    let (frame, step) = (game.frames[60].0, game.steps[59]);
    assert_eq!((frame.delta(), frame.delta_secs_f64()), (step.delta(), step.delta_secs_f64()));
    assert_eq!((frame.elapsed(), step.elapsed()), (ms(1005), ms(1000)));
    let clock = run.clock();
    assert_eq!((clock.is_paused(), clock.scale(), clock.alpha().get()), (true, 3.0, 0.3));
}

#[test]
fn what_startup_sets_holds_for_the_first_frame() {
    #[system(order = Startup)]
    fn configure(#[clock] clock: &mut Clock, time: Time) {
        assert_eq!(time.delta(), Duration::ZERO);
        clock.set_rate(100).unwrap();
    }
    schedule! { struct Configured { state: (), systems: [configure] } }
    assert_eq!(Configured::new().update(&mut (), ms(50)).steps, 5);
}

#[test]
fn the_runner_hands_over_real_time_until_told_to_stop() {
    use std::ops::ControlFlow::{Break, Continue};
    let ((mut run, mut game), began) = (start(), std::time::Instant::now());
    let steps = Runner::new(500).unwrap().run(|elapsed| {
        run.update(&mut game, elapsed);
        if game.steps.len() >= 3 { Break(run.clock().steps()) } else { Continue(()) }
    });
    assert_eq!(steps, game.steps.len() as u64);
    assert!((ms(50)..=began.elapsed()).contains(&game.frames.last().unwrap().1.elapsed()));
}

#[test]
fn a_frame_is_never_before_a_step_that_has_run() {
    let (mut run, mut game) = start();
    let mut rng = fastrand::Rng::with_seed(4);
    for _ in 0..2000 {
        let clock = run.clock_mut();
        match rng.u8(..12) {
            0 => clock.pause(),
            1 => clock.resume(),
            2 | 3 => clock.step_once(),
            4 => clock.set_rate(rng.u32(1..200)).unwrap(),
            _ => {}
        }
        run.update(&mut game, ms(rng.u64(..40)));
        let last_step = game.steps.last().map(|time| time.elapsed()).unwrap_or_default();
        assert!(game.frames.last().unwrap().0.elapsed() >= last_step);
    }
    assert!(game.frames.is_sorted_by_key(|(time, _)| time.elapsed()));
}
