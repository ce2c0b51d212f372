//! `#[fused]`. `tests/compiled/fusion.rs` compares random loops with their unfused twins.

use std::cell::RefCell;

use phases::{schedule, system};

#[derive(Default)]
struct Game {
    rooms: Vec<Vec<u32>>,
    items: Vec<u32>,
    /// Shows the order, which the game itself must not be able to tell.
    log: RefCell<Vec<String>>,
}

#[system]
fn visit<const LETTER: char>(item: &mut u32, #[trusted] log: &RefCell<Vec<String>>) {
    log.borrow_mut().push(format!("{LETTER}{item}"));
}

#[system(order = Animation)]
fn other(#[trusted] log: &RefCell<Vec<String>>) {
    log.borrow_mut().push("other".into());
}

#[test]
fn there_is_one_loop_before_the_steps_one_in_the_step_and_one_after() {
    schedule! {
        struct Loop {
            state: Game,
            systems: [
                other,
                #[fused]
                for item in state.items {
                    visit::<'a'>,
                    #[order(Forces)] visit::<'b'>,
                    #[order(Movement)] visit::<'c'>,
                    #[order(Collision)] visit::<'d'>,
                    #[order(PostUpdate)] visit::<'e'>,
                    #[order(BeforeRender)] visit::<'f'>,
                },
            ],
        }
    }
    let mut game = Game { items: vec![1, 2], ..Game::default() };
    Loop::new().tick(&mut game);
    assert_eq!(game.log.take().join(" "), "a1 b1 a2 b2 other c1 d1 c2 d2 e1 f1 e2 f2");

    let moved = Loop::PLAN.system("visit::<'b'>").unwrap();
    assert!(moved.conditions().eq(["fused for item in state.items"]));
    assert!(moved.reasons().eq(["#[order(Forces)]", "fused into Update"]));
}

#[test]
fn an_inner_condition_is_checked_for_each_phase_and_an_inner_loop_is_fused_only_if_it_says_so() {
    schedule! {
        struct Loop {
            state: Game,
            systems: [
                #[fused]
                for room in state.rooms {
                    for item in room {
                        if item == 1 { grow: |item: &mut u32| *item += 2, #[order(Forces)] visit::<'x'> },
                        visit::<'a'>,
                        #[order(Forces)] visit::<'b'>,
                    },
                    #[fused]
                    for item in room { #[order(Movement)] visit::<'c'>, #[order(Collision)] visit::<'d'> },
                },
            ],
        }
    }
    let mut game = Game { rooms: vec![vec![1, 2], vec![4]], ..Game::default() };
    Loop::new().tick(&mut game);
    assert_eq!(game.log.take().join(" "), "a3 a2 b3 b2 a4 b4 c3 d3 c2 d2 c4 d4");
}
