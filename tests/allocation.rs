//! A counting allocator watches the frames.

use std::hint::black_box;
use std::time::Duration;

use allocation_counter::measure;
use phases::{EventReader, EventWriter, Events, Time, schedule, system};

#[derive(Default)]
struct Game {
    hits: Events<u64>,
    sounds: Events<u64>,
    total: u64,
}

#[system(order = Movement)]
fn advance(total: &mut u64, time: Time) {
    *total += time.steps();
}

#[system(order = Render)]
fn draw(total: u64, #[target] screen: &mut u64) {
    *screen = total;
}

#[system(order = Collision)]
fn collide(hits: EventWriter<u64>, sounds: EventWriter<u64>) {
    hits.send(1);
    sounds.send(1);
}

#[system(order = PostUpdate)]
fn count(hits: EventReader<u64>, total: &mut u64) {
    *total += hits.sum::<u64>();
}

#[test]
fn a_plain_schedule_never_allocates() {
    schedule! { struct Loop { state: Game, target: u64, systems: [advance, draw] } }
    let mut screen = 0;
    let counted = measure(|| {
        let (mut run, mut game) = (Loop::new(), Game::default());
        for frame in [0.001, 0.017, 120.0] {
            run.frame(&mut game, &mut screen, frame);
        }
    });
    assert_eq!((counted.count_total, screen), (0, 120));
    assert_eq!(measure(|| drop(black_box(Box::new(1)))).count_total, 1, "the allocator does count");
}

#[test]
fn a_million_frames_with_events_allocate_nothing_after_warming_up() {
    schedule! {
        struct Loop {
            state: Game,
            outputs: [sounds],
            systems: [collide, count, if state.total % 3 == 0 { #[order(PhysicsUpdate)] count }],
        }
    }
    let (mut run, mut game, mut rng) = (Loop::new(), Game::default(), fastrand::Rng::with_seed(1));
    let mut sounds = 0;
    let mut frame = |micros| {
        run.update(&mut game, Duration::from_micros(micros));
        sounds += game.sounds.drain().sum::<u64>();
        (game.hits.capacity(), game.sounds.capacity())
    };
    frame(250_000);
    let warm = frame(250_000);
    let counted =
        measure(|| (0..1_000_000).for_each(|_| assert_eq!(frame(rng.u64(..40_000)), warm)));
    assert_eq!((counted.count_total, sounds), (0, run.clock().steps()));
}
