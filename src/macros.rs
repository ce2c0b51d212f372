//! The macros that need `$crate`, which lets users rename the dependency or re-export it.

/// Declares a struct whose methods run the listed systems, phase by phase.
///
/// ```
/// use phases::{schedule, system};
///
/// struct Game {
///     is_playing: bool,
///     distance: u32,
/// }
///
/// #[system(order = Movement)]
/// fn run(distance: &mut u32) {
///     *distance += 1;
/// }
///
/// schedule! {
///     struct GameLoop {
///         state: Game,
///         rate: 100,
///         systems: [if state.is_playing { run }],
///     }
/// }
///
/// let mut game = Game { is_playing: true, distance: 0 };
/// GameLoop::new().update(&mut game, 0.03);
/// assert_eq!(game.distance, 3);
/// ```
///
/// The guide lists the [keys](crate::guide::schedules#keys), the [entries](crate::guide::schedules#entries)
/// that `systems` can hold, and the struct's [methods](crate::guide::schedules#methods).
#[macro_export]
macro_rules! schedule {
    ($($input:tt)*) => { $crate::__private::schedule! { $crate $($input)* } };
}

/// Gives one name to entries of a schedule, so that a module or a crate can own its part of it.
///
/// ```
/// mod physics {
///     use phases::{group, system};
///
///     pub struct World {
///         pub speeds: Vec<f32>,
///         pub substeps: u32,
///     }
///
///     #[system(order = Integrate)]
///     pub fn gravity(speed: &mut f32) {
///         *speed -= 1.0;
///     }
///
///     group! {
///         pub all: {
///             phases: [Integrate after Movement repeat substeps],
///             systems: [for speed in speeds { gravity }],
///         }
///     }
/// }
///
/// struct Game {
///     world: physics::World,
/// }
///
/// phases::schedule! { struct GameLoop { state: Game, systems: [physics::all(state = world)] } }
/// # fn main() {}
/// ```
///
/// Without phases, write only the list: `group! { pub all: [gravity, drag] }`. The guide says what the
/// [names in a group](crate::guide::plugins#names-in-a-group) mean, and has advice on
/// [writing a plugin](crate::guide::plugins#writing-a-plugin).
#[macro_export]
macro_rules! group {
    ($($input:tt)*) => { $crate::__private::group! { $crate $($input)* } };
}

/// Lets one `#[cfg]` cover several items.
#[doc(hidden)]
#[macro_export]
macro_rules! __items {
    ($($item:tt)*) => { $($item)* };
}
