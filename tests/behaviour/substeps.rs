//! Phases in brackets, and counts that the state gives.

use std::time::Duration;

use phases::{EventReader, EventWriter, Events, RealTime, Time, schedule, system};

use crate::ms;

#[derive(Default)]
struct Game {
    substeps: i64,
    log: String,
    times: Vec<Time>,
    contacts: Events<u32>,
    seen: Vec<u32>,
    scene: u8,
    next: Option<u8>,
}

fn with_substeps(substeps: i64) -> Game {
    Game { substeps, ..Game::default() }
}

#[system]
fn note<const LETTER: char>(log: &mut String) {
    log.push(LETTER);
}

#[system]
fn keep_time(times: &mut Vec<Time>, time: Time) {
    times.push(time);
}

#[system]
fn read(contacts: EventReader<u32>, seen: &mut Vec<u32>) {
    seen.extend(contacts);
}

#[test]
fn phases_in_brackets_repeat_as_one_and_hooks_are_inside() {
    schedule! {
        struct Loop {
            state: Game,
            phases: [
                [Integrate, Solve repeat 2, [Relax, Clamp] repeat 2] after Movement repeat state.substeps,
                Wind before Integrate,
                Break after Solve,
                Sleep after Movement,
            ],
            systems: [
                #[order(Sleep)] note::<'z'>, #[order(Break)] note::<'b'>, #[order(Clamp)] note::<'c'>,
                #[order(Relax)] note::<'r'>, #[order(Solve)] note::<'s'>, #[order(Integrate)] note::<'i'>,
                #[order(Wind)] note::<'w'>, #[order(Movement)] note::<'m'>,
            ],
        }
    }
    for substeps in [0, 1, 3] {
        let mut game = with_substeps(substeps);
        Loop::new().tick(&mut game);
        assert_eq!(game.log, format!("m{}z", "wissbrcrc".repeat(substeps as usize)));
    }
    let solve = Loop::PLAN.system("note::<'s'>").unwrap().phase();
    assert!(solve.repeat() == 2 && solve.repeat_expressions().eq(["state.substeps"]));
    assert!(Loop::PLAN.to_string().contains("\n  state.substeps times\n    Wind\n"));
}

#[test]
fn a_count_is_read_once_and_has_limits() {
    #[system(order = Solve)]
    fn double(substeps: &mut i64) {
        *substeps = substeps.saturating_mul(2);
    }
    schedule! {
        struct Loop {
            state: Game,
            phases: [Solve after Movement repeat state.substeps],
            systems: [double, #[order(Solve)] note::<'s'>],
        }
    }
    for (substeps, runs) in [(2, 2), (-5, 0), (1000, 1000), (i64::MAX, 1000)] {
        let mut game = with_substeps(substeps);
        Loop::new().tick(&mut game);
        assert_eq!(game.log.len(), runs);
    }
}

#[test]
fn the_parts_of_a_step_are_exact_and_know_the_outermost_index() {
    schedule! {
        struct Loop {
            state: Game,
            rate: 10,
            phases: [[Integrate, Solve repeat 2] after Movement repeat state.substeps],
            systems: [#[order(Solve)] keep_time, #[order(Collision)] keep_time],
        }
    }
    let mut game = with_substeps(2);
    Loop::new().tick(&mut game);
    let parts = game.times.iter().map(|time| (time.substep(), time.delta(), time.elapsed()));
    let expected = [(0, 25, 25), (0, 25, 50), (1, 25, 75), (1, 25, 100), (0, 100, 100)];
    assert!(parts.eq(expected.map(|(index, delta, elapsed)| (index, ms(delta), ms(elapsed)))));
}

#[test]
fn brackets_in_a_frame_share_out_real_time() {
    #[system(order = Damp)]
    fn ease(#[from(1)] deltas: &mut Vec<Duration>, real: RealTime) {
        deltas.push(real.delta());
    }
    schedule! {
        struct Loop {
            state: (u8, Vec<Duration>),
            phases: [[Pull, Damp] after Animation repeat state.0],
            systems: [ease],
        }
    }
    let mut state = (3, Vec::new());
    Loop::new().update(&mut state, Duration::from_nanos(10));
    assert_eq!(state.1, [3, 3, 4].map(Duration::from_nanos));
}

#[test]
fn phases_in_brackets_share_a_period() {
    schedule! {
        struct Loop {
            state: Game,
            rate: 10,
            phases: [[Sense, Decide] after Update every ms(100)],
            systems: [#[order(Decide)] note::<'d'>, #[order(Sense)] note::<'s'>],
        }
    }
    let mut game = Game::default();
    Loop::new().update(&mut game, ms(250));
    assert_eq!(game.log, "sdsd");
}

#[test]
fn each_substep_reads_its_own_events_and_at_zero_its_readers_are_off() {
    #[system(order = Integrate)]
    fn touch(contacts: EventWriter<u32>, time: Time) {
        contacts.send(time.substep());
    }
    schedule! {
        struct Loop {
            state: Game,
            rate: 10,
            phases: [[Integrate, Solve] after Movement repeat state.substeps],
            systems: [touch, #[order(Solve)] read],
        }
    }
    let (mut run, mut game) = (Loop::new(), with_substeps(0));
    for frame in [1, 100] {
        game.contacts.send(9);
        run.update(&mut game, ms(frame));
        assert!(game.contacts.is_empty());
    }
    game.substeps = 3;
    game.contacts.send(7);
    run.update(&mut game, ms(1));
    run.update(&mut game, ms(100));
    assert_eq!(game.seen, [7, 0, 1, 2]);
}

#[test]
fn a_change_of_scene_falls_on_its_substep() {
    #[system(order = Integrate)]
    fn leave(next: &mut Option<u8>, time: Time) {
        *next = (time.substep() == 1).then_some(1);
    }
    schedule! {
        struct Loop {
            state: Game,
            phases: [[Integrate, Solve] after Movement repeat 3],
            systems: [
                #[next(state.next)]
                match state.scene {
                    0 => { leave, #[order(Solve)] note::<'a'> },
                    _ => { enter { note::<'!'> }, #[order(Solve)] note::<'b'> },
                },
            ],
        }
    }
    let mut game = Game::default();
    Loop::new().tick(&mut game);
    assert_eq!(game.log, "a!bb");
}

#[test]
fn render_phases_in_brackets_have_one_method() {
    #[system]
    fn paint<const LETTER: char>(#[target] screen: &mut String) {
        screen.push(LETTER);
    }
    schedule! {
        struct Loop {
            state: Game,
            target: String,
            phases: [[Across, Down] after Render repeat state.substeps],
            systems: [#[order(Down)] paint::<'d'>, #[order(Across)] paint::<'a'>, #[order(Render)] paint::<'r'>],
        }
    }
    let (run, game, mut screen) = (Loop::new(), with_substeps(2), String::new());
    run.render(&game, &mut screen);
    run.render_across(&game, &mut screen);
    assert_eq!(screen, "radadadad");
}
