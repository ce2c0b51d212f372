//! A game with one of everything that is saved. The samples of versions 2 and 3 are of it, so it
//! must not change.

use phases::{
    EventReader, EventWriter, Events, FixedEvents, Interpolated, Time, Timeline, Timer, schedule,
    system,
};
use serde::{Deserialize, Serialize};

use crate::ms;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Game {
    hits: Events<u32>,
    echoes: FixedEvents<u32, 4>,
    x: Interpolated<u32>,
    reload: Timer,
    waves: Timer,
    orders: Timeline<u32>,
    scene: Scene,
    #[serde(skip)]
    next: Option<Scene>,
    sum: u32,
    other_sum: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
enum Scene {
    Day,
    Night,
}

/// The host counts the calls of systems, and ends a run that makes too many.
pub struct Calls(pub u32);

impl Calls {
    pub fn count(&mut self) {
        self.0 = self.0.checked_sub(1).expect("too many calls");
    }
}

fn stir(sum: &mut u32, value: u32) {
    *sum = sum.wrapping_mul(31).wrapping_add(value);
}

#[system(order = Collision)]
fn hit(hits: EventWriter<u32>, echoes: EventWriter<u32>, x: &mut Interpolated<u32>, time: Time) {
    hits.send(time.steps() as u32);
    echoes.send(x.current());
    x.set(x.current().wrapping_add(1), time);
}

#[system(order = Movement)]
fn wait(
    reload: &mut Timer,
    waves: &mut Timer,
    orders: &mut Timeline<u32>,
    next: &mut Option<Scene>,
    scene: Scene,
    sum: &mut u32,
    time: Time,
) {
    stir(sum, reload.tick(time));
    orders.due(time).for_each(|order| stir(sum, order));
    let _ = orders.push(time.steps().saturating_add(u64::from(*sum % 9)), *sum);
    if waves.tick(time) > 0 {
        *next = Some(if scene == Scene::Day { Scene::Night } else { Scene::Day });
    }
}

#[system]
fn mix(hits: EventReader<u32>, sum: &mut u32, #[host] calls: &mut Calls) {
    calls.count();
    hits.for_each(|&hit| stir(sum, hit));
}

#[system]
fn echo(#[each(echoes)] echo: &u32, sum: &mut u32, #[host] calls: &mut Calls) {
    calls.count();
    stir(sum, *echo);
}

#[system]
fn bump(sum: &mut u32, #[host] calls: &mut Calls) {
    calls.count();
    stir(sum, 1);
}

schedule! {
    pub struct Loop {
        state: Game,
        host: Calls,
        phases: [
            Think before Movement every ms(120),
            Report after PostPhysicsUpdate every 7 steps,
            Autosave after PostUpdate every ms(250),
        ],
        systems: [
            hit,
            wait,
            #[order(Input)] mix,
            #[order(Think)] mix,
            #[order(Report)] mix(sum = other_sum),
            #[order(Autosave)] echo,
            #[order(Startup)] bump,
            #[order(Shutdown)] bump,
            enter state.x.current() > 50 { bump },
            #[next(state.next)]
            match state.scene {
                Scene::Day => { enter { bump } },
                Scene::Night => { exit state.sum % 4 == 0 { bump(sum = other_sum) } },
            },
        ],
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Save {
    pub schedule: Loop,
    pub game: Game,
}

impl Save {
    pub fn new() -> Self {
        let game = Game {
            hits: Events::new(),
            echoes: FixedEvents::new(),
            x: Interpolated::new(0),
            reload: Timer::once(ms(5000)),
            waves: Timer::repeating(ms(700)),
            orders: Timeline::new().with_max_len(6).with_max_ahead(7),
            scene: Scene::Day,
            next: None,
            sum: 0,
            other_sum: 0,
        };
        Self { schedule: Loop::new(), game }
    }

    /// What the samples hold.
    pub fn sample() -> Self {
        let mut save = Self::new();
        save.schedule.clock_mut().set_scale(0.75).unwrap();
        save.schedule.clock_mut().set_smoothing(true);
        save.run_to(101)
    }

    pub fn update(&mut self, elapsed: std::time::Duration) -> u32 {
        self.schedule.update(&mut self.game, &mut Calls(100_000), elapsed).steps
    }

    pub fn run_to(mut self, steps: u64) -> Self {
        while self.schedule.clock().steps() < steps {
            self.update(ms(7));
        }
        self
    }

    pub fn refused(&self) -> u32 {
        self.game.echoes.refused()
    }
}
