//! Places the user's own phases among the built-in ones.

use phases_core::PhaseKind;
use proc_macro2::Span;

use super::declarations::Declaration;
use crate::errors::Errors;
use crate::ids::{IdVec, NodeId, PhaseLoopId};
use crate::ir::{BuiltIn, Phase, Phases};
use crate::model::{Constant, Moment, Name, OwnPhases, Period, PhaseForm, PhaseItem, Side};
use crate::suggest;

/// A `repeat` or an `every` whose names have not been looked up.
pub(super) struct WrittenLoop<'a> {
    pub name: &'a Name,
    pub turns: WrittenTurns<'a>,
    /// As in its [`Declaration`].
    pub groups: &'a [NodeId],
}

pub(super) enum WrittenTurns<'a> {
    Every(&'a Period),
    Repeat(&'a Constant),
}

struct Arranger<'a, 'b> {
    declarations: &'a [Declaration],
    phases: Vec<Phase>,
    loops: IdVec<PhaseLoopId, WrittenLoop<'a>>,
    errors: &'b mut Errors,
}

/// All phases in running order. An own phase with a mistake is left out.
pub(super) fn arrange<'a>(
    declarations: &'a [Declaration],
    errors: &mut Errors,
) -> (Phases, IdVec<PhaseLoopId, WrittenLoop<'a>>) {
    let mut arranger =
        Arranger { declarations, phases: Vec::new(), loops: IdVec::default(), errors };
    for built_in in BuiltIn::ALL {
        arranger.add_with_anchored(built_in.phase(), &[]);
        if *built_in == BuiltIn::Startup {
            arranger.phases.extend(Moment::ALL.iter().copied().map(scene_phase));
        }
    }
    let Arranger { mut phases, loops, .. } = arranger;
    for phase in phases.iter_mut().skip_while(|phase| !phase.knows_alpha) {
        phase.knows_alpha = true;
    }

    let mut unplaced: Vec<&OwnPhases> = declarations.iter().map(|one| &one.phases).collect();
    let mut known = BuiltIn::WORDS.to_vec();
    known.extend(unplaced.iter().flat_map(|own| own.item.names()).map(|name| &*name.text));
    unplaced.retain(|own| phases.iter().all(|placed| placed.name != *own.item.first_name()));
    for position in 0..unplaced.len() {
        report_unplaced(position, &unplaced, &known, errors);
    }
    (phases.into_iter().collect(), loops)
}

/// The space in the name keeps this phase apart from any phase of the user's.
fn scene_phase(moment: Moment) -> Phase {
    let name =
        Name { text: format!("scene {moment}"), ..Name::of(moment.word(), Span::call_site()) };
    Phase { moment: Some(moment), ..Phase::new(name, PhaseKind::SceneChange) }
}

impl<'a> Arranger<'a, '_> {
    /// Adds `anchor` with all that hangs on it, which stands in the `brackets` too. Phases on one side of
    /// it keep their list order.
    fn add_with_anchored(&mut self, anchor: Phase, brackets: &[PhaseLoopId]) {
        let (name, kind) = (anchor.name.clone(), anchor.kind);
        self.add_anchored(&name, Side::Before, kind, brackets);
        self.phases.push(anchor);
        self.add_anchored(&name, Side::After, kind, brackets);
    }

    fn add_anchored(
        &mut self,
        anchor: &Name,
        side: Side,
        kind: PhaseKind,
        brackets: &[PhaseLoopId],
    ) {
        for Declaration { phases, groups } in self.declarations {
            if (&phases.anchor, phases.side) != (anchor, side) {
                continue;
            }
            let runs_once = matches!(kind, PhaseKind::Startup | PhaseKind::Shutdown);
            if runs_once {
                let problem = format!("`{anchor}` runs once, so no phase can be anchored to it");
                let help = "order its systems with `before` and `after`; the first phase of a frame is `Input`";
                self.errors.at(phases.anchor.span(), problem, help);
            }
            self.add_item(
                &phases.item,
                groups,
                if runs_once { PhaseKind::Frame } else { kind },
                brackets,
            );
        }
    }

    fn add_item(
        &mut self,
        item: &'a PhaseItem,
        groups: &'a [NodeId],
        kind: PhaseKind,
        outer: &[PhaseLoopId],
    ) {
        let name = item.first_name();
        let every =
            item.every.as_ref().filter(|period| self.check_period(name, period, kind, outer));
        let turns = every
            .map(WrittenTurns::Every)
            .into_iter()
            .chain(item.repeat.as_ref().map(WrittenTurns::Repeat));
        let mut loops = outer.to_vec();
        loops.extend(turns.map(|turns| self.loops.push(WrittenLoop { name, turns, groups })));
        if let PhaseForm::Brackets(items) = &item.form {
            return items.iter().for_each(|inner| self.add_item(inner, groups, kind, &loops));
        }
        if kind == PhaseKind::Render && name.snake_case() == "main" {
            let help = "`render_main` is the method for `Render`; choose another name";
            self.errors.at(name.span(), format!("a render phase cannot be called `{name}`"), help);
        }
        let is_periodic =
            loops.first().is_some_and(|&id| matches!(self.loops[id].turns, WrittenTurns::Every(_)));
        self.add_with_anchored(
            Phase { loops, is_periodic, ..Phase::new(name.clone(), kind) },
            outer,
        );
    }

    /// Returns whether a phase of this kind can have the period, inside the `outer` loops.
    fn check_period(
        &mut self,
        name: &Name,
        period: &Period,
        kind: PhaseKind,
        outer: &[PhaseLoopId],
    ) -> bool {
        let (problem, help) = if kind == PhaseKind::Render {
            (
                format!("the render phase `{name}` cannot have `every`"),
                "rendering remembers nothing, not even when it last ran; anchor the phase to `BeforeRender`",
            )
        } else if period.is_in_steps && kind != PhaseKind::Step {
            (
                format!("`{name}` runs in frames, so its period cannot be in steps"),
                "anchor it to a step phase, such as `PostPhysicsUpdate`, or give a `Duration`",
            )
        } else if let Some(&around) = outer.last() {
            (
                format!(
                    "`{name}` runs as often as the brackets of `{}`, so it cannot have `every`",
                    self.loops[around].name
                ),
                "anchor it to a phase outside them, or put its systems under `if time.steps() % 4 == 0`",
            )
        } else {
            return true;
        };
        self.errors.at(period.length.span, problem, help);
        false
    }
}

/// Unplaced phases hang on an unknown phase or on a loop, perhaps through others. This reports
/// only those that name the unknown one, and only the first of a loop.
fn report_unplaced(position: usize, unplaced: &[&OwnPhases], known: &[&str], errors: &mut Errors) {
    let start = unplaced[position];
    let declares = |own: &OwnPhases, name: &Name| own.item.names().contains(&name);
    if !unplaced.iter().any(|other| declares(other, &start.anchor)) {
        return report_unknown(&start.anchor, known, errors);
    }
    let mut chain = format!("`{}`", start.item.first_name());
    let mut phases = start;
    for _ in unplaced {
        chain += &format!(" {} `{}`", phases.side, phases.anchor);
        if declares(start, &phases.anchor) {
            let problem = format!("phases are anchored in a loop: {chain}");
            return errors.at(
                start.anchor.span(),
                problem,
                "anchor one of them to a built-in phase",
            );
        }
        match unplaced[position..].iter().find(|later| declares(later, &phases.anchor)) {
            Some(anchor) => phases = anchor,
            None => return,
        }
    }
}

pub(super) fn report_unknown(name: &Name, known: &[&str], errors: &mut Errors) {
    let typo = || suggest::nearest(&name.text, known.iter().copied());
    let help = match from_another_engine(name).map(BuiltIn::word).or_else(typo) {
        Some(meant) => format!("did you mean `{meant}`?"),
        None => format!(
            "is it to run in each fixed step, or once a frame? For a step, declare `phases: [{name} after Movement]` in the schedule; for a frame, `phases: [{name} after Update]`. Or use one of {}",
            suggest::listed(known)
        ),
    };
    errors.at(name.span(), format!("unknown phase `{name}`"), help);
}

/// This agrees with the table in `docs/engines.md`.
fn from_another_engine(name: &Name) -> Option<BuiltIn> {
    match name.text.as_str() {
        "FixedUpdate" | "Physics" | "PhysicsProcess" => Some(BuiltIn::PhysicsUpdate),
        "LateUpdate" => Some(BuiltIn::PostUpdate),
        "PreUpdate" | "First" => Some(BuiltIn::Input),
        "PreRender" | "Last" => Some(BuiltIn::BeforeRender),
        "Draw" => Some(BuiltIn::Render),
        "Start" | "Init" | "Setup" | "Ready" => Some(BuiltIn::Startup),
        _ => None,
    }
}
