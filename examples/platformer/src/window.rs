//! The game in a macroquad window.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::time::Duration;

use macroquad::prelude::*;

use crate::draw::Canvas;
use crate::game::{Game, Key, Keyboard, Stick};
use crate::recording;
use crate::replay::Replay;
use crate::schedule::GameLoop;

const KEYS: [(KeyCode, Key); 8] = [
    (KeyCode::Space, Key::Jump),
    (KeyCode::Up, Key::Jump),
    (KeyCode::W, Key::Jump),
    (KeyCode::P, Key::Pause),
    (KeyCode::N, Key::Step),
    (KeyCode::S, Key::Slow),
    (KeyCode::L, Key::Rate),
    (KeyCode::I, Key::Interpolation),
];

/// Opens a window and runs `program` in it. macroquad cannot return a value, so an error is
/// printed here and ends the process.
pub fn open(
    program: impl Future<Output = Result<(), Box<dyn Error>>> + 'static,
) -> Result<(), Box<dyn Error>> {
    const NO_DISPLAY: &str = "could not open a window; to play the built-in script without a display, run with `--headless --frames 600`";
    if cfg!(target_os = "linux")
        && std::env::var_os("DISPLAY").is_none_or(|display| display.is_empty())
    {
        return Err(NO_DISPLAY.into());
    }
    let conf = Conf {
        window_title: "Dusk Run".into(),
        window_width: 1100,
        window_height: 620,
        sample_count: 4,
        ..Conf::default()
    };
    // With a display that does not answer, macroquad panics before the program starts.
    let usual_hook = std::panic::take_hook();
    std::panic::set_hook(Box::new(|_| crate::fail(&NO_DISPLAY)));
    macroquad::Window::from_config(conf, async {
        std::panic::set_hook(usual_hook);
        program.await.unwrap_or_else(|error| crate::fail(&format!("{error:#}")));
    });
    Ok(())
}

fn keyboard() -> Keyboard {
    let either = |keys: [KeyCode; 2]| f32::from(u8::from(keys.into_iter().any(is_key_down)));
    let run = either([KeyCode::Right, KeyCode::D]) - either([KeyCode::Left, KeyCode::A]);
    let jump = KEYS.iter().any(|&(code, key)| key == Key::Jump && is_key_down(code));
    Keyboard {
        held: Stick { run, jump },
        pressed: KEYS
            .iter()
            .filter(|(code, _)| is_key_pressed(*code))
            .map(|(_, key)| *key)
            .collect(),
    }
}

/// Plays until Escape is pressed or the window is closed.
pub async fn play(recording_file: Option<PathBuf>) -> Result<(), Box<dyn Error>> {
    let mut game = Game::new();
    let mut game_loop = GameLoop::new();
    game_loop.clock_mut().set_smoothing(true);
    let last_minute = || recording::recorder().keeping_last(Duration::from_secs(60));
    let mut recorder = recording_file.is_some().then(last_minute);
    // Otherwise the close button ends the program at once, with nothing saved.
    prevent_quit();
    while !is_key_pressed(KeyCode::Escape) && !is_quit_requested() {
        let canvas = &mut Canvas::fit_window();
        game_loop.frame_with(
            &mut game,
            &mut keyboard(),
            canvas,
            get_frame_time(),
            &mut recorder,
        )?;
        next_frame().await;
    }
    game_loop.shutdown_with(&mut game, &mut Keyboard::default(), &mut recorder)?;
    crate::report(&game, &game_loop);
    crate::save_recording(recorder, recording_file)
}

/// Checks the whole script. macroquad can draw only in a window.
pub async fn check() -> Result<(), Box<dyn Error>> {
    let length = Duration::from_secs(54);
    recording::check_steps(length)?;
    recording::check_rendering(length, &mut Canvas::fit_window())?;
    println!("the four checks pass");
    Ok(())
}

/// Draws where a replay has come to, and saves that.
pub async fn screenshot(replay: Replay, file: impl AsRef<Path>) -> Result<(), Box<dyn Error>> {
    next_frame().await;
    replay.game_loop.render(&replay.game, &mut Canvas::fit_window())?;
    let (screen, file) = (get_screen_data(), file.as_ref());
    // OpenGL's rows go up, and the window's alpha means nothing.
    let rows = screen.bytes.chunks(usize::from(screen.width) * 4).rev();
    let pixels: Vec<u8> =
        rows.flat_map(|row| row.chunks(4)).flat_map(|pixel| &pixel[..3]).copied().collect();
    image::save_buffer_with_format(
        file,
        &pixels,
        screen.width.into(),
        screen.height.into(),
        image::ColorType::Rgb8,
        image::ImageFormat::Png,
    )
    .map_err(|error| format!("could not save {}: {error}", file.display()).into())
}
