//! Short-lived sparks. A game lists [`all`], gives it `sparks: Vec<Spark>` and
//! `bursts: Events<Burst>`, and draws on something that is a [`Surface`].

use phases::{Time, group, system};

/// Asks for sparks at a point.
#[derive(Clone, Copy, Debug)]
pub struct Burst(pub f32, pub f32);

#[derive(Clone, Copy, Debug)]
pub struct Spark {
    origin: Burst,
    direction: f32,
    age: f32,
}

pub trait Surface {
    fn plot(&mut self, x: f32, y: f32, letter: char);
}

group! { pub all: [ignite, fade, draw] }

#[system(order = PostUpdate)]
pub fn ignite(#[each(bursts)] origin: Burst, sparks: &mut Vec<Spark>) {
    sparks.extend([0.4, 1.0, 1.57, 2.14, 2.74].map(|direction| Spark {
        origin,
        direction,
        age: 0.0,
    }));
}

#[system(order = Animation)]
pub fn fade(sparks: &mut Vec<Spark>, time: Time) {
    sparks.retain_mut(|spark| {
        spark.age += time.delta_secs();
        spark.age < 0.6
    });
}

#[system(order = Render)]
pub fn draw(sparks: &[Spark], #[target] surface: &mut impl Surface) {
    for Spark { origin, direction, age } in sparks {
        surface.plot(
            origin.0 + direction.cos() * age * 12.0,
            origin.1 + direction.sin() * age * 7.0,
            '*',
        );
    }
}
