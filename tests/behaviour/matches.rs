//! `match` blocks, and the names that their patterns give to systems.

use phases::{group, schedule, system};

#[derive(Debug, Default, PartialEq)]
struct Player {
    lives: u32,
    x: i32,
}

#[derive(Debug, Default, PartialEq)]
struct Level {
    player: Player,
    score: u32,
    boss: Option<Player>,
}

#[derive(Debug, PartialEq)]
enum Scene {
    Menu(u32),
    Playing(Level),
    Over,
}

struct Game {
    scene: Scene,
    score: u32,
    log: Vec<String>,
}

impl Game {
    fn player(&mut self) -> Option<&mut Player> {
        if let Scene::Playing(level) = &mut self.scene { Some(&mut level.player) } else { None }
    }
}

fn playing(lives: u32) -> Game {
    let level = Level { player: Player { lives, x: 0 }, score: 7, boss: None };
    Game { scene: Scene::Playing(level), score: 100, log: Vec::new() }
}

#[system]
fn browse(menu: &mut u32, log: &mut Vec<String>) {
    *menu += 1;
    log.push(format!("browse {menu}"));
}

#[system(order = Movement)]
fn steer(player: &mut Player) {
    player.x += 1;
}

#[system]
fn tell(score: u32, log: &mut Vec<String>) {
    log.push(format!("score {score}"));
}

#[system(order = Render)]
fn draw(player: &Player, #[target] screen: &mut String) {
    *screen += &format!("x={} ", player.x);
}

group! { actor: [steer, draw] }

#[test]
fn the_first_arm_that_matches_runs_with_its_names() {
    schedule! {
        struct Loop {
            state: Game,
            target: String,
            systems: [
                match state.scene {
                    Scene::Menu(menu) => { browse },
                    Scene::Playing(Level { player, .. }) if player.lives > 0 => { actor }
                    Scene::Playing(level) => tell(score = level.score),
                    Scene::Over => {},
                },
            ],
        }
    }
    let mut run = Loop::new();
    let mut screen = String::new();
    let mut game = playing(1);
    run.frame(&mut game, &mut screen, 2.0 / 60.0);
    assert_eq!((&*screen, game.log.len()), ("x=2 ", 0));

    let mut game = playing(0);
    run.frame(&mut game, &mut screen, 1.0 / 60.0);
    game.scene = Scene::Menu(4);
    run.frame(&mut game, &mut screen, 1.0 / 60.0);
    assert_eq!(screen, "x=2 ");
    assert_eq!(game.log, ["score 7", "browse 5"]);
}

#[test]
fn a_name_hides_the_field_and_an_inner_name_the_outer() {
    #[system]
    fn tell_boss(#[from(player.lives)] lives: u32, log: &mut Vec<String>) {
        log.push(format!("lives {lives}"));
    }
    schedule! {
        struct Loop {
            state: Game,
            systems: [
                match &mut state.scene {
                    Scene::Playing(Level { player, score, boss }) => {
                        tell,
                        tell(score = state.score),
                        match boss { Some(player) => { tell_boss }, None => {} },
                        tell_boss,
                    },
                    _ => { tell },
                },
            ],
        }
    }
    let mut game = playing(3);
    let Scene::Playing(level) = &mut game.scene else { unreachable!() };
    level.boss = Some(Player { lives: 9, x: 0 });
    Loop::new().tick(&mut game);
    assert_eq!(game.log, ["score 7", "score 100", "lives 9", "lives 3"]);
}

#[test]
fn a_condition_uses_a_name_as_a_value_or_as_a_reference() {
    fn is_alive(player: &Player) -> bool {
        player.lives > 0
    }
    schedule! {
        struct Loop {
            state: Game,
            systems: [
                match state.scene {
                    Scene::Menu(menu) if menu > 3 && *menu < 6 => { browse },
                    Scene::Playing(Level { player, score, .. }) => {
                        if is_alive(player) && score + 1 == 8 { steer, tell },
                    },
                    _ => {},
                },
                match state.score { 0..100 => {}, score => { tell } },
            ],
        }
    }
    let mut game = playing(1);
    Loop::new().tick(&mut game);
    game.scene = Scene::Menu(4);
    game.score = 0;
    for _ in 0..3 {
        Loop::new().tick(&mut game);
    }
    assert_eq!(game.log, ["score 7", "score 100", "browse 5", "browse 6"]);
}

#[test]
fn an_expression_gives_references_smart_pointers_and_values() {
    #[system]
    fn show(item: &impl std::fmt::Debug, log: &mut Vec<String>) {
        log.push(format!("{item:?} {}", size_of_val(item)));
    }
    #[system]
    fn reset<T: Default>(player: &mut T) {
        *player = T::default();
    }
    schedule! {
        struct Loop {
            state: Game,
            systems: [
                match state.player() { Some(player) => { reset, steer }, None => {} },
                match (state.score + 1, Box::new(5_u32), &state.score) {
                    (menu, boxed, score) if menu > 100 => {
                        browse, tell(score = boxed), tell, show(item = score),
                    },
                    _ => {},
                },
            ],
        }
    }
    let mut game = playing(3);
    Loop::new().tick(&mut game);
    assert_eq!(game.player(), Some(&mut Player { lives: 0, x: 1 }));
    assert_eq!(game.log, ["browse 102", "score 5", "score 100", "100 4"]);
}

#[test]
fn the_state_itself_can_be_matched_and_a_system_named_like_a_name() {
    #[system]
    fn menu(menu: &mut u32) {
        *menu += 1;
    }
    schedule! {
        struct Loop { state: Scene, systems: [match state { Scene::Menu(menu) => menu, _ => {} }] }
    }
    let mut scene = Scene::Menu(0);
    Loop::new().tick(&mut scene);
    assert_eq!(scene, Scene::Menu(1));
}

#[test]
fn an_arm_can_be_left_out_of_a_build() {
    schedule! {
        struct Loop {
            state: Game,
            systems: [
                match state.scene {
                    #[cfg(any())]
                    Scene::Editor(editor) if editor.is_open => { edit },
                    #[cfg(all())]
                    #[order(Render)]
                    Scene::Over => {},
                    _ => { tell },
                },
            ],
        }
    }
    let mut game = playing(1);
    Loop::new().tick(&mut game);
    game.scene = Scene::Over;
    Loop::new().tick(&mut game);
    assert_eq!(game.log, ["score 100"]);
}

#[test]
fn the_plan_shows_a_name_as_a_part_of_the_matched_place() {
    #[system]
    fn follow(_player: &Player) {}
    #[system(order = PostUpdate)]
    fn earn(_score: &mut u32) {}
    schedule! {
        struct Loop {
            state: Game,
            systems: [
                match state.scene { Scene::Playing(Level { player, .. }) => { follow }, _ => {} },
                match state.scene {
                    Scene::Playing(level) if level.score > 0 => {
                        steer(player = level.player), earn(score = level.score),
                    },
                    _ => { tell },
                },
            ],
        }
    }
    Loop::new().tick(&mut playing(1));
    let steer = Loop::PLAN.system("steer").unwrap();
    assert!(steer.writes().eq(["scene.Playing.player"]));
    assert!(steer.reads().eq(["scene", "scene.Playing.score"]));
    assert!(steer.conditions().eq(["in Scene::Playing if level.score > 0"]));
    assert!(Loop::PLAN.system("tell").unwrap().conditions().eq(["state.scene is _"]));

    // Writing the player or the score leaves the variant as it is, and neither is the other.
    let lags: Vec<String> =
        Loop::PLAN.system("follow").unwrap().lags().map(|lag| lag.to_string()).collect();
    assert_eq!(
        lags,
        ["follow in Update reads scene.Playing.player before steer in Movement writes it"]
    );
}
