//! A save of one version of a game, loaded by the next.

use phases::{EventReader, Events, Time, schedule, system};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::ms;

#[derive(Default, Serialize, Deserialize)]
struct Game {
    is_won: bool,
    is_lost: bool,
    coins: Events<u8>,
    scene: u8,
    next: Option<u8>,
    log: Vec<String>,
    other_log: Vec<String>,
}

impl Game {
    fn ran(&mut self) -> String {
        std::mem::take(&mut self.log).join(" ")
    }
}

/// Saves in one version, and loads in another.
fn upgrade<New: DeserializeOwned>(old: &impl Serialize, game: &Game) -> (New, Game) {
    let save = postcard::to_allocvec(&(old, game)).unwrap();
    let (new, mut game): (New, Game) = postcard::from_bytes(&save).unwrap();
    game.log.clear();
    game.other_log.clear();
    (new, game)
}

macro_rules! loggers {
    ($($name:ident),*) => {$(
        #[system]
        fn $name(log: &mut Vec<String>) {
            log.push(stringify!($name).into());
        }
    )*};
}

loggers!(pay, mourn, cheer, load, store);

macro_rules! readers {
    ($($name:ident in $phase:ident),*) => {$(
        #[system(order = $phase)]
        pub fn $name(coins: EventReader<u8>, log: &mut Vec<String>) {
            log.extend(coins.map(|coin| format!("{}{coin}", stringify!($name))));
        }
    )*};
}

readers!(chime in Update, bank in Movement, glint in Input);

#[system(order = Think)]
fn think(log: &mut Vec<String>, time: Time) {
    log.push(time.elapsed().as_millis().to_string());
}

/// Declares a version of the schedule.
macro_rules! version {
    ($name:ident, [$($entries:tt)*] $($keys:tt)*) => {
        schedule! { struct $name { state: Game, systems: [$($entries)*] $($keys)* } }
    };
}

version!(First, [enter state.is_won { pay }, enter state.is_lost { mourn }, chime, bank]);

/// The reward is paid, and `chime` has had coin 1, which `bank` still waits for. Coin 2 is new.
fn after_first<New: DeserializeOwned>() -> (New, Game) {
    let mut run = First::new();
    let mut game = Game { is_won: true, ..Game::default() };
    game.coins.send(1);
    run.update(&mut game, ms(1));
    assert_eq!(game.ran(), "pay chime1");
    game.coins.send(2);
    upgrade(&run, &game)
}

macro_rules! next_tick_after_first {
    ($($entries:tt)*) => {{
        version!(Second, [$($entries)*]);
        let (mut run, mut game) = after_first::<Second>();
        run.tick(&mut game);
        assert!(game.coins.is_empty());
        game
    }};
}

#[test]
fn blocks_and_readers_may_swap_places() {
    let mut game = next_tick_after_first!(
        enter state.is_lost { mourn },
        enter state.is_won { pay },
        #[order(Input)] bank,
        #[order(PostUpdate)] chime,
    );
    assert_eq!(game.ran(), "bank1 bank2 chime2");
}

#[test]
fn new_parts_start_afresh_and_the_others_are_untouched() {
    let mut game = next_tick_after_first!(
        enter state.is_won { cheer },
        enter state.is_won { pay },
        enter state.is_won { pay(log = other_log) },
        glint,
        chime,
        #[order(Input)] chime(log = other_log),
        bank,
    );
    assert_eq!(game.ran(), "glint1 glint2 cheer chime2 bank1 bank2");
    assert_eq!(game.other_log, ["chime1", "chime2", "pay"]);
}

#[test]
fn a_second_listing_of_a_reader_is_the_new_one() {
    let mut game = next_tick_after_first!(
        #[order(Input)]
        chime,
        store,
        chime
    );
    assert_eq!(game.ran(), "chime1 chime2 store chime2");
}

#[test]
fn parts_may_be_removed() {
    assert_eq!(next_tick_after_first!(bank).ran(), "bank1 bank2");
    assert_eq!(next_tick_after_first!(chime).ran(), "chime2");
}

#[test]
fn a_part_survives_a_move_into_a_block_a_group_or_another_phase() {
    let mut game = next_tick_after_first!(
        if !state.is_lost {
            enter state.is_won { #[order(PostUpdate)] pay },
            #[order(Input)] crate::edits::chime,
        },
        money,
    );
    assert_eq!(game.ran(), "chime2 bank1 bank2");
}

phases::group! { money: [bank] }

#[test]
fn a_block_whose_systems_spread_over_phases_does_not_fire_again() {
    version!(Old, [enter state.is_won { pay, cheer }]);
    version!(New, [enter state.is_won { pay, store, #[order(PostUpdate)] cheer, #[order(Input)] mourn }]);
    let mut old = Old::new();
    let mut game = Game { is_won: true, ..Game::default() };
    old.tick(&mut game);
    let (mut new, mut game) = upgrade::<New>(&old, &game);
    new.tick(&mut game);
    assert_eq!(game.ran(), "mourn", "only the phase that has nothing of the old block is new");
}

#[test]
fn a_scene_is_not_entered_again_when_arms_are_added_and_reordered() {
    version!(
        Old,
        [
            #[next(state.next)]
            match state.scene {
                1 => {
                    enter { load }
                }
                _ => {}
            }
        ]
    );
    version!(New, [
        enter state.is_won { pay },
        #[next(state.next)]
        match state.scene { 0 => {}, 2 => { enter { cheer } }, 1 => { enter { load }, exit { store } }, _ => {} },
    ]);
    let mut old = Old::new();
    let mut game = Game { scene: 1, ..Game::default() };
    old.tick(&mut game);
    let (mut new, mut game) = upgrade::<New>(&old, &game);
    game.next = Some(2);
    new.tick(&mut game);
    assert_eq!(game.ran(), "store cheer");
}

#[test]
fn a_period_may_change_at_any_moment() {
    version!(Old, [think], rate: 10, phases: [Think after Movement every ms(500)]);
    version!(New, [think], rate: 10, phases: [Think after Movement every ms(300)]);
    version!(InSteps, [think], rate: 10, phases: [Think after Movement every 3 steps]);
    let mut old = Old::new();
    (0..5).for_each(|_| _ = old.tick(&mut Game::default()));
    // The last run was at 500. From 800 on the new period is over, and the phase runs at once.
    for expected in ["800 1100", "800 1100", "800 1100", "800 1100", "900 1200"] {
        let (mut new, mut game) = upgrade::<New>(&old, &Game::default());
        (0..6).for_each(|_| _ = new.tick(&mut game));
        assert_eq!(game.ran(), expected);

        let (mut in_steps, mut game) = upgrade::<InSteps>(&old, &Game::default());
        (0..6).for_each(|_| _ = in_steps.tick(&mut game));
        assert_eq!(game.log.len(), expected.split(' ').count());
        old.tick(&mut Game::default());
    }
}

#[test]
fn a_new_phase_first_runs_after_a_whole_period() {
    version!(Old, [], rate: 10);
    version!(New, [think], rate: 10, phases: [Think after Update every ms(500)]);
    let mut old = Old::new();
    (0..13).for_each(|_| _ = old.tick(&mut Game::default()));
    let (mut new, mut game) = upgrade::<New>(&old, &Game::default());
    (0..7).for_each(|_| _ = new.tick(&mut game));
    let (mut again, mut later) = upgrade::<New>(&new, &game);
    (0..7).for_each(|_| _ = again.tick(&mut later));
    assert_eq!([game.ran(), later.ran()], ["1800", "2300"]);
}

#[test]
fn declared_settings_follow_the_new_version_and_those_set_at_run_time_stay() {
    version!(Old, [], rate: 30, max_steps: 4);
    version!(New, [], rate: 60, max_steps: 9);
    let settings = |old: &Old| {
        // A version in between must not lose what was set.
        let (same, game) = upgrade::<Old>(old, &Game::default());
        let (new, _) = upgrade::<New>(&same, &game);
        (new.clock().rate(), new.clock().max_steps())
    };
    let mut old = Old::new();
    old.update(&mut Game::default(), ms(50));
    assert_eq!(settings(&old), (60, 9));
    old.clock_mut().set_rate(30).unwrap();
    assert_eq!(settings(&old), (30, 9));
    old.clock_mut().set_max_steps(2).unwrap();
    assert_eq!(settings(&old), (30, 2));
}

#[test]
fn startup_runs_only_in_a_game_that_had_not_begun_and_shutdown_runs_again() {
    version!(Bare, []);
    version!(
        Full,
        [
            #[order(Startup)]
            load,
            #[order(Shutdown)]
            store
        ]
    );
    let play = |(mut run, mut game): (Full, Game)| {
        run.tick(&mut game);
        run.shutdown(&mut game);
        (game.ran(), run)
    };
    let mut game = Game::default();
    let mut bare = Bare::new();
    assert_eq!(play(upgrade(&bare, &game)).0, "load store");
    bare.update(&mut game, ms(1));
    assert_eq!(play(upgrade(&bare, &game)).0, "store");

    let (ran, shut_down) = play(upgrade(&Full::new(), &game));
    assert_eq!(ran, "load store");
    assert_eq!(play(upgrade(&shut_down, &game)).0, "store");
}
