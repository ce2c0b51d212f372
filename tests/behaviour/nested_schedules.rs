//! A schedule that a system of another runs.

use phases::{Alpha, Interpolated, Time, schedule, system};

use crate::ms;

#[system(order = Movement)]
fn walk(#[state] x: &mut Interpolated<f32>, time: Time) {
    x.set(x.current() + 4.0, time);
}

schedule! { struct Inner { state: Interpolated<f32>, systems: [walk] } }

#[derive(Default)]
struct Game {
    inner: Inner,
    x: Interpolated<f32>,
}

#[test]
fn a_systems_time_is_taken_exactly_and_with_no_guard() {
    #[system(order = Movement)]
    fn play(inner: &mut Inner, x: &mut Interpolated<f32>, time: Time) {
        inner.update(x, time);
    }
    schedule! { struct Outer { state: Game, systems: [play] } }
    for (outer_rate, inner_rate) in [(30, 30), (7, 21), (144, 48), (1, 1000)] {
        let (mut run, mut game) = (Outer::new(), Game::default());
        run.clock_mut().set_rate(outer_rate).unwrap();
        game.inner.clock_mut().set_rate(inner_rate).unwrap();
        for outer_steps in 1..=300 {
            run.tick(&mut game);
            assert_eq!(
                game.inner.clock().steps(),
                u64::from(outer_steps * inner_rate / outer_rate)
            );
        }
    }
}

#[test]
fn the_outer_alpha_blends_what_a_ticked_schedule_sets() {
    /// Waits for a peer in the first step, so the two clocks differ from then on.
    #[system(order = Movement)]
    fn play(inner: &mut Inner, x: &mut Interpolated<f32>, time: Time) {
        if time.steps() > 0 {
            inner.tick(x);
        }
    }
    #[system(order = Render)]
    fn draw(inner: &Inner, x: &Interpolated<f32>, alpha: Alpha, #[target] drawn: &mut Vec<f32>) {
        drawn.push(x.blend(alpha.for_clock(inner.clock())));
    }
    schedule! { struct Outer { state: Game, target: Vec<f32>, rate: 10, systems: [play, draw] } }
    let (mut run, mut game, mut drawn) = (Outer::new(), Game::default(), Vec::new());
    (0..13).for_each(|_| _ = run.frame(&mut game, &mut drawn, ms(25)));
    assert_eq!(drawn[7..], [0.0, 1.0, 2.0, 3.0, 4.0, 5.0]);
}
