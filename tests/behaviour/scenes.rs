//! `#[next]`: changes of scene, with `enter { }` and `exit { }`.

use phases::{EventReader, EventWriter, Events, PhaseKind, Time, schedule, system};

#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Level {
    number: u32,
    is_loaded: bool,
    is_players_turn: bool,
    next_turn: Option<bool>,
}

#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
enum Scene {
    #[default]
    Menu,
    Playing(Level),
}

fn level(number: u32) -> Option<Scene> {
    Some(Scene::Playing(Level { number, ..Level::default() }))
}

type Log = Vec<String>;

#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Game {
    scene: Scene,
    next: Option<Scene>,
    keys: Events<char>,
    log: Log,
}

impl Game {
    fn ran(&mut self) -> String {
        std::mem::take(&mut self.log).join(" ")
    }
}

#[system]
fn say<const LETTER: char>(log: &mut Log) {
    log.push(LETTER.into());
}

#[system(order = Startup)]
fn load(level: &mut Level, log: &mut Log, time: Time) {
    assert!(time.delta().is_zero() && !level.is_loaded);
    level.is_loaded = true;
    log.push(format!("load{}", level.number));
}

#[system]
fn bank(level: &Level, log: &mut Log) {
    log.push(format!("bank{}", level.number));
}

#[system]
fn play(level: &Level, log: &mut Log) {
    assert!(level.is_loaded);
    log.push("play".into());
}

#[system(order = Render)]
fn draw(level: &Level, #[target] screen: &mut String) {
    assert!(level.is_loaded);
    screen.push('#');
}

#[test]
fn each_mode_exits_before_the_next_enters() {
    #[derive(Default)]
    struct Modes {
        is_playing: bool,
        next: Option<bool>,
        cursor: Option<&'static str>,
    }
    #[system]
    fn clear(cursor: &mut Option<&'static str>) {
        *cursor = None;
    }
    schedule! {
        struct Loop {
            state: Modes,
            systems: [
                #[next(state.next)]
                match state.is_playing {
                    false => {
                        enter { hand: |cursor: &mut Option<&'static str>| *cursor = Some("hand") },
                        exit { clear },
                    },
                    true => {
                        enter { sight: |cursor: &mut Option<&'static str>| *cursor = Some("sight") },
                        exit { clear },
                    },
                },
            ],
        }
    }
    let mut run = Loop::new();
    let mut modes = Modes::default();
    let cursors = [None, Some(true), Some(false)].map(|next| {
        modes.next = next;
        run.tick(&mut modes);
        modes.cursor.unwrap()
    });
    assert_eq!(cursors, ["hand", "sight", "hand"]);
}

#[test]
fn nothing_of_a_scene_runs_or_is_drawn_before_it_is_entered() {
    schedule! {
        struct Loop {
            state: Game,
            target: String,
            systems: [
                #[next(state.next)]
                match state.scene {
                    Scene::Menu => { #[order(PostUpdate)] start: |next: &mut Option<Scene>| *next = level(1) },
                    Scene::Playing(level) => {
                        enter { load },
                        #[order(Input)] play,
                        #[order(BeforeRender)] play,
                        draw,
                    },
                },
                #[order(Startup)] say::<'s'>,
            ],
        }
    }
    let mut game = Game::default();
    let mut screen = String::new();
    Loop::new().frame(&mut game, &mut screen, 0.0);
    assert_eq!((&*game.ran(), &*screen), ("s load1 play", "#"));

    // A first frame may be drawn before any update, and the caller may replace the scene.
    let mut run = Loop::new();
    let mut game = Game { scene: level(2).unwrap(), ..Game::default() };
    run.render(&game, &mut screen);
    assert_eq!(screen, "#");
    run.frame(&mut game, &mut screen, 0.0);
    assert_eq!((&*game.ran(), &*screen), ("s load2 play play", "##"));
}

#[test]
fn the_same_variant_again_is_a_change_also_between_steps() {
    #[system(order = Collision)]
    fn advance(next: &mut Option<Scene>, time: Time) {
        if time.steps() < 2 {
            *next = level(2);
        }
    }
    schedule! {
        struct Loop {
            state: Game,
            systems: [
                #[next(state.next)]
                match state.scene {
                    Scene::Menu => {},
                    Scene::Playing(level) => {
                        enter { load }, exit { bank }, advance, #[order(OnCollision)] play,
                    },
                },
            ],
        }
    }
    let mut run = Loop::new();
    let mut game = Game { next: level(1), ..Game::default() };
    run.update(&mut game, 3.0 / 60.0);
    run.shutdown(&mut game);
    assert_eq!(game.ran(), "load1 bank1 load2 play bank2 load2 play play");
}

schedule! {
    struct Turns {
        state: Game,
        profile: timings,
        phases: [Think after Update repeat 2],
        systems: [
            #[next(state.next)]
            match state.scene {
                Scene::Menu => { enter { say::<'M'> } },
                Scene::Playing(level) => {
                    exit { bank },
                    #[next(level.next_turn)]
                    match level.is_players_turn {
                        true => { enter { say::<'P'> }, exit { say::<'p'> } },
                        false => {
                            enter { say::<'E'> },
                            exit { say::<'e'> },
                            #[order(Think)] hunt: |level: &mut Level| level.next_turn = Some(true),
                        },
                    },
                    enter { load },
                },
            },
        ],
    }
}

#[test]
fn an_inner_scene_enters_after_the_outer_and_exits_before_it() {
    let mut run = Turns::new();
    let mut game = Game { next: level(1), ..Game::default() };
    run.tick(&mut game);
    assert_eq!(game.ran(), "M load1 E e P");
    game.next = Some(Scene::Menu);
    run.tick(&mut game);
    assert_eq!(game.ran(), "p bank1 M");
    assert_eq!(
        run.timings()
            .systems()
            .iter()
            .filter(|one| one.name() == "load")
            .map(|one| one.calls())
            .sum::<u64>(),
        1
    );

    let kinds: Vec<PhaseKind> = Turns::PLAN.phases().map(|phase| phase.kind()).collect();
    assert_eq!(kinds, [PhaseKind::SceneChange, PhaseKind::SceneChange, PhaseKind::Frame]);
    assert!(
        Turns::PLAN.system("hunt").unwrap().changes_scenes().eq(["scene.Playing.is_players_turn"])
    );
}

#[cfg(feature = "serde")]
#[test]
fn a_loaded_game_goes_on_in_its_scene() {
    let mut run = Turns::new();
    let mut game = Game { next: level(1), ..Game::default() };
    run.tick(&mut game);
    game.ran();
    let saved = serde_json::to_string(&(game, run)).unwrap();
    let (mut game, mut run): (Game, Turns) = serde_json::from_str(&saved).unwrap();
    run.tick(&mut game);
    assert_eq!(game.ran(), "");
}

#[test]
fn the_key_that_closes_a_menu_is_not_a_jump() {
    #[system(order = Input)]
    fn close(#[each(keys)] _key: &char, next: &mut Option<Scene>) {
        *next = level(1);
    }
    #[system]
    fn press<const KEY: char>(keys: EventWriter<char>) {
        keys.send(KEY);
    }
    #[system(order = Movement)]
    fn jump(keys: EventReader<char>, log: &mut Log) {
        log.extend(keys.map(char::to_string));
    }
    schedule! {
        struct Loop {
            state: Game,
            systems: [
                #[next(state.next)]
                match state.scene {
                    Scene::Menu => { close, exit { press::<'x'> } },
                    Scene::Playing(_) => { enter { press::<'e'> }, jump },
                },
            ],
        }
    }
    let mut game = Game::default();
    game.keys.send(' ');
    Loop::new().tick(&mut game);
    assert_eq!(game.ran(), "x e");
}

#[test]
fn changes_follow_each_other_up_to_sixteen_in_a_row() {
    #[system]
    fn skip(level: &Level, next: &mut Option<Scene>) {
        *next = self::level(level.number + 1).filter(|_| level.number < 20);
    }
    schedule! {
        struct Loop {
            state: Game,
            systems: [
                #[next(state.next)]
                match state.scene { Scene::Playing(level) => { enter { load, skip } }, _ => {} },
            ],
        }
    }
    let mut run = Loop::new();
    let mut game = Game { next: level(1), ..Game::default() };
    run.tick(&mut game);
    assert_eq!(game.log.len(), 16);
    run.tick(&mut game);
    assert_eq!((game.log.len(), game.next), (20, None));
}

#[test]
fn a_failed_exit_is_finished_before_the_scene_changes() {
    #[system]
    fn fail(level: &Level) -> Result<(), u32> {
        Err(level.number)
    }
    schedule! {
        struct Loop {
            state: Game,
            error: u32,
            systems: [
                #[next(state.next)]
                match state.scene {
                    Scene::Playing(level) => { enter { load }, exit { fail, bank }, play },
                    Scene::Menu => {},
                },
            ],
        }
    }
    let mut run = Loop::new();
    let mut game = Game { next: level(1), ..Game::default() };
    run.tick(&mut game).unwrap();
    game.next = level(2);
    let error = run.tick(&mut game).unwrap_err();
    assert_eq!((error.system(), error.phase()), ("fail", "scene exit"));
    run.tick(&mut game).unwrap();
    assert_eq!(game.ran(), "load1 play bank1 load2 play");
}

#[test]
fn a_scene_that_comes_with_a_new_state_is_entered_before_it_runs() {
    #[system]
    fn restart(#[state] game: &mut Game) {
        if game.scene == Scene::Menu {
            *game = Game { scene: level(5).unwrap(), ..Game::default() };
        }
    }
    schedule! {
        struct Loop {
            state: Game,
            systems: [
                restart,
                #[next(state.next)]
                match state.scene {
                    Scene::Playing(level) => { enter { load }, play, #[order(PostUpdate)] play },
                    #[cfg(any())]
                    Scene::Editor => { #[next(state.next_tool)] match state.tool { _ => {} } },
                    Scene::Menu => {},
                },
            ],
        }
    }
    let mut game = Game::default();
    Loop::new().tick(&mut game);
    assert_eq!(game.ran(), "load5 play");
}
