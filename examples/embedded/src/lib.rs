//! A light runs to and fro along eight LEDs; press the button while it is at an end.
//!
//! There is no standard library and no allocator. `src/bin/firmware.rs` runs it on a Cortex-M4.

#![no_std]

use core::time::Duration;

use phases::{EventWriter, FixedEvents, schedule, system};

#[derive(Debug, Default)]
pub struct Game {
    pub hits: u8,
    pub misses: u8,
    /// From 0 to 13: out along the row and back.
    light: u8,
    was_down: bool,
    presses: FixedEvents<(), 4, 1>,
}

/// The input pins, as sampled for this frame.
#[derive(Debug)]
pub struct Pins {
    pub button: bool,
}

schedule! {
    pub struct GameLoop {
        state: Game,
        host: Pins,
        target: u8,
        rate: 100,
        phases: [Run after Movement every Duration::from_millis(80)],
        systems: [read_button, run, judge, show],
    }
}

#[system(order = Input)]
fn read_button(#[host] pins: &Pins, was_down: &mut bool, presses: EventWriter<()>) {
    // If the queue is full, the press stays new and is sent in a later frame.
    *was_down = pins.button && (*was_down || presses.send(()).is_none());
}

#[system(order = Run)]
fn run(light: &mut u8) {
    *light = (*light + 1) % 14;
}

#[system(order = PhysicsUpdate)]
fn judge(#[each(presses)] _press: &(), light: u8, hits: &mut u8, misses: &mut u8) {
    let count = if matches!(light, 0 | 7) { hits } else { misses };
    *count = count.saturating_add(1);
}

#[system(order = Render)]
fn show(light: u8, #[target] leds: &mut u8) {
    *leds = 1 << light.min(14 - light);
}

/// Plays five seconds in frames of a millisecond, calling `wait` before each. The player presses
/// on seeing the last LED, and once too early.
pub fn demo(mut wait: impl FnMut()) -> Game {
    let (mut game, mut game_loop, mut leds) = (Game::default(), GameLoop::new(), 0);
    for frame in 0..5000 {
        wait();
        let mut pins = Pins { button: leds == 0x80 || frame == 200 };
        game_loop.frame(&mut game, &mut pins, &mut leds, Duration::from_millis(1));
    }
    game
}

#[test]
fn each_press_counts_once_though_it_lasts_many_frames_or_falls_between_steps() {
    let game = demo(|| {});
    assert_eq!((game.hits, game.misses), (4, 1));
}
