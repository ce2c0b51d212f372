//! `for` and `parallel for`.

use std::collections::BTreeMap;

use phases::{group, schedule, system};
use rayon::prelude::*;

#[derive(Clone, Debug, Default, PartialEq)]
struct Body {
    position: i32,
    velocity: i32,
}

#[derive(Default)]
struct Game {
    bodies: Vec<Body>,
    boss: Option<Body>,
    named: BTreeMap<char, Body>,
    positions: Vec<i32>,
    velocities: [i32; 2],
    rooms: Vec<Vec<Body>>,
    gravity: i32,
    log: Vec<i32>,
}

fn bodies(positions: &[i32]) -> Vec<Body> {
    positions.iter().map(|&position| Body { position, velocity: 0 }).collect()
}

#[system]
fn pull(velocity: &mut i32, gravity: i32) {
    *velocity -= gravity;
}

#[system(order = Movement)]
fn integrate(position: &mut i32, velocity: i32) {
    *position += velocity;
}

#[system]
fn note<const OFFSET: i32>(position: i32, log: &mut Vec<i32>) {
    log.push(position + OFFSET);
}

group! { motion: [pull, integrate] }

#[system]
impl Body {
    #[system(order = Startup)]
    fn lift(&mut self) {
        self.position += 100;
    }

    #[system(order = Render)]
    fn draw(&self, #[target] screen: &mut Vec<i32>) {
        screen.push(self.position);
    }
}

#[test]
fn a_header_is_any_collection_or_iterator() {
    schedule! {
        struct Loop {
            state: Game,
            target: Vec<i32>,
            systems: [
                for Body { position, velocity } in state.bodies { motion },
                for body in &mut state.boss { Body, motion(position = body.position, velocity = body.velocity) },
                for (name, body) in state.named { if name == 'a' { Body::draw } },
                for (position, velocity) in state.positions.iter_mut().zip(&mut state.velocities) { motion },
                for room in state.rooms { for Body { position, velocity } in room { motion } },
                for position in 0..2 { note::<0> },
            ],
        }
    }
    let mut game = Game {
        bodies: bodies(&[1, 2]),
        boss: Some(Body::default()),
        named: "ab".chars().zip(bodies(&[7, 8])).collect(),
        positions: vec![10, 20],
        rooms: vec![bodies(&[5]), bodies(&[]), bodies(&[6])],
        gravity: 1,
        ..Game::default()
    };
    let mut screen = Vec::new();
    Loop::new().frame(&mut game, &mut screen, 2.0 / 60.0);
    assert_eq!(game.bodies[1], Body { position: 0, velocity: -1 });
    assert_eq!(screen, [98, 7]);
    assert_eq!((game.positions, game.velocities), (vec![8, 18], [-1, -1]));
    assert_eq!((game.rooms[2][0].position, game.log), (4, vec![0, 1]));
}

#[test]
fn each_element_has_all_systems_in_turn_until_a_system_must_run_in_between() {
    #[system]
    fn between(log: &mut Vec<i32>) {
        log.push(0);
    }
    schedule! {
        struct Loop {
            state: Game,
            systems: [
                for Body { position, .. } in state.bodies {
                    note::<10>,
                    if position > 1 { #[before(between)] note::<20>, #[after(between)] note::<30> },
                },
                between,
            ],
        }
    }
    let mut game = Game { bodies: bodies(&[1, 2, 3]), ..Game::default() };
    Loop::new().tick(&mut game);
    assert_eq!(game.log, [11, 12, 22, 13, 23, 0, 32, 33]);
    assert!(Loop::PLAN.system("note::<10>").unwrap().conditions().eq(["for Body in state.bodies"]));
}

#[test]
fn an_error_ends_the_loop_and_timings_measure_it_as_a_whole() {
    #[system]
    fn check(position: i32) -> Result<(), i32> {
        if position < 0 { Err(position) } else { Ok(()) }
    }
    schedule! {
        struct Loop {
            state: Game,
            error: i32,
            profile: timings,
            systems: [for Body { position, .. } in state.bodies { check, note::<0> }],
        }
    }
    let mut game = Game { bodies: bodies(&[1, -2, 3]), ..Game::default() };
    let mut run = Loop::new();
    assert_eq!(*run.tick(&mut game).unwrap_err().error(), -2);
    assert_eq!(game.log, [1]);
    assert!(run.timings().systems().iter().map(|one| one.calls()).eq([1, 0]));
}

#[test]
fn a_parallel_loop_gives_the_sequential_result() {
    schedule! {
        struct Threads {
            state: Game,
            systems: [
                #[fused]
                parallel for Body { position, velocity } in state.bodies.par_iter_mut().with_min_len(8) {
                    if position % 3 == 0 { pull }, integrate,
                },
            ],
        }
    }
    schedule! {
        struct InTurn {
            state: Game,
            systems: [for Body { position, velocity } in state.bodies { if position % 3 == 0 { pull }, integrate }],
        }
    }
    let new = || Game { bodies: bodies(&Vec::from_iter(0..1000)), gravity: 2, ..Game::default() };
    let (mut forked, mut plain) = (new(), new());
    for _ in 0..10 {
        Threads::new().tick(&mut forked);
        InTurn::new().tick(&mut plain);
    }
    assert_eq!(forked.bodies, plain.bodies);
    assert_ne!(plain.bodies, new().bodies);
}

#[cfg(feature = "hecs")]
#[test]
fn a_hecs_query_is_a_header_also_in_a_scene_and_when_rendering() {
    use phases::WorldView;

    struct Position(i32);
    struct Level {
        world: hecs::World,
    }
    schedule! {
        struct Loop {
            state: Option<Level>,
            target: Vec<i32>,
            systems: [
                match state {
                    Some(Level { world }) => {
                        for (position, velocity) in world.query_mut::<(&mut Position, &i32)>() {
                            integrate(position = position.0),
                        },
                        for velocity in world.query_mut::<&i32>() { look: |_velocity: i32| {} },
                    },
                    None => {},
                },
                for level in state {
                    for position in WorldView::new(&level.world).query::<&Position>().iter() {
                        #[order(Render)] draw: |position: &Position, #[target] screen: &mut Vec<i32>| screen.push(position.0),
                    },
                },
            ],
        }
    }
    let mut world = hecs::World::new();
    world.spawn((Position(1), 5));
    let mut screen = Vec::new();
    Loop::new().frame(&mut Some(Level { world }), &mut screen, 1.0 / 60.0);
    assert_eq!(screen, [6]);
}
