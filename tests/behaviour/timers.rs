use std::time::Duration;

use phases::{Time, Timer, schedule, system};

use crate::ms;

#[derive(Default)]
struct Game {
    timer: Timer,
    fired: u32,
    is_on: bool,
}

impl Game {
    fn new(timer: Timer) -> Self {
        Self { timer, fired: 0, is_on: true }
    }
}

#[system(order = Movement)]
fn count(timer: &mut Timer, fired: &mut u32, time: Time) {
    *fired += timer.tick(time);
}

schedule! { struct Loop { state: Game, systems: [if state.is_on { count }] } }

#[test]
fn a_cooldown_of_a_second_takes_exactly_the_rate_in_every_kind_of_phase() {
    macro_rules! check {
        ($phase:ident) => {{
            schedule! {
                struct Loop {
                    state: Game,
                    phases: [Parts after Movement repeat 7, Thirds after Movement every 3 steps],
                    systems: [#[order($phase)] count],
                }
            }
            for rate in [30, 60, 90, 120, 144, 999] {
                let mut run = Loop::new();
                run.clock_mut().set_rate(rate).unwrap();
                let mut game = Game::new(Timer::once(ms(1000)));
                while !game.timer.is_finished() {
                    run.tick(&mut game);
                }
                assert_eq!(run.clock().steps(), u64::from(rate), "in {}", stringify!($phase));
            }
        }};
    }
    check!(Movement);
    check!(Update);
    check!(Parts);
    check!(Thirds);
}

#[test]
fn a_timer_in_a_scene_counts_from_the_scenes_start() {
    enum Scene {
        Menu,
        Playing(Timer),
    }
    struct World {
        scene: Scene,
        next: Option<Scene>,
        fired: u32,
    }
    schedule! {
        struct Loop {
            state: World,
            rate: 10,
            systems: [
                #[next(state.next)]
                match state.scene { Scene::Menu => {}, Scene::Playing(timer) => { count } },
            ],
        }
    }
    let mut run = Loop::new();
    let mut world = World { scene: Scene::Menu, next: None, fired: 0 };
    (0..99).for_each(|_| _ = run.tick(&mut world));
    world.next = Some(Scene::Playing(Timer::repeating(ms(10_000))));
    while world.fired == 0 {
        run.tick(&mut world);
    }
    assert_eq!(run.clock().steps(), 99 + 100);
}

#[test]
fn a_timer_that_fires_once_stays_finished_until_it_is_reset() {
    let mut timer = Timer::once(ms(100));
    let state = |timer: Timer| (timer.is_finished(), timer.fraction(), timer.remaining());
    assert_eq!((timer.tick_by(ms(25)), state(timer)), (0, (false, 0.25, ms(75))));
    assert_eq!((timer.tick_by(ms(900)), state(timer)), (1, (true, 1.0, ms(0))));
    assert_eq!((timer.tick_by(ms(900)), timer), (0, Timer::once(ms(100)).finished()));
    timer.reset();
    assert_eq!(timer, Timer::once(ms(100)));
}

#[test]
fn a_repeating_timer_is_finished_in_the_ticks_that_it_fires_in() {
    let mut timer = Timer::repeating(ms(100));
    let seen = [60, 60, 0, 280].map(|delta| (timer.tick_by(ms(delta)), timer.is_finished()));
    assert_eq!(seen, [(0, false), (1, true), (0, false), (3, true)]);
    assert_eq!(timer.remaining(), ms(100));
}

#[test]
fn extreme_durations_do_not_panic() {
    let shortest = Duration::from_nanos(1);
    let twice = |mut timer: Timer, delta: Duration| [(); 2].map(|()| timer.tick_by(delta));
    assert_eq!(twice(Timer::once(ms(0)), ms(0)), [1, 0]);
    assert_eq!(twice(Timer::repeating(ms(0)), ms(5)), [1, 1]);
    assert_eq!(twice(Timer::repeating(shortest), Duration::MAX), [u32::MAX; 2]);
    assert_eq!(twice(Timer::once(Duration::MAX), Duration::MAX), [1, 0]);

    let mut almost = Timer::once(ms(1_000_000));
    almost.tick_by(ms(1_000_000) - shortest);
    assert!(almost.fraction() < 1.0 && almost.remaining() == shortest);
}

#[test]
fn timers_fire_on_the_step_that_exact_fractions_give() {
    /// Every rate divides this, so a step is a whole number of these parts of a nanosecond.
    const PARTS: u128 = 7 * 144 * 125;
    for seed in 0..200 {
        let mut rng = fastrand::Rng::with_seed(seed);
        // Whole quarters of a second often end exactly with a step.
        let nanos = if rng.bool() { rng.u64(1..9) * 250_000_000 } else { rng.u64(1..900_000_000) };
        let mut game = Game::new(Timer::repeating(Duration::from_nanos(nanos)));
        let mut run = Loop::new();
        let mut passed = 0;
        for _ in 0..600 {
            let clock = run.clock_mut();
            match rng.u8(..60) {
                0 => clock.set_rate(rng.choice([7, 30, 60, 90, 120, 144, 1000]).unwrap()).unwrap(),
                1 => clock.set_scale(rng.f64() * 3.0).unwrap(),
                2 => clock.pause(),
                3..=8 => clock.resume(),
                9 => clock.set_smoothing(rng.bool()),
                10..=15 => game.is_on = rng.bool(),
                _ => {}
            }
            let step = 1_000_000_000 * PARTS / u128::from(clock.rate());
            let steps = run.update(&mut game, Duration::from_micros(rng.u64(..25_000))).steps;
            passed += step * u128::from(steps) * u128::from(game.is_on);

            let period = u128::from(nanos) * PARTS;
            assert_eq!(u128::from(game.fired), passed / period, "seed {seed}");
            let remaining = (period - passed % period).div_ceil(PARTS);
            assert_eq!(game.timer.remaining().as_nanos(), remaining, "seed {seed}");
        }
    }
}

#[test]
fn a_new_duration_keeps_the_exact_time_that_has_passed() {
    let (mut run, mut game) = (Loop::new(), Game::new(Timer::repeating(ms(9000))));
    (0..100).for_each(|_| _ = run.tick(&mut game));
    game.timer.set_duration(ms(2000));
    assert_eq!(game.timer.passed().as_millis(), 1666);
    (0..19).for_each(|_| _ = run.tick(&mut game));
    assert_eq!(game.fired, 0);
    run.tick(&mut game);
    assert_eq!(game.fired, 1);
}
