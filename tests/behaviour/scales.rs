use std::time::Duration;

use phases::{EventReader, Events, RealTime, Time, Timer, group, schedule, system};

use crate::ms;

#[derive(Default)]
struct Game {
    slow: f32,
    slower: f32,
    is_on: bool,
    deltas: Vec<Duration>,
    others: Vec<Duration>,
    keys: Events<char>,
    typed: String,
    enemies: Vec<Enemy>,
}

struct Enemy {
    speed: f32,
    x: f32,
}

impl Game {
    fn new(slow: f32, slower: f32) -> Self {
        Self { slow, slower, is_on: true, ..Self::default() }
    }
}

#[system(order = Movement)]
fn note(deltas: &mut Vec<Duration>, time: Time) {
    deltas.push(time.delta());
}

#[system(order = Movement)]
fn read(keys: EventReader<char>, typed: &mut String) {
    typed.extend(keys);
}

#[system(order = Movement)]
fn walk(enemy: &mut Enemy, time: Time) {
    enemy.x += time.delta_secs();
}

group! { both: [note, #[order(PostUpdate)] note] }

#[test]
fn scales_nest_and_reach_only_their_entry_in_updates_and_ticks() {
    schedule! {
        struct Loop {
            state: Game,
            rate: 10,
            systems: [
                #[scale(state.slow)]
                if state.is_on { #[scale(state.slower)] both },
                note(deltas = others),
            ],
        }
    }
    let mut game = Game::new(0.5, 0.25);
    Loop::new().update(&mut game, ms(160));
    Loop::new().tick(&mut game);
    assert_eq!(game.deltas, [12_500, 20_000, 12_500, 12_500].map(Duration::from_micros));
    assert_eq!(game.others, [ms(100); 2]);
}

#[test]
fn at_zero_below_it_and_nan_the_systems_are_off_and_their_readers_skip() {
    schedule! {
        struct Loop { state: Game, systems: [#[scale(state.slow)] note, #[scale(state.slow)] read] }
    }
    for factor in [0.0, -0.0, -1.0, f32::NEG_INFINITY, f32::NAN] {
        for elapsed in [ms(0), ms(20)] {
            let mut run = Loop::new();
            let mut game = Game::new(factor, 0.0);
            game.keys.send('a');
            run.update(&mut game, elapsed);
            assert!(game.deltas.is_empty());

            game.slow = 1.0;
            game.keys.send('b');
            run.tick(&mut game);
            assert_eq!(game.typed, "b", "at {factor}");
        }
    }
}

#[test]
fn no_factor_gives_a_zero_or_an_infinite_step() {
    schedule! {
        struct Loop {
            state: (f32, Time),
            systems: [
                #[scale(state.0)]
                #[order(Movement)]
                keep: |#[from(1)] seen: &mut Time, time: Time| *seen = time,
            ],
        }
    }
    for factor in [f32::from_bits(1), f32::MIN_POSITIVE, 1e-9, 1e20, f32::MAX, f32::INFINITY] {
        let mut state = (factor, Time::default());
        Loop::new().tick(&mut state);
        let expected = if factor < 1.0 { 1 } else { u64::MAX };
        assert_eq!(state.1.delta(), Duration::from_nanos(expected), "at {factor}");
        assert!(state.1.delta_secs().is_normal(), "at {factor}");
    }
}

#[test]
fn each_element_can_have_its_own_scale() {
    schedule! {
        struct Loop {
            state: Game,
            rate: 4,
            systems: [
                #[scale(state.slow)]
                #[fused]
                for enemy in state.enemies {
                    #[scale(enemy.speed)] walk,
                    #[scale(enemy.speed)] #[order(Collision)] walk,
                },
            ],
        }
    }
    let mut game = Game::new(2.0, 0.0);
    game.enemies = [1.0, 0.0, 0.25].map(|speed| Enemy { speed, x: 0.0 }).into();
    Loop::new().tick(&mut game);
    assert!(game.enemies.iter().map(|enemy| enemy.x).eq([1.0, 0.0, 0.25]));
}

#[system(order = Movement, after = note)]
fn hurry(slow: &mut f32) {
    *slow *= 4.0;
}

#[system(order = Movement, after = hurry)]
fn note_again(deltas: &mut Vec<Duration>, time: Time) {
    deltas.push(time.delta());
}

group! { torn: [note, note_again] }

#[test]
fn a_factor_is_read_once_in_a_phase_even_if_constraints_tear_its_entry_apart() {
    schedule! { struct Loop { state: Game, rate: 10, systems: [#[scale(state.slow)] torn, hurry] } }
    let mut game = Game::new(0.5, 0.0);
    Loop::new().update(&mut game, ms(200));
    assert_eq!(game.deltas, [50, 50, 200, 200].map(ms));
}

#[test]
fn an_exit_sees_no_change_while_the_scale_is_zero() {
    schedule! {
        struct Loop {
            state: Game,
            rate: 10,
            systems: [#[scale(state.slow)] exit state.is_on { note }],
        }
    }
    let mut run = Loop::new();
    let mut game = Game::default();
    for (slow, is_on) in [(0.5, true), (0.0, true), (0.0, false), (0.25, false)] {
        (game.slow, game.is_on) = (slow, is_on);
        run.tick(&mut game);
    }
    assert_eq!(game.deltas, [ms(25)]);
}

#[test]
fn only_the_delta_is_scaled_and_a_pause_stays_a_pause() {
    #[system(order = Update)]
    fn look(deltas: &mut Vec<Duration>, time: Time, real: RealTime) {
        deltas.extend([time.delta(), time.elapsed(), real.delta()]);
    }
    schedule! { struct Loop { state: Game, systems: [#[scale(state.slow)] look] } }
    let mut run = Loop::new();
    let mut game = Game::new(3.0, 0.0);
    run.update(&mut game, ms(10));
    run.clock_mut().pause();
    run.update(&mut game, ms(10));
    assert_eq!(game.deltas, [30, 10, 10, 0, 10, 10].map(ms));
}

#[test]
fn a_scaled_timer_fires_on_the_step_that_exact_fractions_give() {
    #[system(order = Movement)]
    fn count(#[from(1)] timer: &mut Timer, #[from(2)] fired: &mut u32, time: Time) {
        *fired += timer.tick(time);
    }
    schedule! { struct Loop { state: (f32, Timer, u32), systems: [#[scale(state.0)] count] } }
    /// Every factor that is tried is a whole number of these parts.
    const PARTS: u32 = 1 << 20;
    for seed in 0..200 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let rate = rng.choice([30, 60, 90, 144]).unwrap();
        let mut run = Loop::new();
        run.clock_mut().set_rate(rate).unwrap();
        let mut state = (0.0, Timer::repeating(ms(250)), 0);
        let coarseness = rng.choice([1, PARTS / 4]).unwrap();
        let mut passed = 0;
        for _ in 0..500 {
            let parts = rng.u32(..3 * PARTS) / coarseness * coarseness;
            state.0 = parts as f32 / PARTS as f32;
            run.tick(&mut state);
            passed += u64::from(parts);
            assert_eq!(u64::from(state.2), passed * 4 / u64::from(rate * PARTS), "seed {seed}");
        }
    }
}

#[test]
fn the_plan_shows_the_factor_and_what_it_reads() {
    schedule! { struct Loop { state: Game, systems: [#[scale(state.slow * 2.0)] note] } }
    let note = Loop::PLAN.system("note").unwrap();
    assert!(note.conditions().eq(["scale state.slow * 2.0"]) && note.reads().eq(["slow"]));
}

#[test]
fn at_a_factor_of_zero_frames_and_drawing_go_on() {
    #[system(order = Render)]
    fn draw(#[target] drawn: &mut Vec<Duration>, time: Time) {
        drawn.push(time.delta());
    }
    schedule! {
        struct Loop {
            state: Game,
            target: Vec<Duration>,
            rate: 10,
            systems: [#[scale(state.slow)] if true { note, #[order(PostUpdate)] note, draw }],
        }
    }
    let (mut game, mut drawn) = (Game::new(0.0, 0.0), Vec::new());
    Loop::new().frame(&mut game, &mut drawn, ms(200));
    assert_eq!((game.deltas, drawn), (vec![ms(0)], vec![ms(0)]));
}
