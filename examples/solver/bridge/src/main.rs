//! A rope bridge that swings in the wind under a stack of balls. `game.rs` has the schedule, and the
//! physics is the `solver` crate beside this one.

mod draw;
mod game;

use std::time::Duration;

use clap::{Parser, value_parser};
use game::{Game, GameLoop, Key, MOST_SUBSTEPS};
use macroquad::prelude::*;

/// Up and Down change the number of substeps, Space drops a ball, and Escape quits.
#[derive(Parser)]
struct Options {
    /// The number of substeps to begin with
    #[arg(long, default_value_t = 8, value_parser = value_parser!(u32).range(1..=MOST_SUBSTEPS as i64))]
    substeps: u32,
    /// Play ten seconds with no display, and print a checksum of the bodies
    #[arg(long)]
    headless: bool,
    /// The frame rate to play them at
    #[arg(long, requires = "headless", default_value_t = 60, value_parser = value_parser!(u32).range(4..=100_000))]
    fps: u32,
}

/// Presses a key at the start of some seconds.
fn play_headless(substeps: u32, fps: u32) -> Game {
    let (mut game, mut game_loop) = (Game::new(substeps), GameLoop::new());
    for second in 0..10 {
        match second {
            2 | 3 | 7 => game.keys.send(Key::DropBall),
            4 => game.keys.send(Key::FewerSubsteps),
            6 => game.keys.send(Key::MoreSubsteps),
            _ => {}
        }
        let start_of = |frame: u32| Duration::from_secs(frame.into()) / fps;
        for frame in 0..fps {
            game_loop.update(&mut game, start_of(frame + 1) - start_of(frame));
        }
    }
    game
}

async fn play(substeps: u32) {
    let keys = [
        (KeyCode::Up, Key::MoreSubsteps),
        (KeyCode::Down, Key::FewerSubsteps),
        (KeyCode::Space, Key::DropBall),
    ];
    let (mut game, mut game_loop) = (Game::new(substeps), GameLoop::new());
    while !is_key_pressed(KeyCode::Escape) {
        for (_, key) in keys.into_iter().filter(|(code, _)| is_key_pressed(*code)) {
            game.keys.send(key);
        }
        game_loop.frame(&mut game, get_frame_time());
        next_frame().await;
    }
    println!("{}", summary(&game));
}

fn summary(Game { physics, collisions, .. }: &Game) -> String {
    let (checksum, substeps, bodies) = (physics.checksum(), physics.substeps, physics.bodies.len());
    let stretch = 100.0 * physics.stretch();
    format!(
        "checksum={checksum:016x} substeps={substeps} bodies={bodies} collisions={collisions} stretch={stretch:.2}%"
    )
}

fn main() {
    let options = Options::parse();
    if options.headless {
        println!("{}", summary(&play_headless(options.substeps, options.fps)));
    } else if cfg!(target_os = "linux")
        && std::env::var_os("DISPLAY").is_none_or(|name| name.is_empty())
    {
        eprintln!("error: there is no display to open a window on; run with `--headless`");
        std::process::exit(1);
    } else {
        let conf = Conf {
            window_title: "Rope bridge".into(),
            window_width: 960,
            window_height: 540,
            sample_count: 4,
            ..Conf::default()
        };
        macroquad::Window::from_config(conf, play(options.substeps));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_frame_rate_plays_the_same_game() {
        let expected = summary(&play_headless(8, 60));
        for fps in [7, 30, 144, 1000] {
            assert_eq!(summary(&play_headless(8, fps)), expected, "at {fps} fps");
        }
        assert_ne!(
            play_headless(4, 60).physics.checksum(),
            play_headless(8, 60).physics.checksum()
        );
    }

    #[test]
    fn the_bridge_carries_the_balls_and_stretches_less_with_more_substeps() {
        let [loose, tight] = [4, 32].map(|substeps| play_headless(substeps, 60));
        assert!(tight.physics.stretch() < loose.physics.stretch() / 10.0);
        assert!(tight.physics.bodies.iter().filter(|body| body.position.y < 1.0).count() < 3);
        assert!(tight.collisions > 20);
    }
}
