//! What a save holds of a `Startup`, an `enter { }` or an `exit { }` that a failure has interrupted.

use serde::{Deserialize, Serialize};

use super::Wide;
use super::scenes::{LoadedScene, Pattern, Routine, SavedScene};
use super::schedule::Flag;
use super::values::Name;
use crate::memory::Progress;

#[derive(Serialize, Deserialize)]
#[serde(rename = "Unfinished", deny_unknown_fields)]
pub(super) struct Unfinished<N, P> {
    /// Its place is empty for `Startup`.
    scene: SavedScene<N, P>,
    is_exit: bool,
    /// The last system that began, or nothing, and how many earlier ones have the same name.
    system: N,
    repeat: usize,
    turn: Wide,
}

/// `None` for `Shutdown`, which a loaded game runs again.
pub(super) fn save(
    progress: Progress,
    flags: &[Flag],
) -> Option<Unfinished<&'static str, &'static str>> {
    let (scene, routine) = match flags[progress.flag] {
        Flag::Startup(routine) => (SavedScene::default(), routine),
        Flag::Scene(scene) => {
            (scene.saved(), if progress.is_exit { scene.exit } else { scene.enter })
        }
        _ => return None,
    };
    let begun = routine.systems.get(..progress.system).unwrap_or(routine.systems);
    let (&system, earlier) = begun.split_last().unwrap_or((&"", &[]));
    let repeat = earlier.iter().filter(|&&other| other == system).count();
    let turn = Wide(progress.turn as u64);
    Some(Unfinished { scene, is_exit: progress.is_exit, system, repeat, turn })
}

impl Unfinished<Name, Pattern> {
    /// The routine that is to go on, and its sequence. If the last system that began is gone, all of the
    /// routine counts as begun, which repeats nothing.
    pub(super) fn load(&self, flags: &'static [Flag]) -> Option<(usize, Progress)> {
        let startup = flags.iter().enumerate().filter_map(|(number, flag)| match flag {
            Flag::Startup(routine) if self.scene.place.is("") && !self.is_exit => {
                Some((number, *routine))
            }
            _ => None,
        });
        let saved_scene = LoadedScene::from(self.scene);
        let of_scenes = saved_scene
            .arms(flags)
            .map(|(flag, scene)| (flag, if self.is_exit { scene.exit } else { scene.enter }));
        let progress = |(flag, routine): (usize, Routine)| {
            let turn = self.turn.0.try_into().unwrap_or(usize::MAX);
            let system = self.number_in(routine).unwrap_or(usize::MAX);
            (routine.sequence, Progress { flag, is_exit: self.is_exit, system, turn })
        };
        startup.chain(of_scenes).map(progress).min_by_key(|(_, one)| one.system == usize::MAX)
    }

    fn number_in(&self, routine: Routine) -> Option<usize> {
        let mut numbers = (1..).zip(routine.systems).filter(|(_, name)| self.system.is(name));
        if self.system.is("") {
            Some(0)
        } else {
            numbers.nth(self.repeat).map(|(number, _)| number)
        }
    }
}
