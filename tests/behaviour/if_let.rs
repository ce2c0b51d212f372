//! `if let` is a `match` with two arms.

use phases::{schedule, system};

#[derive(Default)]
struct Game {
    health: u32,
    boss: Option<u32>,
    selected: Option<usize>,
    units: Vec<u32>,
    is_alarmed: bool,
    alarms: u32,
}

#[system]
fn heal(health: &mut u32) {
    *health += 1;
}

#[test]
fn systems_take_its_names_and_the_else_takes_the_fields() {
    schedule! {
        struct Loop { state: Game, systems: [if let Some(health) = state.boss && health < 9 { heal } else { heal }] }
    }
    let mut game = Game { boss: Some(8), ..Game::default() };
    Loop::new().tick(&mut game);
    assert_eq!((game.boss, game.health), (Some(9), 0));
    Loop::new().tick(&mut game);
    assert_eq!((game.boss, game.health), (Some(9), 1));

    let conditions = Loop::PLAN.systems().flat_map(|system| system.conditions());
    let text = "let Some(health) = state.boss && health < 9";
    assert!(conditions.eq([format!("if {text}"), format!("unless {text}")]));
}

#[test]
fn a_chain_gives_the_names_of_all_its_patterns() {
    schedule! {
        struct Loop {
            state: Game,
            systems: [
                if !state.is_alarmed
                    && let Some(index) = state.selected
                    && let Some(health) = state.units.get_mut(index)
                { heal, add: |health: &mut u32, index: usize| *health += 10 * index as u32 },
            ],
        }
    }
    let mut game = Game { selected: Some(1), units: vec![0, 0], ..Game::default() };
    Loop::new().tick(&mut game);
    game.selected = Some(2);
    Loop::new().tick(&mut game);
    assert_eq!((game.units, game.health), (vec![0, 11], 0));
}

#[test]
fn its_names_last_around_an_edge() {
    schedule! {
        struct Loop {
            state: Game,
            systems: [
                if let Some(index) = state.selected {
                    heal(health = units[index]),
                    enter state.is_alarmed { heal(health = alarms) },
                    exit state.is_alarmed { heal },
                    #[again] heal(health = units[index]),
                },
            ],
        }
    }
    let mut game = Game { selected: Some(0), units: vec![0], is_alarmed: true, ..Game::default() };
    let mut run = Loop::new();
    run.tick(&mut game);
    game.selected = None;
    run.tick(&mut game);
    assert_eq!((game.units[0], game.alarms, game.health), (2, 1, 1));
}

#[test]
fn a_name_may_hide_an_outer_one_and_may_be_written_with_ref() {
    schedule! {
        struct Loop {
            state: Game,
            systems: [for health in state.units { if let Some(ref mut health) = state.boss { heal }, heal }],
        }
    }
    let mut game = Game { boss: Some(0), units: vec![5, 7], ..Game::default() };
    Loop::new().tick(&mut game);
    assert_eq!((game.boss, game.units), (Some(2), vec![6, 8]));
}

#[test]
fn an_edge_may_test_a_pattern() {
    schedule! { struct Loop { state: Game, systems: [enter let Some(0) = state.boss { heal }] } }
    let mut game = Game::default();
    let mut run = Loop::new();
    for boss in [Some(1), Some(0), Some(0), None, Some(0)] {
        game.boss = boss;
        run.tick(&mut game);
    }
    assert_eq!(game.health, 2);
}
