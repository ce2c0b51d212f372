use std::time::Duration;

use rapier2d::prelude::Vector;

use crate::actors::Enemy;
use crate::game::{Body, Game, Home, Key, Keyboard, Stick};
use crate::replay::Replay;
use crate::scenes::{Level, Outcome, Results, Scene};
use crate::schedule::GameLoop;

/// A step at which the script looks at the results of the last level.
const END: u64 = 3210;

#[test]
fn the_script_wins_with_the_same_checksums_at_every_frame_rate() {
    let checksums = |fps, jitter| {
        let mut replay = Replay::new(fps, jitter);
        let checksums = [30, 301, 907, 1511, 2400, END].map(|steps| {
            replay.run_to(steps).unwrap();
            assert_eq!(replay.game_loop.clock().steps(), steps);
            replay.game.checksum()
        });
        let Scene::Results(results) = &replay.game.scene else { panic!("{}", replay.game.scene) };
        assert_eq!((results.number, results.outcome), (1, Outcome::Won));
        checksums
    };
    let expected = checksums(60, false);
    assert!(expected.windows(2).all(|pair| pair[0] != pair[1]));
    for (fps, jitter) in [(30, false), (144, false), (1000, false), (60, true), (25, true)] {
        assert_eq!(checksums(fps, jitter), expected, "at {fps} fps");
    }
}

struct Session {
    game: Game,
    game_loop: GameLoop,
    frame: Duration,
}

impl Session {
    /// A game that was just started from the title.
    fn start(fps: u32) -> Self {
        let mut session = Self {
            game: Game::new(),
            game_loop: GameLoop::new(),
            frame: Duration::from_secs(1) / fps,
        };
        session.play(&[Key::Jump], 0.0, 0.5);
        session
    }

    fn level(&mut self) -> &mut Level {
        match &mut self.game.scene {
            Scene::Level(level) => level,
            other => panic!("{other}"),
        }
    }

    /// Presses `keys` in the first frame and holds `run` for all of `seconds`. Returns the steps.
    fn play(&mut self, keys: &[Key], run: f32, seconds: f32) -> u32 {
        let mut keyboard = Keyboard { held: Stick { run, jump: true }, pressed: keys.to_vec() };
        let frames = (seconds / self.frame.as_secs_f32()).round() as u32;
        (0..frames)
            .map(|_| {
                self.game_loop.update(&mut self.game, &mut keyboard, self.frame).unwrap().steps
            })
            .sum()
    }
}

#[test]
fn every_press_is_one_jump_and_the_menus_is_none() {
    for (fps, settings) in [(10, &[][..]), (60, &[]), (1000, &[]), (240, &[Key::Rate])] {
        let mut session = Session::start(fps);
        session.play(settings, 0.0, 0.5);
        assert_eq!(session.level().score.jumps, 0);
        (0..5).for_each(|_| _ = session.play(&[Key::Jump], 0.0, 1.2));
        assert_eq!(session.level().score.jumps, 5, "at {fps} fps");
    }
}

#[test]
fn the_time_keys_pause_step_slow_and_lower_the_rate() {
    let mut session = Session::start(100);
    let keys: [&[Key]; 6] =
        [&[Key::Pause], &[Key::Step], &[Key::Pause, Key::Slow], &[], &[Key::Slow, Key::Rate], &[]];
    let steps = keys.map(|keys| session.play(keys, 0.0, 1.0));
    assert_eq!([steps[0], steps[1], steps[3], steps[5]], [0, 1, 15, 15]);
}

#[test]
fn keys_that_change_in_a_pause_neither_stick_nor_fire() {
    let mut session = Session::start(60);
    session.play(&[], 1.0, 0.2);
    session.play(&[Key::Pause], 1.0, 0.2);
    session.play(&[Key::Jump], 0.0, 0.2);
    session.play(&[Key::Pause], 0.0, 0.5);
    let stopped_at = session.level().player_position();
    session.play(&[], 0.0, 0.5);
    assert!(session.level().player_position().distance(stopped_at) < 0.01);
    assert_eq!(session.level().score.jumps, 0);

    session.play(&[Key::Pause], 0.0, 0.2);
    session.play(&[], 1.0, 0.2);
    session.play(&[Key::Pause], 1.0, 0.2);
    assert!(session.level().player_position().x > stopped_at.x + 0.5);
}

#[test]
fn beating_an_enemy_stops_the_game_for_six_steps() {
    let mut session = Session::start(60);
    let level = session.level();
    let enemy = level.world.query::<(&Enemy, &Body)>().iter().next().unwrap().1.0;
    let above = level.physics.bodies[enemy].translation() + Vector::Y * 1.3;
    level.physics.bodies[level.player.body].set_translation(above, true);

    let positions = [(); 30].map(|()| {
        session.play(&[], 0.0, 1.0 / 59.0);
        session.level().player_position()
    });
    assert_eq!(positions.windows(2).filter(|pair| pair[0] == pair[1]).count(), 6);
}

#[test]
fn a_jump_that_is_pressed_in_a_hit_stop_comes_after_it() {
    let mut session = Session::start(60);
    session.level().hit_stop.reset();
    session.play(&[Key::Jump], 0.0, 0.05);
    assert_eq!(session.level().score.jumps, 0);
    session.play(&[], 0.0, 0.1);
    assert_eq!(session.level().score.jumps, 1);
}

#[test]
fn the_last_life_ends_the_level_and_a_press_tries_it_again() {
    let mut session = Session::start(60);
    for _ in 0..60 {
        if let Scene::Level(level) = &session.game.scene {
            // Over the steps, and then off them into the spikes.
            let keys: &[Key] =
                if (11.0..16.0).contains(&level.player_position().x) { &[Key::Jump] } else { &[] };
            session.play(keys, 1.0, 0.5);
        }
    }
    session.play(&[], 0.0, 0.5);
    assert!(matches!(session.game.scene, Scene::Results(Results { outcome: Outcome::Lost, .. })));
    assert!(session.game.records[0] > 0);

    session.play(&[Key::Jump], 0.0, 0.5);
    let Level { number, score, .. } = session.level();
    assert_eq!((*number, score.lives, score.jumps, score.coins), (0, 5, 0, 0));
}

#[test]
fn a_crate_that_falls_into_a_pit_comes_back() {
    let mut session = Session::start(60);
    let (home, body) = session
        .level()
        .world
        .query::<(&Home, &Body)>()
        .iter()
        .map(|(home, body)| (home.0, body.0))
        .next()
        .unwrap();
    session.level().physics.bodies[body].set_translation(home.with_x(36.5), true);
    session.play(&[], 0.0, 3.0);
    assert!(session.level().physics.bodies[body].translation().distance(home) < 0.1);
}

#[test]
fn nothing_that_is_drawn_is_a_frame_old() {
    for system in ["follow", "aim", "copy_pose"] {
        assert_eq!(GameLoop::PLAN.system(system).unwrap().lags().count(), 0, "{system}");
    }
}

/// `scripts/platforms.sh window` runs all four checks, on the whole script.
#[test]
fn its_start_is_deterministic_and_independent_of_the_frame_rate() {
    crate::recording::check_steps(Duration::from_secs(3)).unwrap();
}

#[test]
fn a_recording_says_who_took_a_life() {
    let mut replay = Replay::new(60, false);
    replay.recorder = Some(crate::recording::recorder());
    replay.run_to(330).unwrap();
    let recording = replay.recorder.unwrap().finish();
    let change = recording.changes_of("score.lives").last().unwrap();
    assert_eq!(
        (change.system(), &*change.summary()),
        ("rules::all::respawn", "score.lives 5 -> 4")
    );
}
