//! Places the user's own phases among the built-in ones.

use std::collections::BTreeMap;

use phases_core::PhaseKind;
use proc_macro2::Span;

use crate::errors::Errors;
use crate::ir::{BuiltIn, Phase, Phases};
use crate::model::{Moment, Name, OwnPhase, Side};
use crate::suggest;

/// All phases in running order. An own phase with a mistake is left out.
pub(super) fn arrange<'a>(declared: &'a [OwnPhase], errors: &mut Errors) -> Phases<'a> {
    let own = without_taken_names(declared, errors);
    let mut phases = Vec::new();
    for built_in in BuiltIn::ALL {
        add_with_anchored(built_in.phase(), &own, &mut phases, errors);
        if *built_in == BuiltIn::Startup {
            phases.extend(Moment::ALL.iter().copied().map(scene_phase));
        }
    }
    for phase in phases.iter_mut().skip_while(|phase| !phase.knows_alpha) {
        phase.knows_alpha = true;
    }

    let mut known = BuiltIn::WORDS.to_vec();
    known.extend(own.iter().map(|phase| &*phase.name.text));
    let mut unplaced = own.clone();
    unplaced.retain(|own| phases.iter().all(|placed| placed.name != own.name));
    for position in 0..unplaced.len() {
        report_unplaced(position, &unplaced, &known, errors);
    }
    phases.into_iter().collect()
}

/// The space in the name keeps this phase apart from any phase of the user's.
fn scene_phase<'a>(moment: Moment) -> Phase<'a> {
    let name =
        Name { text: format!("scene {moment}"), ..Name::of(moment.word(), Span::call_site()) };
    Phase {
        name,
        kind: PhaseKind::SceneChange,
        built_in: None,
        moment: Some(moment),
        repeat: None,
        every: None,
        knows_alpha: false,
    }
}

/// Labels and methods are named after phases in snake case, so those forms must differ too.
fn without_taken_names<'a>(declared: &'a [OwnPhase], errors: &mut Errors) -> Vec<&'a OwnPhase> {
    let mut taken: BTreeMap<String, &str> = BTreeMap::new();
    for built_in in BuiltIn::ALL {
        taken.insert(built_in.phase().name.snake_case(), built_in.word());
    }
    let mut own = Vec::new();
    for phase in declared {
        if let Some(other) = taken.get(&phase.name.snake_case()) {
            let problem = format!("there is already a phase `{other}`");
            errors.at(phase.name.span(), problem, "choose another name");
        } else {
            taken.insert(phase.name.snake_case(), &phase.name.text);
            own.push(phase);
        }
    }
    own
}

/// Adds `anchor` with all that hangs on it. Phases on one side of it keep their list order.
fn add_with_anchored<'a>(
    anchor: Phase<'a>,
    own: &[&'a OwnPhase],
    phases: &mut Vec<Phase<'a>>,
    errors: &mut Errors,
) {
    let kind = anchor.kind;
    let anchored = own.iter().filter(|phase| phase.anchor == anchor.name);
    let (before, after): (Vec<&OwnPhase>, Vec<&OwnPhase>) =
        anchored.partition(|phase| phase.side == Side::Before);
    for phase in before {
        add_with_anchored(own_phase(phase, kind, errors), own, phases, errors);
    }
    phases.push(anchor);
    for phase in after {
        add_with_anchored(own_phase(phase, kind, errors), own, phases, errors);
    }
}

/// `kind` is the anchor's.
fn own_phase<'a>(own: &'a OwnPhase, mut kind: PhaseKind, errors: &mut Errors) -> Phase<'a> {
    let OwnPhase { name, anchor, .. } = own;
    if matches!(kind, PhaseKind::Startup | PhaseKind::Shutdown) {
        let problem = format!("`{anchor}` runs once, so no phase can be anchored to it");
        let help =
            "order its systems with `before` and `after`; the first phase of a frame is `Input`";
        errors.at(anchor.span(), problem, help);
        kind = PhaseKind::Frame;
    }
    let mut every = own.every.as_ref();
    if kind == PhaseKind::Render {
        if let Some(period) = every.take() {
            let help = "rendering remembers nothing, not even when it last ran; anchor the phase to `BeforeRender`";
            let problem = format!("the render phase `{name}` cannot have `every`");
            errors.at(period.length.span, problem, help);
        }
        if name.snake_case() == "main" {
            let help = "`render_main` is the method for `Render`; choose another name";
            errors.at(name.span(), format!("a render phase cannot be called `{name}`"), help);
        }
    }
    if let Some(period) = every.take_if(|period| period.is_in_steps && kind != PhaseKind::Step) {
        let problem = format!("`{name}` runs in frames, so its period cannot be in steps");
        let help = "anchor it to a step phase, such as `PostPhysicsUpdate`, or give a `Duration`";
        errors.at(period.length.span, problem, help);
    }
    let repeat = own.repeat.as_ref();
    Phase {
        name: name.clone(),
        kind,
        built_in: None,
        moment: None,
        repeat,
        every,
        knows_alpha: false,
    }
}

/// An unplaced phase hangs on an unknown phase or on a loop, perhaps through others. This reports
/// only the phase that names the unknown one, and only the first phase of a loop.
fn report_unplaced(position: usize, unplaced: &[&OwnPhase], known: &[&str], errors: &mut Errors) {
    let start = unplaced[position];
    if unplaced.iter().all(|other| other.name != start.anchor) {
        return report_unknown(&start.anchor, known, errors);
    }
    let mut chain = String::new();
    let mut phase = start;
    for _ in unplaced {
        chain += &format!("`{}` {} ", phase.name, phase.side);
        if phase.anchor == start.name {
            let problem = format!("phases are anchored in a loop: {chain}`{}`", start.name);
            return errors.at(
                start.anchor.span(),
                problem,
                "anchor one of them to a built-in phase",
            );
        }
        match unplaced[position..].iter().find(|later| later.name == phase.anchor) {
            Some(anchor) => phase = anchor,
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
