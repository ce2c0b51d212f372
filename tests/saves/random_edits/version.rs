//! One version of a random schedule, and the edits that make the next.

use fastrand::Rng;

use super::arms::{self, Arm, VARIANTS};

const FRAME_PHASES: [&str; 4] = ["Input", "Update", "PostUpdate", "BeforeRender"];
const READER_PHASES: [&str; 5] = ["Input", "Movement", "Collision", "PostUpdate", "Slow"];

#[derive(Clone)]
pub struct Version {
    pub parts: Vec<Part>,
    pub arms: Vec<Arm>,
}

#[derive(Clone, Debug)]
pub struct Part {
    pub number: usize,
    pub kind: Kind,
    phase: &'static str,
    /// It stands in an `if` that always holds.
    is_in_block: bool,
    /// A reader has its other name, and an edge has the other wording of its condition.
    pub is_respelt: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Reader {
        queue: usize,
    },
    Edge {
        is_enter: bool,
        switch: usize,
    },
    Period {
        millis: u64,
    },
    /// A system in the `enter { }` or `exit { }` of the arm that has the variant.
    Scene {
        is_enter: bool,
        variant: usize,
    },
    Startup,
}

fn period(rng: &mut Rng) -> Kind {
    Kind::Period { millis: rng.u64(15..400) }
}

impl Part {
    fn random(number: usize, rng: &mut Rng) -> Self {
        let kind = match rng.u8(..14) {
            0..=3 => Kind::Reader { queue: rng.usize(..2) },
            4..=7 => Kind::Edge { is_enter: rng.u8(..3) > 0, switch: rng.usize(..2) },
            8 | 9 => period(rng),
            10..=12 => Kind::Scene { is_enter: rng.bool(), variant: rng.usize(..VARIANTS) },
            _ => Kind::Startup,
        };
        let mut part = Self { number, kind, phase: "", is_in_block: false, is_respelt: rng.bool() };
        part.place(rng);
        part
    }

    fn place(&mut self, rng: &mut Rng) {
        let phases = if matches!(self.kind, Kind::Reader { .. }) {
            &READER_PHASES[..]
        } else {
            &FRAME_PHASES
        };
        self.phase = rng.choice(phases).unwrap();
        self.is_in_block = rng.bool();
    }

    fn entry(&self) -> Option<String> {
        let Self { number, phase, .. } = self;
        let entry = match self.kind {
            Kind::Reader { queue } => {
                let system = if self.is_respelt { "hear" } else { "read" };
                format!("#[order({phase})] {system}::<{number}>(queue = queues.{queue})")
            }
            Kind::Edge { is_enter, switch } => {
                let keyword = if is_enter { "enter" } else { "exit" };
                let comparison = if self.is_respelt { "== true" } else { "" };
                let condition = format!("state.switches[{switch}] {comparison}");
                format!("{keyword} {condition} {{ #[order({phase})] note::<{number}> }}")
            }
            Kind::Period { .. } => format!("#[order(Every{number})] note_time::<{number}>"),
            Kind::Startup => return Some(format!("#[order(Startup)] note::<{number}>")),
            Kind::Scene { .. } => return None,
        };
        Some(if self.is_in_block { format!("if state.frame < 9999 {{ {entry} }}") } else { entry })
    }

    /// Whether a save cannot tell a block with the one from a block with the other.
    fn is_like(&self, other: &Self) -> bool {
        matches!(self.kind, Kind::Edge { .. })
            && (self.kind, self.is_respelt) == (other.kind, other.is_respelt)
    }
}

impl Version {
    pub fn random(rng: &mut Rng) -> Self {
        let parts = (0..20).map(|number| Part::random(number, rng)).collect();
        Self { parts, arms: arms::random(rng) }
    }

    pub fn edited(&self, rng: &mut Rng) -> Self {
        let (mut parts, removed): (Vec<Part>, Vec<Part>) =
            self.parts.iter().cloned().partition(|_| rng.u8(..5) > 0);
        for part in &mut parts {
            // A reader that is both renamed and moved has nothing left to be known by.
            let is_moved = rng.u8(..3) == 0;
            if is_moved {
                part.place(rng);
            }
            if !(is_moved && matches!(part.kind, Kind::Reader { .. })) {
                part.is_respelt ^= rng.u8(..4) == 0;
            }
            if matches!(part.kind, Kind::Period { .. }) && rng.bool() {
                part.kind = period(rng);
            }
        }
        // A block that is removed, and added again with another system, is the same block.
        let added = (100..108).map(|number| Part::random(number, rng));
        parts.extend(added.filter(|new| !removed.iter().any(|old| old.is_like(new))));
        rng.shuffle(&mut parts);
        Self { parts, arms: arms::random(rng) }
    }

    pub fn source(&self, name: &str) -> String {
        let mut entries: String =
            self.parts.iter().filter_map(Part::entry).map(|one| one + ",\n").collect();
        entries += "#[next(state.next)] match state.scene {";
        for Arm { variants, pattern } in &self.arms {
            let [exit, enter] = [false, true].map(|is_enter| {
                let kinds = || variants.iter().map(|&variant| Kind::Scene { is_enter, variant });
                let own = self.parts.iter().filter(|part| kinds().any(|kind| kind == part.kind));
                own.map(|part| format!("note::<{}>,", part.number)).collect::<String>()
            });
            entries += &format!("{pattern} => {{ enter {{ {enter} }}, exit {{ {exit} }} }},");
        }
        let mut phases = String::from("Slow after Movement every 4 steps,");
        for Part { number, kind, phase, .. } in &self.parts {
            if let Kind::Period { millis } = kind {
                phases +=
                    &format!("Every{number} after {phase} every Duration::from_millis({millis}),");
            }
        }
        format!("version! {{ {name}, [{phases}], [\n{entries}}}] }}\n")
    }
}
