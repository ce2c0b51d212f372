use glam::{Quat, Vec2};
use phases::{Alpha, Interpolated, Time, schedule, system};

use crate::ms;

#[derive(Default)]
struct Game {
    x: Interpolated<f32>,
    moving: bool,
}

#[system(order = Movement)]
fn advance(x: &mut Interpolated<f32>, time: Time) {
    x.set(x.current() + 3.0, time);
    x.set(x.current() + 1.0, time);
}

#[system(order = Render)]
fn draw(x: &Interpolated<f32>, alpha: Alpha, #[target] drawn: &mut (f32, f32)) {
    *drawn = (alpha.get(), x.blend(alpha));
}

schedule! {
    struct Loop {
        state: Game,
        target: (f32, f32),
        rate: 10,
        max_steps: 9,
        systems: [if state.moving { advance }, draw],
    }
}

fn film<const N: usize>(run: &mut Loop, game: &mut Game, frames: [u64; N]) -> [(f32, f32); N] {
    frames.map(|frame| {
        let mut drawn = (0.0, 0.0);
        run.frame(game, &mut drawn, ms(frame));
        drawn
    })
}

fn after_one_step() -> (Loop, Game) {
    let (mut run, mut game) = (Loop::new(), Game { moving: true, ..Game::default() });
    run.tick(&mut game);
    (run, game)
}

#[test]
fn the_position_rises_evenly_over_frames_of_zero_one_and_many_steps() {
    let (mut run, mut game) = after_one_step();
    assert_eq!(
        film(&mut run, &mut game, [25; 4]),
        [(0.25, 1.0), (0.5, 2.0), (0.75, 3.0), (0.0, 4.0)]
    );
    assert_eq!(film(&mut run, &mut game, [325, 25]), [(0.25, 17.0), (0.5, 18.0)]);
}

#[test]
fn a_value_that_is_no_longer_set_comes_to_rest() {
    let (mut run, mut game) = after_one_step();
    game.moving = false;
    assert_eq!(film(&mut run, &mut game, [50; 5]).map(|drawn| drawn.1), [2.0, 4.0, 4.0, 4.0, 4.0]);
    game.moving = true;
    assert_eq!(film(&mut run, &mut game, [50; 2]).map(|drawn| drawn.1), [4.0, 6.0]);
}

#[test]
fn a_teleport_does_not_smear() {
    let (mut run, mut game) = after_one_step();
    game.x.teleport(100.0);
    assert_eq!(film(&mut run, &mut game, [50; 3]).map(|drawn| drawn.1), [100.0, 100.0, 102.0]);

    let (mut x, step) = (Interpolated::new(0.0), Time::for_step(ms(100), 0));
    x.set(1.0, step);
    x.teleport(100.0);
    x.set(102.0, step);
    assert_eq!(x.blend(Alpha::new(0.5, 1)), 101.0, "it moves on from the teleport within a step");
    x.set(7.0, Time::for_frame(ms(1)));
    assert_eq!(x.blend(Alpha::new(0.5, 1)), 7.0, "a set outside a step shows at once");
}

#[test]
fn vectors_blend_as_they_are_and_rotations_their_own_way() {
    let (step, half) = (Time::for_step(ms(100), 0), Alpha::new(0.5, 1));
    let mut position = Interpolated::new(Vec2::ZERO);
    position.set(Vec2::new(2.0, 4.0), step);
    assert_eq!(position.blend(half), Vec2::new(1.0, 2.0));

    let mut turn = Interpolated::new(Quat::IDENTITY);
    turn.set(Quat::from_rotation_z(2.0), step);
    assert!(turn.blend_with(half, Quat::slerp).abs_diff_eq(Quat::from_rotation_z(1.0), 1e-5));
}

#[test]
fn motion_stays_even_when_the_origin_moves() {
    struct Sea {
        ship: Interpolated<f32>,
        origin: f32,
    }
    #[system(order = Movement)]
    fn sail(ship: &mut Interpolated<f32>, time: Time) {
        ship.set(ship.current() + 8.0, time);
    }
    #[system]
    fn move_origin(ship: &mut Interpolated<f32>, origin: &mut f32) {
        if ship.current() > 1000.0 {
            ship.adjust(|x| *x -= 1000.0);
            *origin += 1000.0;
        }
    }
    #[system(order = Render)]
    fn plot(ship: &Interpolated<f32>, origin: f32, alpha: Alpha, #[target] drawn: &mut Vec<f32>) {
        drawn.push(origin + ship.blend(alpha));
    }
    macro_rules! check {
        ($phase:ident) => {{
            schedule! {
                struct Loop {
                    state: Sea,
                    target: Vec<f32>,
                    rate: 10,
                    systems: [sail, #[order($phase)] move_origin, plot],
                }
            }
            let mut run = Loop::new();
            let mut sea = Sea { ship: Interpolated::new(960.0), origin: 0.0 };
            let mut drawn = Vec::new();
            (0..60).for_each(|_| _ = run.frame(&mut sea, &mut drawn, ms(25)));
            assert_eq!(sea.origin, 1000.0);
            assert!(drawn[3..].windows(2).all(|pair| pair[1] - pair[0] == 2.0), "{drawn:?}");
        }};
    }
    check!(Input);
    check!(PhysicsUpdate);
    check!(PostPhysicsUpdate);
    check!(PostUpdate);
}

#[test]
fn a_value_that_an_every_phase_sets_moves_evenly() {
    macro_rules! check {
        ($anchor:ident every $($period:tt)*) => {{
            schedule! {
                struct Loop {
                    state: Game,
                    target: (f32, f32),
                    rate: 10,
                    phases: [Think after $anchor every $($period)*],
                    systems: [#[order(Think)] advance, draw],
                }
            }
            let (mut run, mut game, mut drawn) = (Loop::new(), Game::default(), (0.0, 0.0));
            let places = [(); 30].map(|()| {
                run.frame(&mut game, &mut drawn, ms(50));
                drawn.1
            });
            assert!(places[8..].windows(2).all(|pair| pair[1] - pair[0] == 0.5), "{places:?}");
        }};
    }
    check!(Movement every 4 steps);
    check!(Movement every ms(400));
    check!(PostUpdate every ms(400));
}

#[test]
fn a_value_at_rest_stays_there_when_its_step_comes_round_again() {
    let (mut run, mut game) = after_one_step();
    game.moving = false;
    film(&mut run, &mut game, [100; 3]);
    run.clock_mut().set_steps(0);
    assert_eq!(film(&mut run, &mut game, [50; 6]).map(|(_, x)| x), [4.0; 6]);
}
