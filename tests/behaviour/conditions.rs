use phases::{schedule, system};

use crate::{Logged, loggers, ms};

loggers!(a, b, c, step(order = Movement));

#[system]
fn toggle(on: &mut bool) {
    *on = !*on;
}

/// What runs in each tick, given `(on, mode)` before it.
macro_rules! trace {
    ($schedule:ident, $settings:expr) => {{
        let (mut run, mut game) = ($schedule::new(), Logged::default());
        $settings.map(|(on, mode): (u8, u8)| {
            (game.on, game.mode) = (on == 1, mode);
            run.tick(&mut game);
            game.ran()
        })
    }};
}

#[test]
fn one_arm_of_a_chain_runs() {
    schedule! {
        struct Loop {
            state: Logged,
            systems: [
                if state.mode == 0 { a } else if let 1 | 2 = state.mode { if state.on { b } } else { c, step },
            ],
        }
    }
    assert_eq!(trace!(Loop, [(1, 0), (1, 1), (0, 2), (0, 3)]), ["a", "b", "", "c step"]);
}

#[test]
fn a_block_is_checked_once_per_phase_and_so_on_every_step() {
    schedule! {
        struct Loop {
            state: Logged,
            systems: [if state.on { toggle, a, step } else { b }],
        }
    }
    assert_eq!(trace!(Loop, [(1, 0)]), ["a"]);

    schedule! {
        struct Steps {
            state: Logged,
            systems: [#[order(Movement)] toggle, if state.on { step }],
        }
    }
    let mut game = Logged::default();
    Steps::new().update(&mut game, ms(50));
    assert_eq!(game.ran(), "step step");
}

#[test]
fn a_block_that_constraints_tear_apart_is_still_checked_once() {
    schedule! {
        struct Loop {
            state: Logged,
            systems: [if state.on { a, #[after(toggle)] b } else { c }, toggle],
        }
    }
    assert_eq!(trace!(Loop, [(1, 0), (0, 0)]), ["a b", "c"]);
}

#[test]
fn edges_fire_once_and_enter_fires_at_the_first_check() {
    schedule! {
        struct Loop {
            state: Logged,
            systems: [enter state.on { a, step } exit state.on { b }],
        }
    }
    assert_eq!(
        trace!(Loop, [(1, 0), (1, 0), (0, 0), (0, 0), (1, 0)]),
        ["a step", "", "b", "", "a step"]
    );
    assert_eq!(trace!(Loop, [(0, 0)]), [""]);
}

#[test]
fn an_edge_notices_the_block_around_it() {
    schedule! {
        struct Loop {
            state: Logged,
            systems: [if state.mode == 0 { c } else { enter state.on { a }, exit state.on { b } }],
        }
    }
    assert_eq!(trace!(Loop, [(1, 0), (1, 1), (1, 1), (1, 0), (1, 1)]), ["c", "a", "", "c b", "a"]);
}

#[test]
fn a_blocks_attributes_go_to_its_entries() {
    schedule! {
        struct Loop {
            state: Logged,
            systems: [
                #[after(c)] if state.on { a, b },
                c,
                #[cfg(any())] if state.gone { nowhere },
                #[order(Input)] if true { step },
            ],
        }
    }
    assert_eq!(trace!(Loop, [(1, 0)]), ["step c a b"]);
}
