//! Random access patterns are in `tests/compiled`.

use std::sync::mpsc::{self, Receiver, Sender};
use std::time::Duration;

use phases::{Clock, EventReader, EventWriter, Events, Plan, schedule, system};

#[derive(Default)]
struct Game {
    a: u32,
    b: u32,
    c: u32,
    list: [u32; 2],
    hits: Events<u32>,
}

#[system]
fn add(to: &mut u32, from: u32) {
    *to += from + 1;
}

#[system]
fn bump(to: &mut u32) {
    *to += 1;
}

fn beside(plan: Plan) -> Vec<Vec<usize>> {
    plan.systems().map(|system| system.beside().map(|other| other.index()).collect()).collect()
}

#[test]
fn independent_systems_really_run_at_the_same_time() {
    type Line = (Sender<()>, Receiver<()>, bool);
    /// Each waits for the other, so in turn the first would give up.
    #[system]
    fn meet(line: &mut Line) {
        line.0.send(()).unwrap();
        line.2 = line.1.recv_timeout(Duration::from_secs(30)).is_ok();
    }
    schedule! {
        struct Loop {
            state: (Line, Line),
            join: rayon::join,
            systems: [parallel { meet(line = 0), meet(line = 1) }],
        }
    }
    let ((to_a, at_a), (to_b, at_b)) = (mpsc::channel(), mpsc::channel());
    let mut lines = ((to_b, at_a, false), (to_a, at_b, false));
    let pool = rayon::ThreadPoolBuilder::new().num_threads(2).build().unwrap();
    pool.install(|| Loop::new().tick(&mut lines));
    assert!(lines.0.2 && lines.1.2);
}

#[test]
fn chains_run_side_by_side_and_a_system_that_needs_both_waits() {
    schedule! {
        struct Loop {
            state: Game,
            join: rayon::join,
            systems: [parallel {
                bump(to = a),
                bump(to = b),
                add(to = c, from = a),
                add(to = list[0], from = b),
                add(to = list[1], from = c),
            }],
        }
    }
    assert_eq!(beside(Loop::PLAN), [vec![1, 3], vec![0, 2], vec![1, 3], vec![0, 2], vec![]]);
    let mut game = Game::default();
    Loop::new().tick(&mut game);
    assert_eq!(game.list, [2, 3]);
}

#[test]
fn constraints_phases_and_the_blocks_edge_keep_systems_apart() {
    schedule! {
        struct Loop {
            state: Game,
            join: rayon::join,
            systems: [
                parallel { bump(to = a), #[after(bump)] add(to = b, from = c), #[order(PostUpdate)] add(to = c, from = a) },
                bump(to = c),
            ],
        }
    }
    assert_eq!(beside(Loop::PLAN), [[0_usize; 0]; 4]);
}

#[test]
fn conditions_events_the_clock_and_the_host_keep_their_meaning() {
    #[system]
    fn send(hits: EventWriter<u32>, a: u32) {
        hits.send(a);
    }
    #[system]
    fn sum(hits: EventReader<u32>, c: &mut u32) {
        *c += hits.sum::<u32>();
    }
    #[system]
    fn stop(#[clock] clock: &mut Clock, #[host] stops: &mut u32) {
        clock.pause();
        *stops += 1;
    }
    schedule! {
        struct Loop {
            state: Game,
            host: u32,
            join: rayon::join,
            systems: [parallel {
                bump(to = a),
                send,
                if state.a != 2 { sum },
                enter state.a > 1 { bump(to = b) },
                stop,
            }],
        }
    }
    let (mut run, mut game, mut stops) = (Loop::new(), Game::default(), 0);
    (0..3).for_each(|_| _ = run.tick(&mut game, &mut stops));
    assert_eq!((game.a, game.b, game.c, stops, run.clock().is_paused()), (3, 1, 1 + 3, 3, true));
    assert_eq!(beside(Loop::PLAN)[4], [0, 1, 2, 3]);
}

#[test]
fn render_systems_may_draw_on_parts_of_the_target_at_once() {
    #[system(order = Render)]
    fn draw(#[target] layer: &mut u32, a: &u32) {
        *layer += a;
    }
    schedule! {
        struct Loop {
            state: Game,
            target: (u32, u32),
            join: rayon::join,
            systems: [parallel { draw(layer = target.0), draw(layer = target.1) }],
        }
    }
    let mut layers = (0, 10);
    Loop::new().render(&Game { a: 1, ..Game::default() }, &mut layers);
    assert_eq!((layers, beside(Loop::PLAN)), ((1, 11), vec![vec![1], vec![0]]));
}

#[test]
fn an_index_need_be_valid_only_when_its_system_runs() {
    #[system]
    fn grow(items: &mut Vec<u32>) {
        items.push(0);
    }
    schedule! {
        struct Loop {
            state: (Vec<u32>, u32),
            join: rayon::join,
            systems: [parallel {
                grow(items = 0),
                bump(to = 0[0]),
                bump(to = 1),
                if state.1 > 9 { bump(to = 0[9]) },
            }],
        }
    }
    let mut state = (Vec::new(), 0);
    Loop::new().tick(&mut state);
    assert_eq!(state, (vec![1], 1));
}

#[test]
fn a_lock_is_fine_unless_two_unordered_systems_can_reach_it() {
    use std::sync::Mutex;

    #[derive(Default)]
    struct Locked {
        log: Mutex<Vec<u32>>,
        wind: u32,
    }
    #[system]
    fn note<const N: u32>(log: &Mutex<Vec<u32>>) {
        log.lock().unwrap().push(N);
    }
    #[system]
    fn look(#[state] _game: &Locked) {}
    #[system]
    fn feel(_wind: u32) {}
    #[system]
    fn count<const N: u32>(
        #[trusted]
        #[host]
        calls: &Mutex<u32>,
    ) {
        *calls.lock().unwrap() += N;
    }
    #[system(after = note)]
    fn note_later(log: &Mutex<Vec<u32>>) {
        log.lock().unwrap().push(2);
    }
    schedule! {
        struct Loop {
            state: Locked,
            host: Mutex<u32>,
            join: rayon::join,
            systems: [
                parallel { look, feel, count::<1>, count::<2> },
                parallel { note_later, note::<1> },
            ],
        }
    }
    let mut game = Locked::default();
    let mut calls = Mutex::new(0);
    Loop::new().tick(&mut game, &mut calls);
    assert_eq!(game.log.into_inner().unwrap(), [1, 2]);
    assert_eq!(calls.into_inner().unwrap(), 3);
    assert_eq!(beside(Loop::PLAN)[0], [1, 2, 3]);
}

/// In one closure, `bump` and `sum` would borrow the whole pair mutably.
#[test]
fn a_reader_of_a_part_runs_beside_a_writer_of_another_and_not_beside_a_reader_of_both() {
    #[system]
    fn sum(to: &mut u32, pair: &(u32, u32)) {
        *to = pair.0 + pair.1;
    }
    #[derive(Default)]
    struct Pairs {
        pair: (u32, u32),
        total: u32,
        copy: u32,
    }
    schedule! {
        struct Loop {
            state: Pairs,
            join: rayon::join,
            systems: [parallel { bump(to = pair.0), add(to = copy, from = pair.1), sum(to = total) }],
        }
    }
    schedule! {
        struct InOneTask {
            state: Pairs,
            join: rayon::join,
            systems: [parallel {
                if state.total > 0 { bump(to = pair.0), sum(to = total) },
                add(to = copy, from = pair.1),
            }],
        }
    }
    let mut game = Pairs { pair: (1, 10), ..Pairs::default() };
    Loop::new().tick(&mut game);
    assert_eq!((game.total, game.copy), (12, 11));
    assert_eq!(beside(Loop::PLAN), [vec![1], vec![0], vec![]]);
    InOneTask::new().tick(&mut game);
    assert_eq!((game.total, game.copy), (13, 22));
}
