//! Fused loops that stand later than their first system, or that go through repeats and steps.

use std::cell::{Cell, RefCell};

use phases::{EventReader, EventWriter, Events, RealTime, Time, schedule, system};
use rayon::prelude::*;

use crate::ms;

#[derive(Default)]
struct Game {
    items: Vec<u32>,
    rooms: Vec<Vec<u32>>,
    grid: u32,
    substeps: u32,
    is_on: bool,
    kicks: Events<u32>,
    times: Vec<Vec<Time>>,
    /// Shows the order, which the game itself must not be able to tell.
    log: RefCell<Vec<String>>,
}

fn game() -> Game {
    let (items, rooms) = (vec![1, 2], vec![vec![1, 2], vec![3]]);
    Game { items, rooms, substeps: 2, is_on: true, times: vec![Vec::new(); 2], ..Game::default() }
}

fn order(game: &Game) -> String {
    game.log.take().join(" ")
}

#[system]
fn visit<const LETTER: char>(item: &mut u32, #[trusted] log: &RefCell<Vec<String>>) {
    log.borrow_mut().push(format!("{LETTER}{item}"));
}

#[system]
fn other(#[trusted] log: &RefCell<Vec<String>>) {
    log.borrow_mut().push("other".into());
}

#[system(order = Collision)]
fn rebuild(grid: &mut u32, #[trusted] log: &RefCell<Vec<String>>) {
    *grid += 10;
    log.borrow_mut().push("rebuild".into());
}

#[system(order = OnCollision)]
fn hit(item: &mut u32, grid: u32) {
    *item += grid;
}

#[test]
fn a_loop_stands_at_the_first_place_that_can_be_proved() {
    schedule! {
        struct Loop {
            state: Game,
            systems: [
                rebuild,
                #[order(Collision)] other,
                if state.is_on { #[fused] for item in state.items { #[order(Movement)] visit::<'a'>, hit } },
            ],
        }
    }
    let mut game = game();
    Loop::new().tick(&mut game);
    assert_eq!((order(&game), &game.items), ("rebuild a1 a2 other".into(), &vec![11, 12]));
    let moved = Loop::PLAN.system("visit::<'a'>").unwrap();
    assert!(moved.reasons().eq(["#[order(Movement)]", "fused into Collision"]));
}

#[test]
fn each_element_goes_through_all_substeps_before_the_next() {
    schedule! {
        struct Loop {
            state: Game,
            phases: [[Integrate, Solve repeat 2] after Movement repeat state.substeps],
            systems: [
                #[order(Integrate)] other,
                #[fused]
                for item in state.items {
                    #[order(Movement)] visit::<'m'>,
                    #[order(Integrate)] visit::<'i'>,
                    #[order(Solve)] visit::<'s'>,
                    #[order(Collision)] visit::<'c'>,
                },
            ],
        }
    }
    let mut game = game();
    Loop::new().tick(&mut game);
    assert_eq!(order(&game), "m1 i1 s1 s1 i1 s1 s1 c1 m2 i2 s2 s2 i2 s2 s2 c2 other other");
    game.substeps = 0;
    Loop::new().tick(&mut game);
    assert_eq!(order(&game), "m1 c1 m2 c2");
}

#[test]
fn a_loop_that_cannot_leave_its_substep_is_fused_within_it() {
    schedule! {
        struct Loop {
            state: Game,
            phases: [[Integrate, Solve] after Movement repeat 2],
            systems: [
                #[order(Integrate)] rebuild,
                #[fused] for item in state.items { #[order(Integrate)] hit, #[order(Solve)] visit::<'s'> },
            ],
        }
    }
    let mut game = game();
    Loop::new().tick(&mut game);
    assert_eq!(order(&game), "rebuild s11 s12 rebuild s31 s32");
}

#[test]
fn a_count_may_lie_beside_the_elements_in_a_scene() {
    schedule! {
        struct Loop {
            state: Option<Game>,
            systems: [if let Some(game) = state { solver(state = game) }],
        }
    }
    let mut state = Some(game());
    Loop::new().tick(&mut state);
    assert_eq!(order(&state.unwrap()), "s1 s1 s2 s2");
}

phases::group! {
    solver: {
        phases: [Solve after Movement repeat substeps],
        systems: [#[fused(steps)] for item in items { #[order(Solve)] visit::<'s'> }],
    }
}

#[test]
fn each_chunk_goes_through_all_steps_and_the_loop_in_it_stays_inside_them() {
    schedule! {
        struct Loop {
            state: Game,
            rate: 10,
            systems: [
                #[fused(steps)]
                for room in state.rooms {
                    #[fused] for item in room { #[order(Movement)] visit::<'m'>, #[order(Collision)] visit::<'c'> },
                },
                #[order(Movement)] other,
            ],
        }
    }
    let (mut run, mut game) = (Loop::new(), game());
    run.update(&mut game, ms(50));
    assert_eq!(order(&game), "");
    run.update(&mut game, ms(150));
    assert_eq!(order(&game), "other other m1 c1 m2 c2 m1 c1 m2 c2 m3 c3 m3 c3");
}

#[test]
fn an_inner_loop_with_steps_takes_its_own_elements_through_them() {
    schedule! {
        struct Loop {
            state: Game,
            rate: 10,
            systems: [
                #[fused(steps)]
                for room in state.rooms {
                    #[order(Movement)] other,
                    #[fused(steps)] for item in room { #[order(Movement)] visit::<'m'>, #[order(Collision)] visit::<'c'> },
                },
            ],
        }
    }
    let (mut run, mut game) = (Loop::new(), game());
    run.update(&mut game, ms(50));
    assert_eq!(order(&game), "");
    run.update(&mut game, ms(150));
    assert_eq!(order(&game), "m1 c1 m1 c1 m2 c2 m2 c2 other other m3 c3 m3 c3 other other");
}

#[test]
fn each_step_and_substep_has_the_time_that_it_has_unfused() {
    #[system(order = Solve)]
    fn keep(seen: &mut Vec<Time>, time: Time) {
        seen.push(time);
    }
    macro_rules! times {
        ($($attribute:tt)*) => {{
            schedule! {
                struct Loop {
                    state: Game,
                    rate: 144,
                    phases: [Solve after Movement repeat 3],
                    systems: [$($attribute)* parallel for seen in state.times.par_iter_mut() { keep, #[order(Collision)] keep }],
                }
            }
            let (mut run, mut game) = (Loop::new(), game());
            run.update(&mut game, ms(33));
            run.clock_mut().set_rate(70).unwrap();
            run.update(&mut game, ms(33));
            run.clock_mut().pause();
            run.clock_mut().step_once();
            run.update(&mut game, ms(33));
            run.tick(&mut game);
            game.times
        }};
    }
    let unfused = times!();
    assert!(unfused[0].len() > 30);
    assert_eq!(times!(#[fused(steps)]), unfused);
}

#[test]
fn a_repeat_in_a_frame_shares_out_real_time() {
    #[system(order = Ease)]
    fn ease(item: &mut u32, real: RealTime) {
        *item = *item * 10 + real.delta().subsec_nanos();
    }
    schedule! {
        struct Loop {
            state: Game,
            phases: [Ease after Update repeat 3],
            systems: [#[fused] for item in state.items { visit::<'u'>, ease }],
        }
    }
    let mut game = game();
    Loop::new().update(&mut game, std::time::Duration::from_nanos(10));
    assert_eq!(game.items, [1334, 2334]);
}

#[test]
fn only_the_first_step_is_offered_the_events() {
    #[system(order = Movement)]
    fn kick(item: &mut u32, kicks: EventReader<u32>) {
        *item = *item * 10 + kicks.sum::<u32>();
    }
    #[system]
    fn send(kicks: EventWriter<u32>) {
        kicks.send(7);
    }
    schedule! {
        struct Loop { state: Game, rate: 10, systems: [send, #[fused(steps)] for item in state.items { kick }] }
    }
    let mut game = game();
    Loop::new().update(&mut game, ms(200));
    assert_eq!((game.items, game.kicks.len()), (vec![170, 270], 0));
}

#[test]
fn the_simd_function_runs_each_outermost_loop_and_passes_on_an_error() {
    thread_local!(static CALLS: Cell<u32> = const { Cell::new(0) });
    fn widest<R>(work: impl FnOnce() -> R) -> R {
        CALLS.set(CALLS.get() + 1);
        work()
    }
    #[system(order = PostUpdate)]
    fn refuse(item: u32) -> Result<(), u32> {
        if item == 2 { Err(item) } else { Ok(()) }
    }
    schedule! {
        struct Loop {
            state: Game,
            error: u32,
            rate: 10,
            simd: widest,
            systems: [
                #[fused(steps)] for room in state.rooms { #[fused] for item in room { #[order(Movement)] visit::<'m'> } },
                for item in state.items { visit::<'u'> },
                #[fused] for item in state.items { refuse },
            ],
        }
    }
    let failure = Loop::new().update(&mut game(), ms(200)).unwrap_err();
    assert_eq!((failure.into_error(), CALLS.get()), (2, 2));
}

#[test]
fn an_inner_header_may_borrow_its_chunk_mutably_by_any_name() {
    struct Chunk([u32; 2], [u32; 2]);
    impl Chunk {
        fn rows(&mut self) -> impl Iterator<Item = (&mut u32, &mut u32)> {
            self.0.iter_mut().zip(&mut self.1)
        }
    }
    #[system(order = Movement)]
    fn add(item: &mut u32, grid: &mut u32) {
        (*item, *grid) = (*item + *grid, 0);
    }
    schedule! {
        struct Loop {
            state: Vec<Chunk>,
            systems: [#[fused(steps)] for chunk in state { #[fused] for (item, grid) in chunk.rows() { add, hit } }],
        }
    }
    let mut chunks = vec![Chunk([1, 2], [10, 20])];
    Loop::new().tick(&mut chunks);
    assert_eq!(chunks[0].0, [11, 22]);
}

#[test]
fn a_change_to_the_clock_does_not_overtake_a_phase_that_reads_the_time() {
    #[system]
    fn note(grid: &mut u32, time: Time) {
        *grid = time.steps() as u32;
    }
    #[system(order = Animation)]
    fn jump_ahead(item: u32, #[clock] clock: &mut phases::Clock) {
        clock.set_steps(item.into());
    }
    schedule! {
        struct Loop {
            state: Game,
            systems: [note, #[fused] for item in state.items { #[order(Input)] visit::<'a'>, jump_ahead }],
        }
    }
    let (mut run, mut game) = (Loop::new(), game());
    run.update(&mut game, 0.0);
    assert_eq!((game.grid, run.clock().steps()), (0, 2));
}
