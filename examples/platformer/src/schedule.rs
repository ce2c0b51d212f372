//! The whole frame. Each module has a group with its own loops, conditions and phases.

use phases::{ClockError, schedule};

use crate::draw::{self, Canvas, backdrop, figures};
use crate::game::{Game, Keyboard};
use crate::scenes::{self, Scene};
use crate::{actors, controls, effects, physics, rules, script, view};

schedule! {
    /// All that the game depends on runs in steps, so a replay ends the same at any frame rate.
    pub struct GameLoop {
        state: Game, host: Keyboard, target: Canvas, error: ClockError,
        rate: controls::RATE, observe: true,
        systems: [
            controls::read_keyboard, backdrop::sky,
            #[next(state.next_scene)]
            match state.scene {
                Scene::Title(title) => scenes::on_title,
                Scene::Level(level) => {
                    controls::in_level,
                    effects::in_level,
                    if state.is_scripted { script::all(state = level, keys = keys, stick = stick) },
                    actors::all(state = level, keys = keys, stick = stick, bursts = bursts),
                    physics::all(state = level),
                    rules::all(state = level, bursts = bursts),
                    view::in_level(state = level, view = view),
                    scenes::in_level(state = level, next_scene = next_scene, records = records),
                    draw::in_level(state = level, view = view),
                },
                Scene::Results(results) => scenes::on_results,
            },
            effects::all, view::watch_clock, figures::particles(lens = target.main),
        ],
    }
}
