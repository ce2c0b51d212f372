//! Every phase of a frame at work on one puck, which slides along a track with a well in the
//! middle and a wall at each end. It prints the schedule and then a line for each frame.

use std::time::Duration;

use phases::{
    Alpha, Clock, EventReader, EventWriter, Events, Interpolated, RealTime, Time, schedule, system,
};

const TRACK: f32 = 40.0;
const SPEED_LIMIT: f32 = 90.0;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Key {
    Kick,
    Teleport,
    Pause,
}

struct Hit {
    speed: f32,
}

/// What a physics engine would own.
#[derive(Default)]
struct Body {
    x: Interpolated<f32>,
    speed: f32,
    /// Holds for all of a frame's steps.
    wind: f32,
}

/// What game code sees and moves.
#[derive(Default)]
struct Puck {
    x: f32,
    was_moved: bool,
    drawn_at: f32,
    sprite: char,
}

#[derive(Default)]
struct Game {
    keys: Events<Key>,
    hits: Events<Hit>,
    body: Body,
    puck: Puck,
    damage: f32,
    /// The hits of the last frame.
    sparks: usize,
}

/// The key that was pressed, lent by the caller.
type Keyboard = Option<Key>;

schedule! {
    struct GameLoop {
        state: Game,
        host: Keyboard,
        target: String,
        rate: 20,
        systems: [
            read_keyboard, obey, animate, push, move_body_to_puck,
            pull_to_the_well, integrate, bounce, take_damage, limit_speed,
            throw_sparks, copy_back, draw,
        ],
    }
}

#[system(order = Input)]
fn read_keyboard(#[host] keyboard: &mut Keyboard, keys: EventWriter<Key>) {
    if let Some(key) = keyboard.take() {
        keys.send(key);
    }
}

#[system]
fn obey(#[each(keys)] key: &Key, puck: &mut Puck, #[clock] clock: &mut Clock) {
    match key {
        Key::Teleport => (puck.x, puck.was_moved) = (30.0, true),
        Key::Pause if clock.is_paused() => clock.resume(),
        Key::Pause => clock.pause(),
        Key::Kick => {}
    }
}

/// In real time, so that it goes on during a pause.
#[system(order = Animation)]
fn animate(puck: &mut Puck, real: RealTime) {
    puck.sprite = ['o', 'O'][real.elapsed().as_millis() as usize / 100 % 2];
}

#[system(order = Forces)]
fn push(body: &mut Body, keys: EventReader<Key>, time: Time) {
    body.speed += 200.0 * keys.filter(|&&key| key == Key::Kick).count() as f32;
    body.wind = 5.0 * time.elapsed_secs().cos();
}

#[system(order = BeforeMovement)]
fn move_body_to_puck(body: &mut Body, puck: &mut Puck) {
    if std::mem::take(&mut puck.was_moved) {
        body.x.teleport(puck.x);
        body.speed = 0.0;
    }
}

/// It depends on the position, so it must be worked out anew in each step.
#[system(order = PhysicsUpdate)]
fn pull_to_the_well(body: &mut Body, time: Time) {
    body.speed += (body.wind + 6.0 * (TRACK / 2.0 - body.x.current())) * time.delta_secs();
}

#[system(order = Movement)]
fn integrate(body: &mut Body, time: Time) {
    body.x.set(body.x.current() + body.speed * time.delta_secs(), time);
}

#[system(order = Collision)]
fn bounce(body: &mut Body, hits: EventWriter<Hit>, time: Time) {
    let inside = body.x.current().clamp(0.0, TRACK);
    if inside != body.x.current() {
        hits.send(Hit { speed: body.speed.abs() });
        body.x.set(inside, time);
        body.speed *= -0.8;
    }
}

#[system(order = OnCollision)]
fn take_damage(#[each(hits)] hit: &Hit, damage: &mut f32) {
    *damage += hit.speed / 10.0;
}

#[system(order = PostPhysicsUpdate)]
fn limit_speed(#[from(body.speed)] speed: &mut f32) {
    *speed = speed.clamp(-SPEED_LIMIT, SPEED_LIMIT);
}

#[system(order = PostUpdate)]
fn throw_sparks(hits: EventReader<Hit>, sparks: &mut usize) {
    *sparks = hits.len();
}

#[system(order = PostUpdate)]
fn copy_back(puck: &mut Puck, body: &Body, alpha: Alpha) {
    (puck.x, puck.drawn_at) = (body.x.current(), body.x.blend(alpha));
}

#[system(order = Render)]
fn draw(puck: &Puck, sparks: usize, damage: f32, #[target] line: &mut String) {
    let (left, wall) = (puck.drawn_at.round() as usize, if sparks > 0 { '*' } else { '|' });
    let track = format!("{:left$}{}", "", puck.sprite);
    *line = format!("{wall}{track:<41}{wall} damage {damage:4.1}");
}

struct Picture {
    key: Option<Key>,
    steps: u32,
    line: String,
    /// The same scene drawn a second time, as for a mirror.
    again: String,
}

fn film() -> Vec<Picture> {
    let (mut game, mut game_loop) = (Game::default(), GameLoop::new());
    let frame = |number: u32| {
        let key = match number {
            2 => Some(Key::Kick),
            12 | 16 => Some(Key::Pause),
            20 => Some(Key::Teleport),
            _ => None,
        };
        // Most frames are shorter than a step, and every fifth is longer than two.
        let elapsed = Duration::from_millis(if number % 5 == 4 { 130 } else { 30 });
        let (mut line, mut again) = (String::new(), String::new());
        let steps = game_loop.frame(&mut game, &mut { key }, &mut line, elapsed).steps;
        game_loop.render(&game, &mut again);
        Picture { key, steps, line, again }
    };
    (0..28).map(frame).collect()
}

fn main() {
    println!("{}", GameLoop::PLAN);
    for Picture { key, steps, line, again } in film() {
        assert_eq!(line, again);
        println!("{steps} steps {line}{}", key.map(|key| format!("  {key:?}")).unwrap_or_default());
    }
}

#[test]
fn the_film_shows_the_hit_the_pause_and_the_teleport() {
    let film = film();
    let column = |frame: usize| film[frame].line.find(['o', 'O']).unwrap() - 1;
    assert!(film.iter().all(|picture| picture.line == picture.again));
    assert!(film[..12].iter().any(|picture| picture.line.starts_with('*')));
    assert!((12..16).all(|frame| film[frame].steps == 0 && column(frame) == column(12)));
    assert!((13..16).any(|frame| film[frame].line != film[12].line), "the sprite goes on");
    assert_eq!(column(20), 30);
}
