//! Events, callbacks, the clock, the host and errors.

use phases::{Alpha, Clock, EventReader, EventWriter, Events, RealTime, schedule, system};

#[derive(Default)]
struct Game {
    keys: Events<char>,
    hits: Events<u32>,
    sounds: Events<u32>,
    score: u32,
    playing: bool,
}

#[system(order = Startup)]
fn load(#[host] disk: &mut String, score: &mut u32) -> Result<(), std::num::ParseIntError> {
    disk.parse().map(|saved| *score = saved)
}

#[system(order = Input)]
fn menu(keys: EventReader<char>, #[clock] clock: &mut Clock, _real: RealTime) {
    keys.for_each(|_| clock.pause());
}

#[system(order = Movement)]
fn jump(keys: EventReader<char>, hits: EventWriter<u32>) {
    hits.send(keys.count() as u32);
}

#[system(order = OnCollision)]
fn play(#[each(hits)] hit: &u32, sounds: EventWriter<u32>) {
    sounds.send(*hit);
}

#[system(order = PostUpdate)]
fn score(#[each(hits)] hit: u32, #[state] game: &mut Game, score: u32, _alpha: Alpha) {
    game.score = score + hit;
}

#[system(order = Shutdown)]
fn save(#[host] disk: &mut String, score: u32) {
    *disk = score.to_string();
}

schedule! {
    struct GameLoop {
        state: Game,
        host: String,
        error: std::num::ParseIntError,
        outputs: [sounds],
        systems: [load, menu, if state.playing { jump }, play, score, save],
    }
}

fn main() {
    let (mut game, mut disk) = (Game::default(), String::from("7"));
    GameLoop::new().update(&mut game, &mut disk, 0.1).unwrap();
}
