//! What a `match` means, for each kind of subject and of pattern.

use phases::{EventReader, Events, schedule, system};

use crate::Log;

#[system]
fn raise(score: &mut u32) {
    *score += 1;
}

#[derive(Debug, PartialEq)]
enum Scene {
    Title,
    Playing { score: u32 },
}

#[test]
fn a_name_behind_a_pointer_or_a_method_is_no_copy() {
    struct Room {
        scene: Scene,
    }
    struct Game {
        boxed: Box<Scene>,
        room: Room,
    }
    impl Game {
        fn room_mut(&mut self) -> &mut Room {
            &mut self.room
        }
    }
    schedule! {
        struct Loop {
            state: Game,
            systems: [
                match *state.boxed { Scene::Playing { score } => raise, Scene::Title => {} },
                if let Scene::Playing { score } = state.room_mut().scene { raise },
            ],
        }
    }
    let playing = |score| Scene::Playing { score };
    let mut game = Game { boxed: playing(0).into(), room: Room { scene: playing(5) } };
    Loop::new().tick(&mut game);
    assert_eq!((&*game.boxed, &game.room.scene), (&playing(1), &playing(6)));
    game.room.scene = Scene::Title;
    Loop::new().tick(&mut game);
    assert_eq!((*game.boxed, game.room.scene), (playing(2), Scene::Title));
}

#[test]
fn strings_and_constants_stand_beside_names() {
    const FULL: u32 = 3;
    struct Game {
        map: &'static str,
        title: String,
        score: u32,
        log: Log,
    }
    schedule! {
        struct Loop {
            state: Game,
            systems: [
                match state.map { "" | "menu" => {}, map => load: |map: &'static str, log: &mut Log| log.push(map) },
                match &*state.title { "cave" => note: |log: &mut Log| log.push("title"), _ => {} },
                match state.score { FULL | u32::MAX => {}, score => raise },
            ],
        }
    }
    let mut game = Game { map: "cave", title: "cave".into(), score: 2, log: Vec::new() };
    Loop::new().tick(&mut game);
    game.map = "menu";
    Loop::new().tick(&mut game);
    assert_eq!((game.log, game.score), (vec!["cave", "title", "title"], 3));
}

#[test]
fn an_expression_is_evaluated_once_however_its_arm_is_torn() {
    #[derive(Default)]
    struct Game {
        jobs: Vec<u32>,
        is_ringing: bool,
        done: Vec<u32>,
    }
    #[system]
    fn finish(score: u32, done: &mut Vec<u32>) {
        done.push(score);
    }
    #[system(after = raise, before = finish)]
    fn clear(jobs: &mut Vec<u32>) {
        jobs.pop();
    }
    schedule! {
        struct Loop {
            state: Game,
            systems: [
                match state.jobs.last().copied() {
                    Some(score) => { raise, exit state.is_ringing { stop: || () }, finish },
                    None => {},
                },
                clear,
            ],
        }
    }
    let mut game = Game { jobs: vec![10, 20], ..Game::default() };
    let mut run = Loop::new();
    (0..3).for_each(|_| _ = run.tick(&mut game));
    assert_eq!(game.done, [21, 11]);
}

#[test]
fn the_only_arm_of_a_match_may_start_and_end_the_game() {
    struct Rules {
        score: u32,
    }
    schedule! {
        struct Loop {
            state: (Rules,),
            systems: [match state.0 { Rules { score } => { #[order(Startup)] raise, #[order(Shutdown)] raise } }],
        }
    }
    let mut game = (Rules { score: 0 },);
    let mut run = Loop::new();
    run.tick(&mut game);
    run.tick(&mut game);
    run.shutdown(&mut game);
    assert_eq!(game.0.score, 2);
}

#[system]
fn listen(keys: EventReader<char>, heard: &mut String) {
    heard.extend(keys);
}

fn keys(text: &str) -> Events<char> {
    let mut queue = Events::new();
    text.chars().for_each(|key| queue.send(key));
    queue
}

#[test]
fn a_reader_under_the_top_of_a_stack_skips() {
    struct Game {
        stack: Vec<Option<Events<char>>>,
        heard: String,
    }
    schedule! { struct Loop { state: Game, systems: [match state.stack[..] { [Some(keys)] => listen, _ => {} }] } }
    let mut game = Game { stack: vec![Some(keys("old")), None], heard: String::new() };
    let mut run = Loop::new();
    run.tick(&mut game);
    game.stack.pop();
    game.stack[0].as_mut().unwrap().send('!');
    run.tick(&mut game);
    assert_eq!(game.heard, "!");
}

#[test]
fn a_reader_skips_its_own_queue_where_another_has_its_name() {
    struct Rider {
        keys: Events<char>,
        horse: Option<Events<char>>,
    }
    struct Game {
        riders: Vec<Rider>,
        heard: String,
    }
    schedule! {
        struct Loop {
            state: Game,
            systems: [for Rider { keys, horse } in state.riders { match horse { None => listen, Some(keys) => listen } }],
        }
    }
    let mut game = Game {
        riders: vec![Rider { keys: keys("walk"), horse: Some(keys("ride")) }],
        heard: String::new(),
    };
    let mut run = Loop::new();
    run.tick(&mut game);
    game.riders[0].horse = None;
    run.tick(&mut game);
    assert_eq!(game.heard, "ride");
}

#[test]
fn a_loop_and_a_pattern_reach_the_same_queue_in_an_option() {
    struct Game {
        pad: Option<Events<char>>,
        heard: String,
    }
    schedule! {
        struct Loop { state: Game, systems: [for keys in state.pad { listen }, if let Some(keys) = state.pad { listen }] }
    }
    let mut game = Game { pad: Some(keys("ab")), heard: String::new() };
    Loop::new().tick(&mut game);
    assert_eq!((&*game.heard, game.pad.unwrap().len()), ("abab", 0));
}

#[test]
fn different_constant_indices_are_different_queues() {
    const GUEST: usize = 1;
    struct Game {
        pads: [Events<char>; 2],
        heard: String,
    }
    schedule! { struct Loop { state: Game, systems: [listen(keys = pads[GUEST]), listen(keys = pads[0])] } }
    let mut game = Game { pads: [keys("host"), keys("guest ")], heard: String::new() };
    Loop::new().tick(&mut game);
    assert_eq!(game.heard, "guest host");
}

#[test]
fn state_in_a_rebinding_is_always_the_state() {
    struct Game {
        score: u32,
        bonus: Option<u32>,
    }
    schedule! {
        struct Loop {
            state: Game,
            systems: [raise(score = state.score), if let Some(score) = state.bonus { raise(score = state.score) }],
        }
    }
    let mut game = Game { score: 0, bonus: Some(0) };
    Loop::new().tick(&mut game);
    assert_eq!((game.score, game.bonus), (2, Some(0)));
}
