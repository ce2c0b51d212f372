use std::time::Duration;

use phases::{Time, schedule, system};

#[system]
fn record(#[state] game_time: &mut Duration, time: Time) {
    *game_time = time.elapsed();
}

schedule! { struct Loop { state: Duration, systems: [record] } }

/// The steps of each frame. Checks the stated bound on drift after each.
fn steps(smooth: bool, frames: impl IntoIterator<Item = Duration>) -> Vec<u32> {
    let (mut run, mut game_time, mut real) = (Loop::new(), Duration::ZERO, Duration::ZERO);
    run.clock_mut().set_smoothing(smooth);
    let frame = |frame| {
        let report = run.update(&mut game_time, frame);
        real += frame - report.dropped;
        let bound = if smooth { run.clock().step_delta() + real / 500 } else { Duration::ZERO };
        assert!(game_time.abs_diff(real) <= bound, "{game_time:?} for {real:?}");
        report.steps
    };
    frames.into_iter().map(frame).collect()
}

/// Frames of a display, each measured up to `noise` microseconds late.
fn display(hertz: f64, noise: u64, frames: u32) -> impl Iterator<Item = Duration> {
    let (mut rng, mut last) = (fastrand::Rng::with_seed(19), Duration::ZERO);
    (1..=frames).map(move |frame| {
        let now = Duration::from_secs_f64(f64::from(frame) / hertz)
            + Duration::from_micros(rng.u64(..=noise));
        now - std::mem::replace(&mut last, now)
    })
}

#[test]
fn a_late_and_an_early_frame_are_one_step_each() {
    let frames = [16751, 31464, 2482, 15312, 16609].map(Duration::from_micros);
    assert_eq!(steps(false, frames), [1, 1, 1, 0, 1]);
    assert_eq!(steps(true, frames), [1; 5]);
}

#[test]
fn a_display_near_the_rate_gets_one_step_in_every_frame() {
    for (hertz, noise) in [(59.94, 0), (59.94, 4000), (60.0, 8000), (60.05, 2000)] {
        assert!(steps(false, display(hertz, noise, 100_000)).iter().any(|&steps| steps != 1));
        assert!(
            steps(true, display(hertz, noise, 100_000)).iter().all(|&steps| steps == 1),
            "{hertz}"
        );
    }
}

#[test]
fn half_and_double_the_rate_settle_into_an_even_beat() {
    assert!(steps(true, display(29.97, 3000, 5000))[500..].iter().all(|&steps| steps == 2));
    assert!(
        steps(true, display(119.88, 2000, 5000))[500..]
            .windows(2)
            .all(|pair| pair[0] + pair[1] == 1)
    );
}

#[test]
fn other_rates_and_wild_frames_keep_to_the_bound() {
    for hertz in [20.0, 50.0, 58.0, 62.0, 75.0, 144.0, 1000.0] {
        let total: u32 = steps(true, display(hertz, 500, 100 * hertz as u32)).iter().sum();
        assert!(total.abs_diff(6000) <= 14, "{total} steps at {hertz} Hz");
    }
    let mut rng = fastrand::Rng::with_seed(20);
    for longest in [10_000, 33_000, 66_000, 400_000] {
        steps(true, (0..20_000).map(|_| Duration::from_micros(rng.u64(..longest))));
    }
}
