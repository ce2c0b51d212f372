//! Groups that hold blocks, and what the names in those mean.

use phases::{EventWriter, Events, group, schedule, system};

use crate::{Log, loggers};

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Kind {
    #[default]
    Grunt,
    Boss,
}

#[derive(Clone, Default)]
pub struct Enemy {
    kind: Kind,
    steps: u32,
}

#[derive(Default)]
struct Run {
    enemies: Vec<Enemy>,
    wave: u32,
    shouts: Events<u32>,
    menu: u8,
    next_menu: Option<u8>,
}

#[derive(Default)]
struct Game {
    run: Option<Run>,
    next_run: Option<Option<Run>>,
    enemies: Vec<Enemy>,
    ghosts: Vec<Enemy>,
    wave: u32,
    log: Log,
}

loggers!(welcome, farewell, spawn, open, other);

#[system]
pub fn place(enemies: &mut Vec<Enemy>) {
    *enemies = vec![Enemy::default(), Enemy { kind: Kind::Boss, steps: 0 }];
}

#[system(order = Movement)]
pub fn chase(enemy: &mut Enemy) {
    enemy.steps += 1;
}

#[system(order = Movement, after = chase)]
pub fn enrage(enemy: &mut Enemy) {
    enemy.steps *= 10;
}

#[system(order = Collision)]
pub fn shout(shouts: EventWriter<u32>, wave: u32) {
    shouts.send(wave);
}

group! {
    moves: [for enemy in enemies { match enemy.kind { Kind::Boss => { enrage, chase }, _ => chase } }]
}

group! { all: [enter { place }, if wave > 0 { spawn }, moves, exit { farewell }] }

fn steps(enemies: &[Enemy]) -> Vec<u32> {
    enemies.iter().map(|enemy| enemy.steps).collect()
}

group! { greeting: [enter { welcome }] }

#[test]
fn a_module_brings_its_own_enter_conditions_and_loops() {
    schedule! {
        struct Loop {
            state: Game,
            systems: [
                #[next(state.next_run)]
                match state.run {
                    Some(run) => { all(state = run, log = state.log), greeting },
                    None => {},
                },
            ],
        }
    }
    let run = Run { wave: 1, ..Run::default() };
    let (mut game, mut game_loop) = (Game { run: Some(run), ..Game::default() }, Loop::new());
    game_loop.tick(&mut game);
    assert_eq!(steps(&game.run.as_ref().unwrap().enemies), [1, 10]);
    game.next_run = Some(None);
    game_loop.tick(&mut game);
    assert_eq!(game.log, ["welcome", "spawn", "farewell"]);
    let spawn = Loop::PLAN.system("spawn").unwrap();
    assert!(spawn.conditions().any(|condition| condition == "if run.wave > 0"));
}

#[test]
fn each_listing_is_a_loop_of_its_own() {
    schedule! { struct Loop { state: Game, systems: [moves, #[except(enrage)] moves(enemies = ghosts)] } }
    let mut game = Game::default();
    place(&mut game.enemies);
    place(&mut game.ghosts);
    Loop::new().tick(&mut game);
    assert_eq!((steps(&game.enemies), steps(&game.ghosts)), (vec![1, 10], vec![1, 1]));
}

#[system(order = Movement)]
pub fn copy(enemy: &mut Enemy, leader: &Enemy) {
    enemy.steps = leader.steps;
}

group! { follow: [for enemy in enemies { if leader.steps > enemy.steps { copy } }] }
group! { watch: [if enemies.iter().any(|enemy| enemy.steps == 0 && leader.steps > 0) { spawn }] }

#[test]
fn a_groups_own_names_capture_nothing_from_outside() {
    schedule! {
        struct Loop {
            state: Game,
            systems: [for enemy in state.ghosts { watch(leader = enemy), follow(leader = enemy) }],
        }
    }
    let ghosts = vec![Enemy { steps: 5, ..Enemy::default() }];
    let mut game = Game { enemies: vec![Enemy::default()], ghosts, ..Game::default() };
    Loop::new().tick(&mut game);
    assert_eq!((steps(&game.enemies), game.log), (vec![5], vec!["spawn"]));
}

pub fn is_odd(number: &u32) -> bool {
    number % 2 == 1
}

group! {
    tests: [
        if is_odd(wave) && wave == &3 && *wave == 3 && [3].iter().any(|one| one == wave) { spawn },
        if let 3 = wave && state.wave.pow(2) == 9 && matches!(*wave, 3) { other },
    ]
}

#[test]
fn a_free_name_works_alike_for_a_field_and_for_a_patterns_name() {
    schedule! {
        struct Loop {
            state: Game,
            systems: [tests, match state.run { Some(Run { wave, .. }) => tests, None => {} }],
        }
    }
    let run = Run { wave: 3, ..Run::default() };
    let mut game = Game { run: Some(run), wave: 3, ..Game::default() };
    Loop::new().tick(&mut game);
    assert_eq!(game.log, ["spawn", "other", "spawn", "other"]);
}

group! {
    menus: [
        #[next(next_menu)]
        match menu {
            0 => {},
            #[cfg(any())]
            NoSuchThing::AtAll => no_such_system,
            _ => { enter { open } },
        },
    ]
}

#[test]
fn a_group_may_own_its_scenes() {
    schedule! {
        struct Loop {
            state: Game,
            systems: [
                #[next(state.next_run)]
                match state.run { Some(run) => menus(state = run, log = state.log), None => {} },
            ],
        }
    }
    let run = Run { next_menu: Some(2), ..Run::default() };
    let mut game = Game { run: Some(run), ..Game::default() };
    Loop::new().tick(&mut game);
    assert_eq!((game.run.unwrap().menu, game.log), (2, vec!["open"]));
}

#[test]
fn an_output_may_be_named_through_a_pattern() {
    #[system(order = OnCollision)]
    fn hear(#[each(shouts)] _wave: &u32, log: &mut Log) {
        log.push("heard");
    }
    schedule! {
        struct Loop {
            state: Game,
            outputs: [run.shouts],
            systems: [
                #[next(state.next_run)]
                match state.run {
                    Some(run) => { shout(state = run), if state.wave == 0 { hear(shouts = run.shouts) } },
                    None => {},
                },
            ],
        }
    }
    let (mut game_loop, mut game) = <(Loop, Game)>::default();
    for wave in [0, 1] {
        (game.wave, game.next_run) = (wave, Some(Some(Run { wave: 4, ..Run::default() })));
        game_loop.tick(&mut game);
        assert!(game.run.as_mut().unwrap().shouts.drain().eq([4]));
    }
    assert_eq!(game.log, ["heard"]);
}

group! { forked: [parallel { place, place(enemies = ghosts) }] }

#[test]
fn a_group_may_fork() {
    schedule! { struct Loop { state: Game, join: rayon::join, systems: [forked] } }
    assert!(Loop::PLAN.systems().all(|system| system.beside().count() == 1));
    let mut game = Game::default();
    Loop::new().tick(&mut game);
    assert_eq!(game.enemies.len() + game.ghosts.len(), 4);
}
