//! A tiny mining game. Edit `rules.rs` while `cargo run -p hot-reload` plays it.
//!
//! The host holds the game behind [`Playing`], so it never knows the size of the state or of the
//! schedule. Only a save crosses a reload, and both may change as they may between two releases.

pub mod rules;

use std::time::Duration;

use rules::{Game, GameLoop};

/// The host is not rebuilt, so this trait and [`open`] must stay as they are while it runs.
pub trait Playing {
    /// Returns what is on the screen.
    fn frame(&mut self, keys: &str, elapsed: Duration) -> String;

    fn save(&self) -> String;
}

impl Playing for (Game, GameLoop) {
    fn frame(&mut self, keys: &str, elapsed: Duration) -> String {
        let (game, game_loop) = self;
        let mut screen = String::new();
        game.keys.extend(keys.chars());
        game_loop.frame(game, &mut screen, elapsed);
        screen
    }

    fn save(&self) -> String {
        serde_json::to_string(self).expect("the game has nothing that JSON refuses")
    }
}

/// Continues a saved game, or begins a new one. The result must be dropped before the next reload.
#[expect(unsafe_code, reason = "the reloader finds the function by its name")]
#[unsafe(no_mangle)]
pub fn open(save: Option<&str>) -> Result<Box<dyn Playing>, String> {
    let all: (Game, GameLoop) = match save {
        Some(text) => serde_json::from_str(text).map_err(|error| error.to_string())?,
        None => Default::default(),
    };
    Ok(Box::new(all))
}
