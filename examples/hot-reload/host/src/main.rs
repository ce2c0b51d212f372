//! Plays `mine` in the terminal. While it runs, edit `game/src/rules.rs`, and rebuild that with
//! `cargo build -p mine`. `scripts/reload.py` does so too, and checks the game afterwards.

use std::ops::ControlFlow;
use std::sync::mpsc::{self, TryRecvError};
use std::time::Duration;

use mine::Playing;
use phases::Runner;

#[allow(unsafe_code, reason = "the attribute looks the function up in the loaded library")]
#[hot_lib_reloader::hot_module(
    dylib = "mine",
    lib_dir = std::env::current_exe().expect("the program has a path").with_file_name("")
)]
mod library {
    use mine::Playing;

    #[hot_function]
    pub fn open(save: Option<&str>) -> Result<Box<dyn Playing>, String> {}

    #[lib_change_subscription]
    pub fn subscribe() -> hot_lib_reloader::LibReloadObserver {}
}

/// Carries the game across a reload, if one is due.
fn follow_reload(
    game: Box<dyn Playing>,
    reloads: &hot_lib_reloader::LibReloadObserver,
) -> Box<dyn Playing> {
    let Some(hold) = reloads.wait_for_about_to_reload_timeout(Duration::ZERO) else { return game };
    let save = game.save();
    // The game's code is in the old library, which stays loaded for as long as `hold` lives.
    drop(game);
    drop(hold);
    loop {
        reloads.wait_for_reload();
        match library::open(Some(&save)) {
            Ok(game) => {
                println!("reloaded");
                return game;
            }
            Err(error) => println!(
                "the new code cannot load the game, so it waits for another build: {error}"
            ),
        }
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (sender, lines) = mpsc::channel();
    std::thread::spawn(move || {
        std::io::stdin().lines().map_while(Result::ok).try_for_each(|line| sender.send(line))
    });

    let reloads = library::subscribe();
    let mut game = Some(library::open(None)?);
    let mut shown = String::new();
    Runner::new(30)?.run(|elapsed| {
        let keys = match lines.try_recv() {
            Ok(line) => line,
            Err(TryRecvError::Empty) => String::new(),
            Err(TryRecvError::Disconnected) => return ControlFlow::Break(()),
        };
        game = game.take().map(|game| follow_reload(game, &reloads));
        let screen = game.as_mut().map(|game| game.frame(&keys, elapsed)).unwrap_or_default();
        if screen != shown {
            println!("{screen}");
            shown = screen;
        }
        ControlFlow::Continue(())
    });
    Ok(())
}
