//! The clock against exact fractions.

use std::time::Duration;

use phases::{Time, schedule, system};

#[system(order = Movement)]
fn record(#[state] seen: &mut Time, time: Time) {
    *seen = time;
}

schedule! { struct Loop { state: Time, systems: [record] } }

/// Every rate that is tried divides this, so sums of steps are whole numbers of its parts.
const COMMON: u128 = 7 * 9_000_000;
const RATES: [u32; 10] = [1, 7, 10, 30, 60, 90, 144, 240, 1000, 1_000_000];
/// A step, in parts: nanoseconds times thousandths of the scale.
const STEP: u128 = 1_000_000_000 * 1000;

#[test]
fn random_frames_and_settings_match_the_model() {
    for seed in 0..200 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let (mut run, mut seen) = (Loop::new(), Time::default());
        let (mut rate, mut thousandths, mut most, mut paused) = (60, 1000, None, false);
        let (mut fraction, mut steps, mut sum) = (0, 0, 0);
        for _ in 0..300 {
            let clock = run.clock_mut();
            match rng.u8(..40) {
                0 => rate = RATES[rng.usize(..RATES.len() - usize::from(most.is_none()))],
                1 => thousandths = rng.u32(..4000),
                2 => thousandths = 1000,
                3 => most = Some(rng.u32(1..40)),
                4 => paused = true,
                5..=8 => paused = false,
                _ => {}
            }
            clock.set_rate(rate).unwrap();
            clock.set_scale(f64::from(thousandths) / 1000.0).unwrap();
            most.inspect(|&most| clock.set_max_steps(most).unwrap());
            if paused {
                clock.pause()
            } else {
                clock.resume()
            }

            let longest = [1000, 20_000_000, 20_000_000, 3_000_000_000][rng.usize(..4)];
            let nanos = rng.u64(..longest);
            let report = run.update(&mut seen, Duration::from_nanos(nanos));

            let incoming = if paused {
                0
            } else {
                u128::from(nanos) * u128::from(thousandths) * u128::from(rate)
            };
            let usual = (rate.div_ceil(4).max(2) * thousandths.max(1000)).div_ceil(1000);
            let accepted = incoming.min(u128::from(most.unwrap_or(usual)) * STEP);
            fraction += accepted;
            let ran = fraction / STEP;
            (fraction, steps, sum) =
                (fraction % STEP, steps + ran, sum + ran * COMMON / u128::from(rate));

            assert_eq!(
                (u128::from(report.steps), u128::from(run.clock().steps())),
                (ran, steps),
                "seed {seed}"
            );
            let dropped = (incoming - accepted) / 1000 / u128::from(rate);
            assert!(report.dropped.as_nanos().abs_diff(dropped) <= 1, "seed {seed}");
            assert_eq!(seen.elapsed().as_nanos(), sum * 1_000_000_000 / COMMON, "seed {seed}");
            let alpha = run.clock().alpha().get();
            assert!(
                (0.0..1.0).contains(&alpha)
                    && (f64::from(alpha) - fraction as f64 / STEP as f64).abs() < 1e-6
            );
        }
    }
}

#[test]
fn alpha_stays_below_one_a_nanosecond_before_a_step() {
    let mut run = Loop::new();
    run.clock_mut().set_rate(1).unwrap();
    run.update(&mut Time::default(), Duration::from_nanos(999_999_999));
    assert_eq!(run.clock().alpha().get(), 1.0_f32.next_down());
}
