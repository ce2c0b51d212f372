//! The keyboard, and the keys that play with time.

use phases::{Clock, ClockError, EventWriter, group, system};

use crate::game::{Key, Keyboard, Stick};
use crate::view::View;

pub const RATE: u32 = 60;
const LOW_RATE: u32 = 15;

group! { pub in_level: [control_time, exit { resume_time }] }

/// Held keys are copied in every frame, paused or not, so none can stick. A jump would wait for the
/// next step, so one that is pressed in a pause is dropped.
#[system(order = Input)]
pub fn read_keyboard(
    #[host] keyboard: &mut Keyboard,
    #[clock] clock: &Clock,
    stick: &mut Stick,
    keys: EventWriter<Key>,
) {
    *stick = keyboard.held;
    for key in keyboard.pressed.drain(..) {
        if key != Key::Jump || !clock.is_paused() {
            keys.send(key);
        }
    }
}

#[system]
pub fn control_time(
    #[each(keys)] key: &Key,
    #[clock] clock: &mut Clock,
    view: &mut View,
) -> Result<(), ClockError> {
    match key {
        Key::Pause if clock.is_paused() => clock.resume(),
        Key::Pause => clock.pause(),
        Key::Step => clock.step_once(),
        Key::Slow => clock.set_scale(if clock.scale() == 1.0 { 0.25 } else { 1.0 })?,
        Key::Rate => clock.set_rate(if clock.rate() == RATE { LOW_RATE } else { RATE })?,
        Key::Interpolation => view.is_stepped ^= true,
        Key::Jump => {}
    }
    Ok(())
}

/// A level can end in slow motion or in a single step, and the menus have no keys to undo that.
#[system]
pub fn resume_time(#[clock] clock: &mut Clock) -> Result<(), ClockError> {
    clock.resume();
    clock.set_scale(1.0)
}
