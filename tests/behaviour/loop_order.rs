//! A loop counts as one system when a phase is sorted, and its readers follow the usual rules.

use phases::{EventReader, Events, schedule, system};
use rayon::prelude::*;

use crate::{Logged, loggers};

loggers!(integrate, solve, prepare, report);

#[test]
fn a_system_that_one_member_waits_for_runs_before_the_whole_loop() {
    schedule! {
        struct Loop {
            state: Logged,
            systems: [#[after(integrate)] report, for _ in 0..2 { integrate, #[after(prepare)] solve }, prepare],
        }
    }
    let mut game = Logged::default();
    Loop::new().tick(&mut game);
    assert_eq!(game.ran(), "prepare integrate solve integrate solve report");
}

#[test]
fn an_element_takes_one_arm_although_another_arm_has_a_constraint() {
    schedule! {
        struct Loop {
            state: (Vec<bool>, Logged),
            systems: [
                for is_awake in state.0 {
                    if !is_awake { wake: |is_awake: &mut bool| *is_awake = true }
                    else { #[after(prepare)] solve(log = 1.log) }
                },
                prepare(log = 1.log),
            ],
        }
    }
    let mut game = (vec![false, true], Logged::default());
    Loop::new().tick(&mut game);
    assert_eq!(game.1.ran(), "prepare solve");
}

#[test]
fn of_two_loops_that_cannot_both_be_whole_the_later_one_is_split() {
    #[derive(Default)]
    struct Game {
        digits: [u8; 2],
        log: String,
    }
    fn note<const MARK: char>(digit: u8, log: &mut String) {
        *log += &format!("{MARK}{digit} ");
    }
    schedule! {
        struct Loop {
            state: Game,
            systems: [
                for digit in state.digits {
                    #[before(d)] a: |digit: u8, log: &mut String| note::<'a'>(digit, log),
                    #[after(c)] b: |digit: u8, log: &mut String| note::<'b'>(digit, log),
                },
                for digit in state.digits {
                    c: |digit: u8, log: &mut String| note::<'c'>(digit, log),
                    d: |digit: u8, log: &mut String| note::<'d'>(digit, log),
                },
            ],
        }
    }
    let mut game = Game { digits: [1, 2], ..Game::default() };
    Loop::new().tick(&mut game);
    assert_eq!(game.log, "c1 c2 a1 b1 a2 b2 d1 d2 ");
}

#[derive(Default)]
struct Army {
    is_fighting: bool,
    soldiers: Vec<(u32, u32)>,
    volleys: Events<u32>,
    paydays: Events<()>,
}

#[system(order = Movement)]
fn suffer(wounds: &mut u32, volleys: EventReader<u32>) {
    *wounds += volleys.sum::<u32>();
}

#[test]
fn a_reader_that_is_off_for_every_element_skips_in_an_update_without_a_step() {
    schedule! {
        struct InTurn {
            state: Army,
            systems: [for (wounds, rank) in state.soldiers.iter_mut() { if state.is_fighting || rank > 0 { suffer } }],
        }
    }
    schedule! {
        struct Parallel {
            state: Army,
            systems: [
                parallel for (wounds, rank) in state.soldiers.par_iter_mut() { if state.is_fighting || rank > 0 { suffer } },
            ],
        }
    }
    macro_rules! wounds {
        ($schedule:ty, $ranks:expr) => {{
            let mut army =
                Army { soldiers: $ranks.map(|rank| (0, rank)).into(), ..Army::default() };
            let mut run = <$schedule>::new();
            army.volleys.send(1);
            assert_eq!(run.update(&mut army, 0.001).steps, 0);
            army.is_fighting = true;
            run.tick(&mut army);
            army.soldiers[0].0
        }};
    }
    assert_eq!([wounds!(InTurn, [0, 0]), wounds!(InTurn, [0, 1])], [0, 1]);
    assert_eq!([wounds!(Parallel, [0, 0]), wounds!(Parallel, [0, 1])], [0, 1]);
}

#[test]
fn a_callback_reads_its_other_queue_once_for_each_element() {
    #[system]
    fn settle(#[each(paydays)] _day: &(), volleys: EventReader<u32>, wounds: &mut u32) {
        *wounds += volleys.sum::<u32>();
    }
    schedule! { struct Loop { state: Army, systems: [for (wounds, _) in state.soldiers.iter_mut() { settle }] } }
    let mut army = Army { soldiers: vec![(0, 0); 2], ..Army::default() };
    army.volleys.send(7);
    (0..3).for_each(|_| army.paydays.send(()));
    Loop::new().tick(&mut army);
    assert_eq!(army.soldiers, [(7, 0); 2]);
}

#[test]
fn forks_and_parallel_loops_nest_around_a_reader() {
    #[system(order = Movement)]
    fn promote(rank: &mut u32) {
        *rank += 1;
    }
    schedule! {
        struct Loop {
            state: Army,
            join: rayon::join,
            systems: [
                parallel for (wounds, rank) in state.soldiers.par_iter_mut() { parallel { suffer, promote } },
                parallel {
                    parallel for (wounds, rank) in state.soldiers.par_iter_mut() { suffer, promote },
                    #[order(Movement)] start: |is_fighting: &mut bool| *is_fighting = true,
                },
            ],
        }
    }
    let mut army = Army { soldiers: vec![(0, 0); 3], ..Army::default() };
    army.volleys.send(4);
    Loop::new().tick(&mut army);
    assert_eq!((army.soldiers, army.is_fighting), (vec![(8, 2); 3], true));
}

#[test]
fn a_system_in_a_loop_ends_the_arm_around_it_for_the_later_elements() {
    struct Game {
        is_running: bool,
        inboxes: Vec<Events<u32>>,
        total: u32,
    }
    #[system]
    fn collect(inbox: EventReader<u32>, total: &mut u32) {
        *total += inbox.sum::<u32>();
    }
    schedule! {
        struct Loop {
            state: Game,
            systems: [match state.is_running {
                true => for inbox in state.inboxes { collect, stop: |is_running: &mut bool| *is_running = false },
                false => {},
            }],
        }
    }
    let mut game = Game { is_running: true, inboxes: vec![Events::new(), Events::new()], total: 0 };
    game.inboxes.iter_mut().for_each(|inbox| inbox.send(5));
    Loop::new().tick(&mut game);
    assert_eq!((game.total, game.inboxes[1].len()), (5, 0));
}
