//! The manual's rules for the order of phases, and for which of them repeat together.

use crate::interpreter::WrongRule;
use crate::spec::{Count, Moment, Period, PhaseForm, PhaseItem, Side, Spec};

/// With more, a part of a frame would not be a whole number of nanoseconds.
const MOST_LOOPS: usize = 3;

#[derive(Clone, Copy, PartialEq)]
pub enum Runs {
    Startup,
    AtChange(Moment),
    BeforeSteps,
    InStep,
    AfterSteps,
    Render,
    Shutdown,
}

pub const BUILT_IN: [(&str, Runs); 15] = [
    ("Startup", Runs::Startup),
    ("Input", Runs::BeforeSteps),
    ("Update", Runs::BeforeSteps),
    ("Animation", Runs::BeforeSteps),
    ("Forces", Runs::BeforeSteps),
    ("BeforeMovement", Runs::BeforeSteps),
    ("PhysicsUpdate", Runs::InStep),
    ("Movement", Runs::InStep),
    ("Collision", Runs::InStep),
    ("OnCollision", Runs::InStep),
    ("PostPhysicsUpdate", Runs::InStep),
    ("PostUpdate", Runs::AfterSteps),
    ("BeforeRender", Runs::AfterSteps),
    ("Render", Runs::Render),
    ("Shutdown", Runs::Shutdown),
];

pub struct Phase {
    pub name: String,
    pub runs: Runs,
    /// Positions in `Layout::phase_loops`, outermost first.
    pub loops: Vec<usize>,
    /// Positions in `Layout::calls`, in running order.
    pub calls: Vec<usize>,
}

/// How often a phase runs, or several in brackets.
#[derive(Clone, Copy)]
pub enum Turns {
    Every(Period, Runs),
    Repeat(Count),
}

/// `None` if the schedule would not compile.
pub fn arrange(spec: &Spec, wrong_rule: Option<WrongRule>) -> Option<(Vec<Phase>, Vec<Turns>)> {
    let mut arranger = Arranger { spec, wrong_rule, phases: Vec::new(), loops: Vec::new() };
    let changes = [
        ("scene exit", Runs::AtChange(Moment::Exit)),
        ("scene enter", Runs::AtChange(Moment::Enter)),
    ];
    for (name, runs) in BUILT_IN.into_iter().chain(changes) {
        let phase = Phase { name: name.into(), runs, loops: Vec::new(), calls: Vec::new() };
        arranger.add_with_anchored(phase, &[])?;
    }
    Some((arranger.phases, arranger.loops))
}

struct Arranger<'a> {
    spec: &'a Spec,
    wrong_rule: Option<WrongRule>,
    phases: Vec<Phase>,
    loops: Vec<Turns>,
}

impl Arranger<'_> {
    /// "A phase that is anchored to one in brackets is inside them too."
    fn add_with_anchored(&mut self, phase: Phase, brackets: &[usize]) -> Option<()> {
        let brackets =
            if self.wrong_rule == Some(WrongRule::HooksStandOutside) { &[] } else { brackets };
        let (anchor, runs) = (phase.name.clone(), phase.runs);
        let add_side = |this: &mut Self, side: Side| {
            let own = this.spec.own_phases.iter();
            own.filter(|own| own.anchor == anchor && own.side == side)
                .try_for_each(|own| this.add_item(&own.item, runs, brackets))
        };
        add_side(self, Side::Before)?;
        self.phases.push(phase);
        add_side(self, Side::After)
    }

    fn add_item(&mut self, item: &PhaseItem, runs: Runs, outer: &[usize]) -> Option<()> {
        let is_in_steps = matches!(item.every, Some(Period::Steps(_)));
        if item.every.is_some() && (runs == Runs::Render || !outer.is_empty())
            || is_in_steps && runs != Runs::InStep
        {
            return None;
        }
        let mut loops = outer.to_vec();
        let every = item.every.map(|period| Turns::Every(period, runs));
        for turns in every.into_iter().chain(item.repeat.map(Turns::Repeat)) {
            loops.push(self.loops.len());
            self.loops.push(turns);
        }
        match &item.form {
            _ if loops.len() > MOST_LOOPS => None,
            PhaseForm::Brackets(items) => {
                items.iter().try_for_each(|inner| self.add_item(inner, runs, &loops))
            }
            PhaseForm::Name(name) => {
                let phase = Phase { name: name.clone(), runs, loops, calls: Vec::new() };
                self.add_with_anchored(phase, outer)
            }
        }
    }
}
