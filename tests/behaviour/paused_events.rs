//! What readers get while no step runs: in a pause, at a scale of zero, and in short frames.

use phases::{EventReader, EventWriter, Events, FixedEvents, Time, schedule, system};

use crate::ms;

#[derive(Default)]
struct Game<Queue> {
    keys: Queue,
    in_steps: Vec<u32>,
    in_frames: Vec<u32>,
}

#[system]
fn read(keys: EventReader<u32>, seen: &mut Vec<u32>) {
    seen.extend(keys);
}

schedule! {
    struct Loop {
        state: Game<FixedEvents<u32, 4>>,
        rate: 10,
        systems: [#[order(Input)] read(seen = in_frames), #[order(Movement)] read(seen = in_steps)],
    }
}

fn press(run: &mut Loop, game: &mut Game<FixedEvents<u32, 4>>, keys: std::ops::Range<u32>) {
    for key in keys {
        assert_eq!(game.keys.send(key), None);
        run.update(game, ms(1));
    }
}

#[test]
fn a_steps_reader_keeps_what_came_before_a_pause_and_gets_nothing_from_it() {
    let (mut run, mut game) = <(Loop, Game<_>)>::default();
    for start in [0, 100, 200] {
        press(&mut run, &mut game, start..start + 1);
        run.clock_mut().pause();
        press(&mut run, &mut game, start + 1..start + 100);
        run.clock_mut().resume();
    }
    run.update(&mut game, ms(100));
    assert_eq!((game.in_steps, game.in_frames), (vec![0, 100, 200], (0..300).collect()));
}

#[test]
fn an_update_that_runs_a_single_step_gives_it_that_updates_events() {
    let (mut run, mut game) = <(Loop, Game<_>)>::default();
    run.clock_mut().pause();
    press(&mut run, &mut game, 0..2);
    run.clock_mut().step_once();
    press(&mut run, &mut game, 2..4);
    assert_eq!(game.in_steps, [2]);
}

#[test]
fn at_a_scale_of_zero_readers_wait() {
    let (mut run, mut game) = <(Loop, Game<_>)>::default();
    run.clock_mut().set_scale(0.0).unwrap();
    press(&mut run, &mut game, 0..4);
    run.tick(&mut game);
    assert_eq!(game.in_steps, [0, 1, 2, 3]);
}

#[test]
fn the_caller_gets_an_output_at_once_in_a_pause() {
    schedule! {
        struct Loop {
            state: Game<Events<u32>>,
            outputs: [keys],
            systems: [#[order(Movement)] read(seen = in_steps)],
        }
    }
    let (mut run, mut game) = <(Loop, Game<Events<u32>>)>::default();
    game.keys.send(0);
    run.update(&mut game, ms(1));
    run.clock_mut().pause();
    for key in 1..50 {
        game.keys.send(key);
        run.update(&mut game, ms(20));
        assert!(game.keys.drain().eq([key]));
    }
    run.tick(&mut game);
    assert!(game.in_steps == [0] && game.keys.drain().eq([0]));
}

#[test]
fn a_slow_reader_misses_exactly_the_pauses() {
    schedule! {
        struct Loop {
            state: Game<Events<u32>>,
            rate: 10,
            phases: [Report after PostUpdate every ms(2000)],
            systems: [#[order(Report)] read(seen = in_frames)],
        }
    }
    let (mut run, mut game) = <(Loop, Game<Events<u32>>)>::default();
    for key in 0..40 {
        if key % 2 == 0 {
            run.clock_mut().pause()
        } else {
            run.clock_mut().resume()
        }
        game.keys.send(key);
        run.update(&mut game, ms(100));
    }
    assert_eq!(game.in_frames, Vec::from_iter((1..40).step_by(2)));
}

#[test]
fn a_frame_without_a_step_takes_nothing_that_a_step_sent() {
    #[system(order = Collision)]
    fn send(keys: EventWriter<u32>, time: Time) {
        keys.send(time.steps() as u32);
    }
    /// The reader is off in the odd steps.
    #[system(order = PhysicsUpdate)]
    fn count(in_frames: &mut Vec<u32>) {
        in_frames.push(0);
    }
    schedule! {
        struct Loop {
            state: Game<Events<u32>>,
            rate: 10,
            systems: [
                count,
                if state.in_frames.len() % 2 == 1 { #[order(Movement)] read(seen = in_steps) },
                send,
            ],
        }
    }
    for frame in [10, 50, 100, 200] {
        let (mut run, mut game) = <(Loop, Game<Events<u32>>)>::default();
        (0..600 / frame).for_each(|_| _ = run.update(&mut game, ms(frame)));
        assert_eq!(game.in_steps, [1, 3], "{frame} ms");
    }
}

#[test]
fn a_callback_that_is_not_called_skips_its_other_queues() {
    #[system]
    fn blame(
        #[each(0)] _death: &u32,
        #[from(1)] contacts: EventReader<u32>,
        #[from(2)] seen: &mut Vec<u32>,
    ) {
        seen.extend(contacts);
    }
    type State = (Events<u32>, Events<u32>, Vec<u32>);
    schedule! { struct Loop { state: State, systems: [blame] } }
    let (mut run, mut game) = <(Loop, State)>::default();
    game.1.send(1);
    run.tick(&mut game);
    assert!(game.1.is_empty());
    game.0.send(0);
    game.1.send(2);
    run.tick(&mut game);
    assert_eq!(game.2, [2]);
}
