//! The whole frame.

use std::time::Duration;

use phases::{ClockError, schedule};

use crate::draw::{Canvas, overlay, scene};
use crate::game::{Game, Keyboard, Mode};
use crate::{actors, controls, effects, physics, rules, script, view};

schedule! {
    /// All that the game depends on runs in steps, which is why a replay ends the same at any
    /// frame rate.
    pub struct GameLoop {
        state: Game,
        host: Keyboard,
        target: Canvas,
        error: ClockError,
        rate: controls::RATE,
        phases: [
            Script before PhysicsUpdate,
            Think before PhysicsUpdate every Duration::from_millis(100),
            Minimap after Render,
            Overlay after Minimap,
        ],
        systems: [
            controls::read_keyboard,
            controls::control_time,
            if state.mode == Mode::Playing {
                if state.script.is_on { script::play },
                actors::all,
                physics::all,
                rules::all,
                view::follow,
            } else {
                controls::start,
            },
            effects::all,
            view::aim,
            scene::sky,
            scene::entities(lens = target.main),
            scene::particles(lens = target.main),
            if state.mode != Mode::Menu {
                overlay::minimap_frame(lens = target.minimap),
                #[order(Minimap)] scene::entities(lens = target.minimap),
                overlay::score,
                overlay::timing,
            },
            overlay::banner,
        ],
    }
}
