//! The built-in phases, and the user's own among them.

use phases_core::PhaseKind::{self, Frame, Render, Shutdown, Startup, Step};

use crate::errors::Errors;
use crate::model::{Constant, Name, OwnPhase, Side};
use crate::suggest;

const BUILT_IN: [(&str, PhaseKind); 15] = [
    ("Startup", Startup),
    ("Input", Frame),
    ("Update", Frame),
    ("Animation", Frame),
    ("Forces", Frame),
    ("BeforeMovement", Frame),
    ("PhysicsUpdate", Step),
    ("Movement", Step),
    ("Collision", Step),
    ("OnCollision", Step),
    ("PostPhysicsUpdate", Step),
    ("PostUpdate", Frame),
    ("BeforeRender", Frame),
    ("Render", Render),
    ("Shutdown", Shutdown),
];

pub(super) const DEFAULT: &str = "Update";

#[derive(Debug)]
pub struct Phase<'a> {
    pub name: String,
    pub kind: PhaseKind,
    pub own: Option<&'a Name>,
    pub repeat: Option<&'a Constant>,
    pub every: Option<&'a Constant>,
    /// It is `PostUpdate` or later.
    pub knows_alpha: bool,
}

impl Phase<'_> {
    /// Its name in snake case.
    pub fn label(&self) -> String {
        snake_case(&self.name)
    }
}

fn snake_case(name: &str) -> String {
    let letters: Vec<char> = name.chars().collect();
    let mut label = String::new();
    for (at, &letter) in letters.iter().enumerate() {
        let starts_word = at > 0
            && letter.is_uppercase()
            && letters[at - 1] != '_'
            && (!letters[at - 1].is_uppercase()
                || letters.get(at + 1).is_some_and(|next| next.is_lowercase()));
        if starts_word {
            label.push('_');
        }
        label.extend(letter.to_lowercase());
    }
    label
}

pub(super) fn built_in(name: &str) -> Option<Phase<'static>> {
    let position = |name: &str| BUILT_IN.iter().position(|phase| phase.0 == name);
    let at = position(name)?;
    let knows_alpha = Some(at) >= position("PostUpdate");
    Some(Phase {
        name: name.into(),
        kind: BUILT_IN[at].1,
        own: None,
        repeat: None,
        every: None,
        knows_alpha,
    })
}

/// All phases in running order. An own phase with a mistake is left out.
pub(super) fn arrange<'a>(declared: &'a [OwnPhase], errors: &mut Errors) -> Vec<Phase<'a>> {
    let mut own: Vec<&OwnPhase> = Vec::new();
    let mut taken: Vec<(String, &str)> =
        BUILT_IN.iter().map(|(name, _)| (snake_case(name), *name)).collect();
    for phase in declared {
        let (name, label) = (&phase.name, snake_case(&phase.name.text));
        match taken.iter().find(|(other, _)| *other == label) {
            Some((_, other)) => errors.at(
                name.span(),
                format!("there is already a phase `{other}`"),
                "choose another name",
            ),
            None => {
                taken.push((label, &name.text));
                own.push(phase);
            }
        }
    }
    let mut phases = Vec::new();
    for phase in BUILT_IN.iter().filter_map(|(name, _)| built_in(name)) {
        place(phase, &own, &mut phases, errors);
    }
    for phase in phases.iter_mut().skip_while(|phase| !phase.knows_alpha) {
        phase.knows_alpha = true;
    }
    own.retain(|own| phases.iter().all(|placed| placed.name != own.name.text));
    report_unplaced(&own, &taken.iter().map(|(_, name)| *name).collect::<Vec<_>>(), errors);
    phases
}

/// Adds `phase` with all that hangs on it. Phases on one side of an anchor keep their list order.
fn place<'a>(
    phase: Phase<'a>,
    all: &[&'a OwnPhase],
    phases: &mut Vec<Phase<'a>>,
    errors: &mut Errors,
) {
    let (anchor, kind) = (phase.name.clone(), phase.kind);
    let mut phase = Some(phase);
    for side in [Side::Before, Side::After] {
        for own in all.iter().filter(|own| own.side == side && own.anchor.text == anchor) {
            place(own_phase(own, kind, errors), all, phases, errors);
        }
        phases.extend(phase.take());
    }
}

fn own_phase<'a>(own: &'a OwnPhase, mut kind: PhaseKind, errors: &mut Errors) -> Phase<'a> {
    let OwnPhase { name, anchor, .. } = own;
    let mut every = own.every.as_ref();
    if matches!(kind, Startup | Shutdown) {
        let help =
            "order its systems with `before` and `after`; the first phase of a frame is `Input`";
        errors.at(
            anchor.span(),
            format!("`{anchor}` runs once, so no phase can be anchored to it"),
            help,
        );
        kind = Frame;
    }
    if let Some(period) = every.take_if(|_| kind == Render) {
        let help = "rendering remembers nothing, not even when it last ran; anchor the phase to `BeforeRender`";
        errors.at(period.span, format!("the render phase `{name}` cannot have `every`"), help);
    }
    if kind == Render && snake_case(&name.text) == "main" {
        let help = "`render_main` is the method for `Render`; choose another name";
        errors.at(name.span(), format!("a render phase cannot be called `{name}`"), help);
    }
    Phase {
        name: name.text.clone(),
        kind,
        own: Some(name),
        repeat: own.repeat.as_ref(),
        every,
        knows_alpha: false,
    }
}

/// Each of these hangs on an unknown phase or on a loop, and only those are reported.
fn report_unplaced(unplaced: &[&OwnPhase], known: &[&str], errors: &mut Errors) {
    let anchor_of =
        |at: usize| unplaced.iter().position(|other| other.name.text == unplaced[at].anchor.text);
    for (at, phase) in unplaced.iter().enumerate() {
        let Some(anchor) = anchor_of(at) else {
            report_unknown(&phase.anchor, known, errors);
            continue;
        };
        let chain = std::iter::successors(Some(anchor), |&at| anchor_of(at)).take(unplaced.len());
        let later: Vec<usize> = chain.take_while(|&other| other > at).collect();
        if anchor_of(later.last().copied().unwrap_or(at)) == Some(at) {
            let link = |at: usize| format!("`{}` {} ", unplaced[at].name, unplaced[at].side.word());
            let text: String = [at].into_iter().chain(later).map(link).collect();
            let problem = format!("phases are anchored in a loop: {text}`{}`", phase.name);
            errors.at(phase.anchor.span(), problem, "anchor one of them to a built-in phase");
        }
    }
}

pub(super) fn report_unknown(name: &Name, known: &[&str], errors: &mut Errors) {
    // What other engines call them.
    let familiar = match &*name.text {
        "FixedUpdate" | "Physics" | "PhysicsProcess" => Some("PhysicsUpdate"),
        "LateUpdate" | "Last" => Some("PostUpdate"),
        "PreUpdate" | "First" => Some("Input"),
        "PreRender" => Some("BeforeRender"),
        "Draw" => Some("Render"),
        "Start" | "Init" | "Setup" | "Ready" => Some("Startup"),
        _ => None,
    };
    let help = match familiar.or_else(|| suggest::nearest(&name.text, known.iter().copied())) {
        Some(meant) => format!("did you mean `{meant}`?"),
        None => format!(
            "declare it in the schedule, as in `phases: [{name} after Update]`, or use one of {}",
            suggest::listed(known)
        ),
    };
    errors.at(name.span(), format!("unknown phase `{name}`"), help);
}

#[cfg(test)]
mod tests {
    #[test]
    fn labels_are_snake_case() {
        let labels =
            ["BeforeRender", "AIThink", "UI", "Pass2Blur", "my_Phase"].map(super::snake_case);
        assert_eq!(labels, ["before_render", "ai_think", "ui", "pass2_blur", "my_phase"]);
    }
}
