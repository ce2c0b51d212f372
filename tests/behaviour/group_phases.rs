//! Groups that declare phases.

use fixture_plugin::solver::{self, World};
use phases::{group, schedule};

use crate::{Log, Logged, loggers, ms};

const SUBSTEP: &str = "integrate solve solve relax";

enum Scene {
    Title,
    Level(World),
    Demo { world: World },
}

struct Game {
    physics: World,
    cloth: World,
    scene: Scene,
}

fn game(scene: Scene) -> Game {
    Game { physics: World::new(2), cloth: World::new(2), scene }
}

loggers!(wind, think(order = Think), plan(order = Think));

#[test]
fn a_plugin_is_mounted_in_one_line_and_the_game_hooks_into_its_substep() {
    schedule! {
        struct Loop {
            state: Game,
            phases: [Wind before Integrate],
            systems: [solver::all(state = physics), #[order(Wind)] wind(log = physics.log)],
        }
    }
    let mut game = game(Scene::Title);
    Loop::new().tick(&mut game);
    assert_eq!(game.physics.log.join(" "), format!("wind {SUBSTEP} wind {SUBSTEP}"));
}

#[test]
fn the_count_comes_from_whichever_scene_has_the_plugin() {
    schedule! {
        struct Loop {
            state: Game,
            systems: [
                match state.scene {
                    Scene::Title => {},
                    Scene::Level(world) => solver::all(state = world),
                    Scene::Demo { world } => solver::all(state = world),
                },
                #[order(Relax)] wind(log = physics.log),
            ],
        }
    }
    let scenes = [Scene::Title, Scene::Level(World::new(3)), Scene::Demo { world: World::new(1) }];
    for (scene, substeps) in scenes.into_iter().zip([0, 3, 1]) {
        let mut game = game(scene);
        Loop::new().tick(&mut game);
        assert_eq!(game.physics.log.len(), substeps);
        if let Scene::Level(world) | Scene::Demo { world } = game.scene {
            assert_eq!(world.log.join(" "), vec![SUBSTEP; substeps].join(" "));
        }
    }
}

#[test]
fn two_listings_with_one_count_share_their_phases() {
    schedule! {
        struct Loop {
            state: Game,
            systems: [solver::all(state = physics), solver::all(state = cloth, substeps = physics.substeps)],
        }
    }
    let mut game = game(Scene::Title);
    game.physics.substeps = 1;
    Loop::new().tick(&mut game);
    assert_eq!(game.cloth.log.join(" "), SUBSTEP);
}

#[test]
fn the_games_own_declaration_wins() {
    schedule! { struct Once { state: World, phases: [Relax after Collision], systems: [solver::all] } }
    let mut world = World::new(2);
    Once::new().tick(&mut world);
    assert_eq!(world.log.join(" "), "integrate solve solve integrate solve solve relax");
}

pub const fn period() -> std::time::Duration {
    ms(200)
}

group! { thinking: { phases: [Think after Movement every period()], systems: [think] } }
group! { planning: { systems: [plan], phases: [Think after Movement every period()] } }

#[test]
fn equal_declarations_are_one() {
    schedule! { struct Loop { state: Logged, rate: 10, systems: [planning, thinking] } }
    let (mut run, mut game) = <(Loop, Logged)>::default();
    (0..3).for_each(|_| _ = run.tick(&mut game));
    assert_eq!(game.log, Log::from(["plan", "think"]));
}
