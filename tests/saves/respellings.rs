//! The next version of a game says the same in other words, and an old save repeats nothing.

use phases::{EventReader, Events, Time, schedule, system};
use serde::{Deserialize, Serialize};

use crate::ms;

#[derive(Clone, Copy, Serialize, Deserialize)]
enum Scene {
    Title,
    Level(u8),
    Won,
}

#[derive(Serialize, Deserialize)]
pub struct Game {
    scene: Option<Scene>,
    next: Option<Option<Scene>>,
    other_scene: Option<Scene>,
    kills: u32,
    coins: Events<u8>,
    log: Vec<String>,
}

#[system]
fn pay(log: &mut Vec<String>) {
    log.push("pay".into());
}

#[system]
fn cheer(log: &mut Vec<String>) {
    log.push("cheer".into());
}

#[system(order = Slow)]
fn wait(_coins: EventReader<u8>) {}

#[system(order = Wave)]
fn spawn(log: &mut Vec<String>, time: Time) {
    log.push(time.steps().to_string());
}

mod shop {
    #[phases::system]
    pub fn bank(coins: phases::EventReader<u8>, log: &mut Vec<String>) {
        log.extend(coins.map(|coin| format!("bank{coin}")));
    }

    pub mod groups {
        phases::group! { pub all: [super::bank] }
    }
}

/// Ticks the old schedule 8 times, in level 2 with 10 kills. Returns what the new one then logs in as
/// many ticks.
macro_rules! after_upgrade {
    ([$($old:tt)*] => [$($new:tt)*]) => {
        after_upgrade!(
            { phases: [Slow after Movement every 99 steps], systems: [wait, $($old)*] } =>
            { phases: [Slow after Movement every 99 steps], systems: [wait, $($new)*] }
        )
    };
    ({ $($old:tt)* } => { $($new:tt)* }) => {{
        schedule! { struct Old { state: Game, $($old)* } }
        schedule! { struct New { state: Game, $($new)* } }
        let scene = Some(Scene::Level(2));
        let (coins, log) = Default::default();
        let mut game = Game { scene, next: None, other_scene: scene, kills: 10, coins, log };
        game.coins.send(1);
        let mut old = Old::new();
        (0..8).for_each(|_| _ = old.tick(&mut game));
        game.log.clear();
        let save = postcard::to_allocvec(&(old, game)).unwrap();
        let (mut new, mut game): (New, Game) = postcard::from_bytes(&save).unwrap();
        (0..8).for_each(|_| _ = new.tick(&mut game));
        game.log.join(" ")
    }};
}

macro_rules! after_new_arms {
    ($place:ident { $($arms:tt)* }) => {
        after_upgrade!(
            [#[next(state.next)] match state.scene { Some(Scene::Level(n)) => { enter { pay } }, _ => {} }]
            => [#[next(state.next)] match state.$place { $($arms)* }]
        )
    };
}

#[test]
fn a_scene_stays_entered_however_its_arm_is_spelt() {
    use Scene::{Level, Title, Won};
    let logs = [
        after_new_arms!(scene { Some(self::Scene::Level(number)) => { enter { pay } }, _ => {} }),
        after_new_arms!(scene { Some(Won | Level(_)) => { enter { pay } }, _ => {} }),
        after_new_arms!(scene { Some(Title) | None => {}, _ => { enter { pay } } }),
        after_new_arms!(scene {
            Some(Level(1)) => { enter { cheer } },
            Some(Level(2..)) => { enter { pay } },
            _ => {},
        }),
    ];
    assert_eq!(logs, [""; 4]);
}

#[test]
fn the_scene_of_another_place_is_entered() {
    let log = after_new_arms!(other_scene { Some(Scene::Level(n)) => { enter { pay } }, _ => {} });
    assert_eq!(log, "pay");
}

#[test]
fn an_edge_is_known_by_its_condition_or_by_its_systems() {
    assert_eq!(
        after_upgrade!([enter state.kills >= 10 { pay }] => [enter state.kills > 9 { pay }]),
        ""
    );
    assert_eq!(
        after_upgrade!([enter state.kills > 9 { pay }] => [enter state.kills > 9 { cheer }]),
        ""
    );
    assert_eq!(
        after_upgrade!([enter state.kills > 9 { pay }] => [enter state.kills > 8 { cheer }]),
        "cheer"
    );
}

#[test]
fn one_saved_edge_stands_for_one_block() {
    let log = after_upgrade!(
        [enter state.kills > 9 { cheer }] =>
        [enter state.kills > 9 { cheer }, enter state.kills > 9 { pay, #[again] cheer }]
    );
    assert_eq!(log, "pay cheer");
}

#[test]
fn swapping_two_branches_repeats_nothing() {
    let log = after_upgrade!(
        [if state.kills < 5 { enter true { pay } } else if state.kills < 50 { enter true { pay } }] =>
        [if state.kills < 50 { enter true { pay } } else if state.kills < 5 { enter true { pay } }]
    );
    assert_eq!(log, "");
}

#[test]
fn a_reader_keeps_its_place_under_another_path_or_name() {
    #[system]
    fn collect(coins: EventReader<u8>, log: &mut Vec<String>) {
        shop::bank(coins, log);
    }
    assert_eq!(after_upgrade!([shop::bank] => [shop::groups::all]), "");
    assert_eq!(after_upgrade!([shop::bank] => [collect]), "");
    assert_eq!(after_upgrade!([shop::bank] => [shop::bank, collect]), "bank1");
}

#[test]
fn a_period_keeps_its_beat_in_another_unit() {
    let log = after_upgrade!(
        { phases: [Wave after Movement every ms(100)], systems: [spawn] } =>
        { phases: [Wave after Movement every 6 steps], systems: [spawn] }
    );
    assert_eq!(log, "11");
}

#[test]
fn a_period_that_is_long_over_runs_once() {
    let log = after_upgrade!(
        { phases: [Wave after Movement every 10 steps], systems: [spawn] } =>
        { phases: [Wave after Movement every 3 steps], systems: [spawn] }
    );
    assert_eq!(log, "8 11 14");
}

#[test]
fn a_game_has_begun_even_if_it_has_replaced_its_clock() {
    #[system]
    fn reset(#[clock] clock: &mut phases::Clock) {
        *clock = phases::Clock::default();
    }
    assert_eq!(after_upgrade!([#[order(PostUpdate)] reset] => [#[order(Startup)] pay]), "");
}

#[test]
fn phases_keep_their_beat_when_they_come_into_brackets_or_leave_them() {
    let joined = after_upgrade!(
        { phases: [Wave after Movement every 6 steps], systems: [spawn] } =>
        { phases: [[Warn, Wave] after Movement every 6 steps], systems: [spawn, #[order(Warn)] cheer] }
    );
    let parted = after_upgrade!(
        { phases: [[Warn, Wave] after Movement every 6 steps], systems: [spawn, #[order(Warn)] cheer] } =>
        { phases: [Wave after Movement every 6 steps], systems: [spawn] }
    );
    assert_eq!([joined, parted], ["cheer 11", "11"]);
}

phases::group! {
    rules: [
        enter kills > 9 { cheer },
        #[next(next)]
        match scene { Some(Scene::Level(_)) => { enter { pay }, shop::bank }, _ => {} },
    ]
}

#[test]
fn moving_blocks_into_a_group_repeats_nothing() {
    let log = after_upgrade!(
        [
            enter state.kills > 9 { cheer },
            #[next(state.next)]
            match state.scene { Some(Scene::Level(_)) => { enter { pay }, shop::bank }, _ => {} },
        ] => [rules]
    );
    assert_eq!(log, "");
}
