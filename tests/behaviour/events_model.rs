//! Random frames, pauses, scales, rates, errors and restores, against plain lists.

use std::time::Duration;

use phases::{Alpha, EventReader, EventWriter, Events, FixedEvents, Time, schedule, system};

/// Fails now and then, by its own seed, so that a restore replays it.
#[derive(Clone, Debug, PartialEq)]
struct Luck(fastrand::Rng);

impl Luck {
    fn holds(&mut self) -> Result<(), &'static str> {
        if self.0.u8(..25) == 0 { Err("bad luck") } else { Ok(()) }
    }
}

#[derive(Clone, Debug, PartialEq)]
struct Game<Queue> {
    queue: Queue,
    /// The model: all that the queue took.
    sent: Vec<usize>,
    seen: [Vec<usize>; 5],
    luck: Luck,
    sending: bool,
}

#[system]
fn send(
    queue: EventWriter<usize>,
    sent: &mut Vec<usize>,
    luck: &mut Luck,
) -> Result<(), &'static str> {
    for _ in 0..luck.0.u8(..3) {
        if queue.send(sent.len()).is_none() {
            sent.push(sent.len());
        }
    }
    luck.holds()
}

#[system]
fn read(
    queue: EventReader<usize>,
    seen: &mut Vec<usize>,
    luck: &mut Luck,
) -> Result<(), &'static str> {
    seen.extend(queue);
    luck.holds()
}

#[system]
fn each(
    #[each(queue)] event: &usize,
    seen: &mut Vec<usize>,
    luck: &mut Luck,
) -> Result<(), &'static str> {
    seen.push(*event);
    luck.holds()
}

#[system(order = BeforeRender)]
fn check_alpha(alpha: Alpha) {
    assert!((0.0..1.0).contains(&alpha.get()));
}

macro_rules! model_test {
    ($name:ident, $queue:ty) => {
        #[test]
        fn $name() {
            schedule! {
                struct Loop {
                    state: Game<$queue>,
                    error: &'static str,
                    phases: [Think after Collision every Duration::from_millis(70)],
                    systems: [
                        if state.sending { send, #[order(Collision)] send },
                        #[order(Input)] read(seen = seen[0]),
                        #[order(Movement)] read(seen = seen[1]),
                        #[order(Think)] read(seen = seen[2]),
                        #[order(OnCollision)] each(seen = seen[3]),
                        #[order(PostUpdate)] each(seen = seen[4]),
                        check_alpha,
                    ],
                }
            }
            for seed in 0..60 {
                let mut rng = fastrand::Rng::with_seed(seed);
                let (queue, sent, seen) = Default::default();
                let mut game = Game { queue, sent, seen, luck: Luck(rng.fork()), sending: true };
                let mut run = Loop::new();
                let mut saved = (run.clone(), game.clone());
                for _ in 0..300 {
                    match rng.u8(..30) {
                        0 => run.clock_mut().pause(),
                        1..=3 => run.clock_mut().resume(),
                        4 => run.clock_mut().step_once(),
                        5 => run.clock_mut().set_scale(rng.f64() * 3.0).unwrap(),
                        6 => run.clock_mut().set_rate(rng.u32(5..200)).unwrap(),
                        7..=9 => saved = (run.clone(), game.clone()),
                        10 => (run, game) = saved.clone(),
                        11 if game.sending => _ = run.tick(&mut game),
                        _ => {}
                    }
                    // What is sent in a pause is not for every reader.
                    game.sending = !run.clock().is_paused();
                    let _ = run.update(&mut game, Duration::from_micros(rng.u64(..40_000)));
                    assert!(
                        game.seen.iter().all(|seen| game.sent.starts_with(seen)),
                        "seed {seed}"
                    );
                    let slowest = game.seen.iter().map(Vec::len).min().unwrap();
                    assert!(game.queue.iter().eq(&game.sent[slowest..]), "seed {seed}");
                }
                game.sending = false;
                (0..400).for_each(|_| _ = run.tick(&mut game));
                assert!(
                    game.sent.len() > 20 && game.seen.iter().all(|seen| *seen == game.sent),
                    "seed {seed}"
                );
            }
        }
    };
}

model_test!(every_reader_of_a_growing_queue_gets_every_event_once, Events<usize>);
model_test!(every_reader_of_a_fixed_queue_gets_every_event_once, FixedEvents<usize, 16>);

#[test]
fn the_state_after_each_step_does_not_depend_on_the_frames() {
    #[derive(Default)]
    struct Spring {
        body: (f32, f32),
        kicks: Events<f32>,
        history: Vec<(f32, f32)>,
    }
    #[system(order = Movement)]
    fn swing(body: &mut (f32, f32), kicks: EventReader<f32>, time: Time) {
        body.1 += kicks.sum::<f32>() - body.0 * time.delta_secs();
        body.0 += body.1 * time.delta_secs();
    }
    #[system(order = Think)]
    fn kick(kicks: EventWriter<f32>, time: Time) {
        kicks.send(time.elapsed_secs().sin());
    }
    #[system(order = PostPhysicsUpdate)]
    fn record(
        history: &mut Vec<(f32, f32)>,
        body: (f32, f32),
        #[host] luck: &mut Luck,
    ) -> Result<(), &'static str> {
        history.push(body);
        luck.holds()
    }
    schedule! {
        struct Loop {
            state: Spring,
            host: Luck,
            error: &'static str,
            phases: [Think after Collision every Duration::from_millis(70)],
            systems: [swing, kick, record],
        }
    }
    let history = |seed: u64| {
        let (mut run, mut spring, mut rng) =
            (Loop::new(), Spring::default(), fastrand::Rng::with_seed(seed));
        let mut luck = Luck(rng.fork());
        while spring.history.len() < 500 {
            run.clock_mut().set_scale(rng.f64() * 2.0).unwrap();
            if rng.u8(..9) == 0 {
                run.clock_mut().pause()
            } else {
                run.clock_mut().resume()
            }
            let _ = run.update(
                &mut spring,
                &mut luck,
                Duration::from_micros(rng.u64(..1000 << (seed % 10))),
            );
        }
        spring.history[..500].to_vec()
    };
    let first = history(0);
    assert_ne!(first[499], (0.0, 0.0));
    (1..30).for_each(|seed| assert_eq!(history(seed), first, "seed {seed}"));
}
