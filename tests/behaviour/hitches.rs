//! The guard under a scale, and `skip_lag`.

use phases::{Clock, schedule, system};

use crate::ms;

schedule! { struct Bare { state: (), systems: [] } }

#[test]
fn fast_forward_loses_no_step_at_any_frame_rate() {
    for (scale, frame) in [(32_u32, 5), (32, 40), (100, 250)] {
        let mut run = Bare::new();
        run.clock_mut().set_scale(f64::from(scale)).unwrap();
        (0..1000 / frame).for_each(|_| _ = run.update(&mut (), ms(frame)));
        assert_eq!(run.clock().steps(), u64::from(scale) * 60, "{scale}, {frame} ms");
    }
}

#[test]
fn a_guard_that_was_set_does_not_grow() {
    schedule! { struct Loop { state: (), max_steps: 5, systems: [] } }
    let mut run = Loop::new();
    run.clock_mut().set_scale(32.0).unwrap();
    assert_eq!(run.update(&mut (), ms(40)).steps, 5);
}

#[test]
fn skip_lag_drops_what_is_owed_and_the_next_frames_excess() {
    #[system(order = Movement)]
    fn load(#[clock] clock: &mut Clock) {
        if clock.steps() == 1 {
            clock.skip_lag();
        }
    }
    schedule! { struct Loop { state: (), rate: 100, systems: [load] } }
    let mut run = Loop::new();
    let reports = [50, 200, 200].map(|frame| run.update(&mut (), ms(frame)));
    assert_eq!(reports.map(|report| report.steps), [1, 1, 20]);
    assert_eq!(reports[0].dropped + reports[1].dropped, ms(230));
}

#[test]
fn skip_lag_in_startup_covers_the_frame_that_has_its_time() {
    #[system(order = Startup)]
    fn load(#[clock] clock: &mut Clock) {
        clock.skip_lag();
    }
    schedule! { struct Loop { state: (), rate: 100, systems: [load] } }
    let mut run = Loop::new();
    assert_eq!([0, 200, 200].map(|frame| run.update(&mut (), ms(frame)).steps), [0, 1, 20]);
}
