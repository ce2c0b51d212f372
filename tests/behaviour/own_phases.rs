use std::time::Duration;

use phases::{Time, schedule, system};

use crate::{Logged, loggers, ms};

#[system(order = Think)]
fn think(#[state] seen: &mut Vec<Time>, time: Time) {
    seen.push(time);
}

#[test]
fn own_phases_stand_beside_their_anchors_in_list_order() {
    loggers!(
        net(order = Network),
        keys(order = Input),
        a(order = A),
        b(order = B),
        c(order = Loop),
        go(order = Movement)
    );
    schedule! {
        struct Own {
            state: Logged,
            phases: [
                Loop after A,
                A after Movement repeat 2,
                B after Movement,
                Network before Input,
            ],
            systems: [c, b, a, go, keys, net],
        }
    }
    let mut game = Logged::default();
    Own::new().update(&mut game, ms(34));
    assert_eq!(game.ran(), "net keys go a a c b go a a c b");
}

#[test]
fn repeat_divides_the_delta() {
    const SUBSTEPS: u32 = 8;
    schedule! {
        struct Loop {
            state: Vec<Time>,
            rate: 10,
            phases: [Think after Movement repeat SUBSTEPS],
            systems: [think],
        }
    }
    let mut seen = Vec::new();
    Loop::new().update(&mut seen, ms(200));
    assert!(seen.iter().all(|time| time.delta_secs() == 0.0125));
    assert!(
        seen.iter()
            .map(|time| time.elapsed())
            .eq((1..=16).map(|part| Duration::from_micros(12_500) * part))
    );
}

#[test]
fn every_has_its_own_delta_in_step_and_frame_phases() {
    schedule! {
        struct Steps {
            state: Vec<Time>,
            phases: [Think after PhysicsUpdate every ms(2500)],
            systems: [think],
        }
    }
    schedule! {
        struct Frames {
            state: Vec<Time>,
            phases: [Think after Update every ms(2500)],
            systems: [think],
        }
    }
    let (mut steps, mut frames, mut seen) = (Steps::new(), Frames::new(), [Vec::new(), Vec::new()]);
    for _ in 0..500 {
        steps.update(&mut seen[0], ms(10));
        frames.update(&mut seen[1], ms(10));
    }
    for seen in seen {
        let seen: Vec<_> = seen.iter().map(|time| (time.delta_secs(), time.elapsed())).collect();
        assert_eq!(seen, [(2.5, ms(2500)), (2.5, ms(5000))]);
    }
}

#[test]
fn every_is_exact_catches_up_and_follows_game_time() {
    schedule! {
        struct Slow {
            state: Vec<Time>,
            phases: [Think after Movement every ms(50)],
            systems: [think],
        }
    }
    let (mut run, mut seen) = (Slow::new(), Vec::new());
    (0..30_000).for_each(|_| _ = run.tick(&mut seen));
    assert!(
        seen.iter().map(|time| time.steps()).eq((2..30_000).step_by(3)),
        "always the third step"
    );
    run.tick(&mut seen);
    run.clock_mut().set_rate(30).unwrap();
    run.tick(&mut seen);
    assert_eq!(seen.len(), 10_001, "1/60 s and 1/30 s are exactly the period");

    schedule! {
        struct Fast {
            state: Vec<Time>,
            phases: [Think after Update every ms(4) repeat 2],
            systems: [think],
        }
    }
    let (mut run, mut seen) = (Fast::new(), Vec::new());
    run.clock_mut().set_scale(0.5).unwrap();
    run.update(&mut seen, ms(42));
    run.clock_mut().pause();
    run.update(&mut seen, ms(100));
    assert!(seen.iter().map(|time| time.delta()).eq([ms(2); 10]));
}

#[test]
fn render_passes_run_together_or_alone() {
    #[system(order = Render)]
    fn draw(#[target] out: &mut String, what: char) {
        out.push(what);
    }
    schedule! {
        struct Loop {
            state: (char, char, char),
            target: String,
            phases: [Shadows before Render, PostFX after Render repeat 2, Unused after Render],
            systems: [
                #[order(PostFX)] draw(what = 2),
                draw(what = 1),
                #[order(Shadows)] draw(what = 0),
            ],
        }
    }
    let (run, state, mut out) = (Loop::new(), ('s', 'm', 'p'), String::new());
    run.render(&state, &mut out);
    run.render_post_fx(&state, &mut out);
    run.render_main(&state, &mut out);
    run.render_unused(&state, &mut out);
    run.render_shadows(&state, &mut out);
    assert_eq!(out, "smppppms");
}

#[test]
fn a_repeated_phase_of_the_frame_shares_out_real_time_too() {
    #[system(order = Springs)]
    fn ease(#[state] deltas: &mut Vec<std::time::Duration>, real: phases::RealTime) {
        deltas.push(real.delta());
    }
    schedule! {
        struct Loop {
            state: Vec<std::time::Duration>,
            phases: [Springs after Animation repeat 4],
            systems: [ease],
        }
    }
    let mut deltas = Vec::new();
    Loop::new().update(&mut deltas, ms(12));
    assert_eq!(deltas, [ms(3); 4]);
}
