//! What the readers of a scene get when it ends.

use std::time::Duration;

use phases::{EventReader, EventWriter, Events, Time, schedule, system};

use crate::ms;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Scene {
    #[default]
    Field,
    Shop,
}

#[derive(Default)]
struct Game {
    scene: Scene,
    next: Option<Scene>,
    coins: Events<u64>,
    chimes: Events<u64>,
    keys: Events<u64>,
    is_muted: bool,
    log: Vec<String>,
    deltas: Vec<Duration>,
}

/// Finds a coin in each step, and opens the shop in the third.
#[system(order = Collision)]
fn walk(coins: EventWriter<u64>, next: &mut Option<Scene>, time: Time) {
    coins.send(time.steps());
    if time.steps() == 2 {
        *next = Some(Scene::Shop);
    }
}

#[system(order = PostUpdate)]
fn bank(#[each(coins)] coin: &u64, log: &mut Vec<String>) {
    log.push(format!("bank{coin}"));
}

#[system]
fn leave(log: &mut Vec<String>) {
    log.push("leave".into());
}

macro_rules! in_the_field {
    ($($entries:tt)*) => {
        schedule! {
            struct Loop {
                state: Game,
                rate: 10,
                systems: [
                    #[next(state.next)]
                    match state.scene { Scene::Field => { walk, $($entries)* }, Scene::Shop => {} },
                ],
            }
        }
    };
}

/// Plays 600 ms in frames of that length.
macro_rules! play {
    ($game:expr, $frame:expr) => {{
        let (mut run, mut game) = (Loop::new(), $game);
        (0..600 / $frame).for_each(|_| _ = run.update(&mut game, ms($frame)));
        assert_eq!(game.scene, Scene::Shop);
        game
    }};
}

#[test]
fn a_frames_reader_gets_every_event_before_the_exit_at_any_frame_rate() {
    in_the_field!(bank, exit { leave });
    for frame in [10, 100, 200, 300] {
        let game = play!(Game::default(), frame);
        assert_eq!(game.log, ["bank0", "bank1", "bank2", "leave"], "{frame} ms");
        assert!(game.coins.is_empty());
    }
}

#[test]
fn last_reads_come_in_running_order_so_one_can_feed_the_next() {
    #[system(order = Movement)]
    fn ring(#[each(coins)] coin: &u64, chimes: EventWriter<u64>) {
        chimes.send(coin + 10);
    }
    in_the_field!(bank(coins = chimes), ring);
    assert_eq!(play!(Game::default(), 300).log, ["bank10", "bank11", "bank12"]);
}

#[test]
fn a_steps_reader_sees_the_steps_delta_and_a_frames_reader_none() {
    #[system]
    fn note(coins: EventReader<u64>, deltas: &mut Vec<Duration>, time: Time) {
        if coins.copied().any(|coin| coin == 2) {
            deltas.push(time.delta());
        }
    }
    in_the_field!(
        #[order(Movement)]
        note,
        #[order(PostUpdate)]
        note
    );
    assert_eq!(play!(Game::default(), 300).deltas, [ms(100), ms(0)]);
}

#[test]
fn a_reader_that_is_off_or_has_nothing_waiting_does_not_run() {
    #[system(order = OnCollision)]
    fn count(_coins: EventReader<u64>, log: &mut Vec<String>) {
        log.push("count".into());
    }
    in_the_field!(
        count,
        if !state.is_muted {
            bank
        }
    );
    let game = play!(Game { is_muted: true, ..Game::default() }, 300);
    assert_eq!((game.log, game.coins.len()), (vec!["count".to_owned(); 3], 0));
}

#[test]
fn the_key_that_changes_the_scene_reaches_no_later_reader() {
    #[system(order = Input)]
    fn open_shop(#[each(keys)] _key: &u64, next: &mut Option<Scene>) {
        *next = Some(Scene::Shop);
    }
    in_the_field!(open_shop, bank(coins = keys), bank);
    let mut game = Game::default();
    game.keys.send(1);
    let game = play!(game, 100);
    assert_eq!((game.log.len(), game.keys.len()), (0, 0));
}
