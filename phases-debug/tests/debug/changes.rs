use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use phases::{EventReader, Events, schedule, system};
use phases_debug::{Recorder, Recording};
use serde::Serialize;

use crate::arena::{self, Game};
use crate::ms;

fn lines(recording: &Recording, path: &str) -> Vec<String> {
    recording.changes_of(path).map(|change| change.to_string()).collect()
}

#[test]
fn a_change_names_its_step_its_system_and_its_values() {
    let recording = arena::usual();
    let expected = [
        "step 1, OnCollision, hurt: player.hp 3 -> 2",
        "step 7, OnCollision, hurt: player.hp 2 -> 1",
    ];
    assert_eq!(lines(&recording, "player.hp"), expected);
    assert_eq!(lines(&recording, "player"), expected);

    let change = recording.changes_of("player").last().unwrap();
    assert_eq!(
        (change.system(), change.path(), change.steps(), change.frame()),
        ("hurt", "player.hp", 7, 3)
    );
    assert_eq!(change.after().unwrap().as_f64(), Some(1.0));
}

#[test]
fn a_range_of_steps_has_just_the_changes_of_those() {
    let recording = arena::usual();
    for steps in [0..1, 3..4, 5..9, 10..99] {
        let expected = recording.changes_of("").filter(|change| steps.contains(&change.steps()));
        assert!(recording.changes_in("", steps.clone()).eq(expected), "{steps:?}");
    }
}

#[test]
fn a_path_may_have_indices_and_stars() {
    let recording = arena::usual();
    assert_eq!(
        lines(&recording, "enemies[2]"),
        [
            "step 0, Movement, approach: enemies[2].x 9.0 -> 8.5",
            "step 1, Movement, approach: enemies[2].x 8.5 -> 8.0",
            "step 1, Collision, strike: enemies[2] {x: 8.0} -> missing",
        ]
    );
    assert_eq!(
        recording.changes_of("enemies[*].x").filter(|change| change.steps() == 0).count(),
        3
    );
    let paths =
        ["enemies[2].x", "enemies[*].x", "hits[0]", "", "enemies[3]", "play", "player.hp.x", "]["];
    assert_eq!(
        paths.map(|path| recording.has_path(path)),
        [true, true, true, true, false, false, false, true]
    );
}

#[test]
fn an_item_that_is_removed_is_one_change_and_a_queue_is_its_events() {
    let recording = arena::usual();
    let strike = recording.frame(0).unwrap().runs().rfind(|run| run.system() == "strike").unwrap();
    let changes: Vec<String> = strike.changes().iter().map(|change| change.summary()).collect();
    assert_eq!(changes, ["enemies[0] {x: 0.0} -> missing", "hits[0] missing -> 1"]);
}

#[test]
fn an_ignored_path_has_no_changes() {
    let recording =
        arena::play(Recorder::new().ignoring("enemies[*].x").ignoring("hits"), Game::new(), 5, 200);
    let systems = |recording: &Recording| {
        Vec::from_iter(recording.changes_of("").map(|one| one.system().to_owned()))
    };
    assert_eq!(systems(&recording.ignoring("camera")), ["strike", "hurt", "strike", "hurt"]);
}

#[test]
fn every_state_comes_back_forwards_and_backwards() {
    #[derive(Default, Serialize)]
    struct Pile {
        first: Vec<u16>,
        text: String,
        choice: Option<(u8, Vec<bool>)>,
        last: Vec<u64>,
    }
    #[system]
    fn stir(#[state] pile: &mut Pile, #[host] host: &mut (fastrand::Rng, Vec<String>)) {
        let (rng, seen) = host;
        match rng.u8(..7) {
            0 => pile.first.insert(rng.usize(..=pile.first.len()), rng.u16(..)),
            1 => pile.first.truncate(rng.usize(..40)),
            2 => pile.text = "x".repeat(rng.usize(..70)),
            3 => pile.choice = rng.bool().then(|| (rng.u8(..), vec![true; rng.usize(..20)])),
            4 => pile.last.resize(rng.usize(..30), rng.u64(..)),
            5 => pile.last.iter_mut().step_by(3).for_each(|item| *item = rng.u64(..)),
            _ => {}
        }
        let choice = pile
            .choice
            .as_ref()
            .map_or("None".into(), |(number, list)| format!("[{number}, {list:?}]"));
        seen.push(format!(
            "{{first: {:?}, text: {:?}, choice: {choice}, last: {:?}}}",
            pile.first, pile.text, pile.last
        ));
    }
    schedule! {
        struct Loop { state: Pile, host: (fastrand::Rng, Vec<String>), observe: true, systems: [stir, #[again] stir] }
    }
    let mut host = (fastrand::Rng::with_seed(4), Vec::new());
    let mut recorder = Recorder::new();
    let mut pile = Pile::default();
    (0..1000).for_each(|_| _ = Loop::new().tick_with(&mut pile, &mut host, &mut recorder));
    let recording = recorder.finish();

    let first = recording.frames().next().unwrap().runs().next();
    let forwards = std::iter::successors(first, |run| run.next());
    assert!(forwards.clone().map(|run| run.state_after().to_string()).eq(host.1.iter().cloned()));
    let backwards = std::iter::successors(forwards.last(), |run| run.previous());
    assert!(
        backwards.map(|run| run.state_before().to_string()).take(1999).eq(host
            .1
            .into_iter()
            .rev()
            .skip(1))
    );
}

#[test]
fn what_the_caller_and_the_schedule_change_is_not_blamed_on_a_system() {
    #[derive(Default, Serialize)]
    struct Scenes {
        is_playing: bool,
        next: Option<bool>,
        keys: Events<char>,
    }
    #[system]
    fn start(next: &mut Option<bool>) {
        *next = Some(true);
    }
    #[system]
    fn read(_keys: EventReader<char>) {}
    #[system]
    fn rest() {}
    schedule! {
        struct Loop {
            state: Scenes,
            observe: true,
            systems: [
                rest,
                #[next(state.next)]
                match state.is_playing { true => { read, enter { rest } }, false => { #[after(read)] start } },
            ],
        }
    }
    let mut game = Scenes::default();
    let mut run = Loop::new();
    let mut recorder = Recorder::new();
    game.keys.send('a');
    run.tick_with(&mut game, &mut recorder);
    game.keys.send('b');
    run.tick_with(&mut game, &mut recorder);
    assert_eq!(
        lines(&recorder.finish(), ""),
        [
            "step 0, the schedule: keys[0] \"a\" -> missing",
            "step 0, Update, start: next None -> true",
            "step 0, the schedule: is_playing false -> true",
            "step 0, the schedule: next true -> None",
            "step 1, the caller: keys[0] missing -> \"b\"",
            "step 1, Update, read: keys[0] \"b\" -> missing",
        ]
    );
}

#[test]
fn a_system_that_fails_or_panics_keeps_its_changes() {
    #[system]
    fn stumble(#[state] count: &mut u8) -> Result<(), ()> {
        *count += 1;
        match count {
            1 => Err(()),
            2 => resume_unwind(Box::new(())),
            _ => Ok(()),
        }
    }
    schedule! { struct Loop { state: u8, error: (), observe: true, systems: [stumble] } }
    let mut count = 0;
    let mut recorder = Recorder::new();
    (0..3).for_each(|_| {
        _ = catch_unwind(AssertUnwindSafe(|| Loop::new().tick_with(&mut count, &mut recorder)))
    });
    let recording = recorder.finish();
    let runs = recording.frames().flat_map(|frame| frame.runs());
    let seen = runs.map(|run| (run.frame().number(), run.has_failed(), run.changes()[0].summary()));
    let expected = [
        (0, true, "the state 0 -> 1"),
        (1, true, "the state 1 -> 2"),
        (2, false, "the state 2 -> 3"),
    ];
    assert!(seen.eq(expected.map(|(frame, has_failed, text)| (
        frame,
        has_failed,
        text.to_owned()
    ))));
}

#[test]
fn a_render_system_that_panics_is_not_blamed_for_what_the_caller_does_next() {
    #[system(order = Render)]
    fn stumble(#[state] _count: &u8) {
        resume_unwind(Box::new(()))
    }
    schedule! { struct Loop { state: u8, observe: true, systems: [stumble] } }
    let (mut run, mut count, mut recorder) = (Loop::new(), 0, Recorder::new());
    for _ in 0..2 {
        run.tick_with(&mut count, &mut recorder);
        _ = catch_unwind(AssertUnwindSafe(|| run.render_with(&count, &mut recorder)));
        count += 1;
    }
    let recording = recorder.finish();
    let runs = recording.frames().flat_map(|frame| frame.runs());
    let seen = runs.map(|run| (run.system().to_owned(), run.has_failed(), run.changes().len()));
    assert_eq!(
        Vec::from_iter(seen),
        [("stumble".into(), true, 0), ("the caller".into(), false, 1)]
    );
}

#[test]
fn a_frames_time_is_that_of_its_systems() {
    #[system]
    fn nap(#[state] millis: &u64) {
        std::thread::sleep(ms(*millis));
    }
    #[system]
    fn wake() {}
    schedule! { struct Loop { state: u64, observe: true, systems: [nap, wake, #[again] nap] } }
    let mut recorder = Recorder::new();
    for mut millis in [0, 3, 0] {
        Loop::new().tick_with(&mut millis, &mut recorder);
    }
    let recording = recorder.finish();
    let frame = recording.frame(1).unwrap();
    let durations = frame.durations();
    assert!(durations.len() == 2 && durations[0].1 >= durations[1].1);
    assert!(durations.iter().any(|&(system, time)| system == "nap" && time >= ms(6)));
    assert_eq!(frame.duration(), durations[0].1 + durations[1].1);

    let longest = recording.frames().map(|frame| frame.duration()).max();
    let slowest = recording.slowest_frames(2);
    assert!(slowest.len() == 2 && Some(slowest[0].duration()) == longest);
}
