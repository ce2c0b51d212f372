//! The state, the systems and the schedule.

use std::time::Duration;

use phases::{EventWriter, Events, schedule, system};
use serde::{Deserialize, Serialize};

/// A field that an edit adds starts at its default.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Game {
    pub scene: Scene,
    pub next_scene: Option<Scene>,
    pub keys: Events<char>,
    /// They wait for the cart, so a reload finds some on their way.
    pub nuggets: Events<u32>,
    pub carted: u32,
    pub gold: u32,
}

#[derive(Default, Serialize, Deserialize)]
pub enum Scene {
    #[default]
    Title,
    Shaft {
        depth: u32,
        dug: u32,
    },
}

schedule! {
    pub struct GameLoop {
        state: Game,
        target: String,
        phases: [Cart after Update every Duration::from_secs(1)],
        systems: [
            #[next(state.next_scene)]
            match state.scene {
                Scene::Title => { draw_title },
                Scene::Shaft { depth, dug } => { dig, draw_shaft },
            },
            descend,
            cart,
            draw_purse,
        ],
    }
}

#[system(order = Movement)]
pub fn dig(#[each(keys)] key: char, depth: u32, dug: &mut u32, nuggets: EventWriter<u32>) {
    if key == 'd' {
        *dug += 1;
        nuggets.send(depth);
    }
}

#[system(order = Cart)]
pub fn cart(#[each(nuggets)] worth: u32, carted: &mut u32, gold: &mut u32) {
    *carted += 1;
    *gold += worth;
}

#[system(order = PostPhysicsUpdate)]
pub fn descend(#[each(keys)] key: char, scene: &Scene, next_scene: &mut Option<Scene>) {
    let depth = if let Scene::Shaft { depth, .. } = scene { depth + 1 } else { 1 };
    if key == 'n' {
        *next_scene = Some(Scene::Shaft { depth, dug: 0 });
    }
}

#[system(order = Render)]
pub fn draw_title(#[target] screen: &mut String) {
    *screen += "Type n to go down and d to dig, and then Enter. ";
}

#[system(order = Render)]
pub fn draw_shaft(depth: u32, dug: u32, #[target] screen: &mut String) {
    *screen += &format!("depth={depth} dug={dug} ");
}

#[system(order = Render)]
pub fn draw_purse(carted: u32, gold: u32, #[target] screen: &mut String) {
    *screen += &format!("carted={carted} gold={gold}");
}
