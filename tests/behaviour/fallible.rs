use std::error::Error;
use std::num::ParseIntError;

use phases::{SystemError, schedule, system};

use crate::{Log, Logged, loggers, ms};

/// Fails while `mode` counts down to 0.
#[system]
fn flaky(log: &mut Log, mode: &mut u8) -> Result<(), ParseIntError> {
    log.push("flaky");
    let text = if *mode > 0 { "x" } else { "1" };
    *mode = mode.saturating_sub(1);
    text.parse::<u8>().map(drop)
}

loggers!(step(order = Movement), late(order = PostUpdate), load(order = Startup), next);

fn failing_once() -> Logged {
    Logged { mode: 1, on: true, ..Logged::default() }
}

#[test]
fn an_error_ends_the_call_and_the_other_steps_stay_owed() {
    schedule! {
        struct Loop {
            state: Logged,
            error: ParseIntError,
            systems: [#[order(Movement)] flaky, step, late],
        }
    }
    let (mut run, mut game) = (Loop::new(), failing_once());
    let error = run.update(&mut game, ms(50)).unwrap_err();
    assert_eq!((error.system(), error.phase(), game.ran()), ("flaky", "Movement", "flaky".into()));
    assert_eq!(run.update(&mut game, ms(0)).unwrap().steps, 2);
    assert_eq!((&*game.ran(), run.clock().steps()), ("flaky step flaky step late", 3));
}

#[test]
fn a_failed_startup_goes_on_and_its_frame_is_not_lost() {
    schedule! {
        struct Loop {
            state: Logged,
            error: ParseIntError,
            systems: [#[order(Startup)] flaky, load, step],
        }
    }
    let (mut run, mut game) = (Loop::new(), failing_once());
    assert!(run.update(&mut game, ms(34)).is_err());
    run.update(&mut game, ms(0)).unwrap();
    assert_eq!(game.ran(), "flaky load step step");
}

#[test]
fn a_failed_edge_or_shutdown_does_not_fire_again() {
    schedule! {
        struct Loop {
            state: Logged,
            error: ParseIntError,
            systems: [enter state.on { flaky, next }, #[order(Shutdown)] flaky],
        }
    }
    let (mut run, mut game) = (Loop::new(), Logged { mode: 2, ..failing_once() });
    assert!(run.tick(&mut game).is_err() && run.tick(&mut game).is_ok());
    assert!(run.shutdown(&mut game).is_err() && run.shutdown(&mut game).is_ok());
    assert_eq!(game.ran(), "flaky flaky");
}

#[test]
fn rendering_can_fail() {
    #[system(order = Overlay)]
    fn present() -> std::fmt::Result {
        Err(std::fmt::Error)
    }
    schedule! {
        struct Loop {
            state: (),
            error: std::fmt::Error,
            phases: [Overlay after Render],
            systems: [present],
        }
    }
    assert_eq!(Loop::new().frame(&mut (), ms(1)).unwrap_err().phase(), "Overlay");
    assert_eq!(Loop::new().render_main(&()), Ok(()));
}

#[test]
fn the_cause_is_the_source_for_plain_boxed_and_anyhow_errors() {
    macro_rules! failure {
        ($error:ty) => {{
            schedule! { struct Loop { state: Logged, error: $error, systems: [flaky] } }
            Box::new(Loop::new().tick(&mut failing_once()).unwrap_err()) as Box<dyn Error>
        }};
    }
    for error in [
        failure!(ParseIntError),
        failure!(Box<dyn Error>),
        failure!(Box<dyn Error + Send + Sync>),
        failure!(anyhow::Error),
    ] {
        assert!(error.source().unwrap().is::<ParseIntError>());
        assert_eq!(error.to_string(), "system `flaky` failed in `Update`");
        assert_eq!(
            format!("{error:#}"),
            "system `flaky` failed in `Update`: invalid digit found in string"
        );
    }
    static_assertions::assert_impl_all!(SystemError<anyhow::Error>: Error, Send, Sync);
}

#[test]
fn a_cause_that_is_no_error_goes_into_the_message() {
    #[system]
    fn refuse() -> Result<(), &'static str> {
        Err("no")
    }
    schedule! { struct Loop { state: (), error: String, systems: [refuse] } }
    let error = Loop::new().tick(&mut ()).unwrap_err();
    assert!(error.source().is_none());
    assert_eq!(error.to_string(), "system `refuse` failed in `Update`: \"no\"");
    assert_eq!(error.into_error(), "no");
}
