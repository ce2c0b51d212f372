//! Conditions, headers and scales that name `time`.

use phases::{EventReader, Events, Time, schedule, system};

use crate::ms;

#[derive(Default)]
struct Game {
    counts: [u32; 4],
    keys: Events<u32>,
    seen: Vec<u32>,
    deltas: Vec<u128>,
    lap: Option<u32>,
}

#[system(order = Movement)]
fn bump(count: &mut u32) {
    *count += 1;
}

#[test]
fn work_is_staggered_over_steps() {
    schedule! {
        struct Loop {
            state: Game,
            systems: [
                for count in state.counts.iter_mut().skip(time.steps() as usize % 2).step_by(2) { bump },
                if time.steps() == 2 { bump(count = counts[3]) },
                bump(count = counts[time.steps() as usize]),
            ],
        }
    }
    let (mut run, mut game) = <(Loop, Game)>::default();
    run.update(&mut game, ms(50));
    assert_eq!(game.counts, [3, 2, 3, 2]);
}

#[test]
fn each_phase_sees_its_own_time() {
    #[system]
    fn note(deltas: &mut Vec<u128>, time: Time) {
        deltas.push(time.delta().as_millis());
    }
    #[system(order = Render)]
    fn draw(count: u32, #[target] sum: &mut u32) {
        *sum += count + 1;
    }
    schedule! {
        struct Loop {
            state: Game,
            target: u32,
            rate: 10,
            phases: [Solve after Movement repeat 1 + time.steps()],
            systems: [
                if time.delta() > ms(100) { note, #[order(Movement)] note },
                #[scale(2.0 + time.substep() as f32)] #[order(Solve)] note,
                for count in &state.counts[..time.steps() as usize] { draw },
            ],
        }
    }
    let (mut run, mut game, mut sum) = <(Loop, Game, u32)>::default();
    run.frame(&mut game, &mut sum, ms(200));
    assert_eq!((game.deltas, sum), (vec![200, 200, 100, 150], 2));
}

#[test]
fn a_reader_under_it_is_judged_only_in_a_step() {
    #[system(order = Movement)]
    fn read(keys: EventReader<u32>, seen: &mut Vec<u32>) {
        seen.extend(keys);
    }
    schedule! { struct Loop { state: Game, rate: 10, systems: [if time.steps() % 2 == 1 { read }] } }
    for frame in [20, 100] {
        let (mut run, mut game) = <(Loop, Game)>::default();
        for key in 0..4 {
            game.keys.send(key);
            (0..100 / frame).for_each(|_| _ = run.update(&mut game, ms(frame)));
        }
        assert_eq!(game.seen, [1, 3]);
    }
}

#[test]
fn a_pattern_hides_it_and_a_function_may_have_its_name() {
    fn time() -> u32 {
        7
    }
    schedule! {
        struct Loop {
            state: Game,
            systems: [
                if let Some(time) = state.lap { if time == 7 { bump(count = counts[0]) } },
                if time() == 7 { bump(count = counts[1]) },
            ],
        }
    }
    let mut game = Game { lap: Some(7), ..Game::default() };
    Loop::new().tick(&mut game);
    assert_eq!(game.counts, [1, 1, 0, 0]);
}
