//! What a system may take and do in its phase and in its schedule.

use std::collections::BTreeSet;

use phases_core::PhaseKind;
use proc_macro2::Span;

use crate::errors::{Errors, Mistake, Part};
use crate::ir::{BuiltIn, Call, Phase};
use crate::model::{Hazard, Moment, Param, Passing, Role, Schedule, System, path_text};
use crate::words::words;

/// The checks that need no schedule, so that a library's mistake shows in the library.
pub fn check_declared(system: &System, errors: &mut Errors) {
    let Some(order) = &system.order else { return };
    let Some(phase) = BuiltIn::from_word(&order.text).map(BuiltIn::phase) else { return };
    for param in &system.params {
        let place = || match (param.role.variable(), &param.segments[..]) {
            (Some(variable), []) => format!("#[{variable}]"),
            (_, segments) => path_text("", segments),
        };
        let usage = Usage {
            system: &system.name.text,
            param,
            place: &place,
            phase: &phase,
            span: param.name.span(),
        };
        errors.check(usage.check());
    }
}

pub(super) fn check(call: &Call<'_>, phase: &Phase, errors: &mut Errors) {
    for argument in &call.arguments {
        let param = argument.param;
        let place = || argument.place.as_ref().map(ToString::to_string).unwrap_or_default();
        // A system that was moved may be right where it was written.
        let own_span = call.moved.unwrap_or(&param.name).span();
        let span = if call.transition.is_some() { call.entry_span } else { own_span };
        errors.check(Usage { system: call.label(), param, place: &place, phase, span }.check());
    }
}

/// A parameter in a phase.
struct Usage<'a> {
    system: &'a str,
    param: &'a Param,
    /// Gives the text of the parameter's place.
    place: &'a dyn Fn() -> String,
    phase: &'a Phase,
    /// Where a mistake is reported.
    span: Span,
}

impl Usage<'_> {
    fn refuse(&self, problem: String, help: &str) -> Result<(), Mistake> {
        Err(Mistake::new(self.span, problem, help))
    }

    fn place(&self) -> String {
        (self.place)()
    }

    fn check(&self) -> Result<(), Mistake> {
        let system = self.system;
        let phase = &self.phase.name;
        if let Some(moment) = self.phase.moment {
            return self.check_at_scene_change(moment);
        }
        match (self.phase.kind, self.param.role) {
            (PhaseKind::Render, _) => self.check_read_only(),
            (_, Role::Target) => self.refuse(
                format!("`{system}` takes the `#[target]`, but `{phase}` is not a render phase"),
                "give it `order = Render`, or lend what it needs as the `#[host]`",
            ),
            (PhaseKind::Startup | PhaseKind::Shutdown, Role::Reader | Role::Each) => self.refuse(
                format!(
                    "`{phase}` runs once, so `{system}` cannot read the events `{}` there",
                    self.place()
                ),
                "the queue would wait for it for ever; read them in a frame or step phase",
            ),
            (PhaseKind::Step, Role::RealTime) => self.refuse(
                format!("`{system}` takes `RealTime`, but `{phase}` runs in fixed steps"),
                "take `Time`; a step must not depend on the frame rate",
            ),
            (_, Role::Alpha) if !self.phase.knows_alpha => self.refuse(
                format!("`{system}` takes `Alpha`, which is not known yet in `{phase}`"),
                "move it to `PostUpdate` or later, when the frame's steps have run",
            ),
            _ => Ok(()),
        }
    }

    fn check_at_scene_change(&self, moment: Moment) -> Result<(), Mistake> {
        let action = match self.param.role {
            Role::Reader | Role::Each => format!("reads the events `{}`", self.place()),
            Role::Target => "takes the `#[target]`".into(),
            Role::Alpha => "takes `Alpha`".into(),
            _ => return Ok(()),
        };
        let problem = format!("`{}` {action}, so it cannot be in `{moment} {{ }}`", self.system);
        self.refuse(problem, "that runs only when the scene changes; list it in the arm itself")
    }

    fn refuse_change(&self, action: &str, help: &str) -> Result<(), Mistake> {
        let problem = format!("`{}` is read-only, but `{}` {action}", self.phase.name, self.system);
        self.refuse(problem, help)
    }

    fn check_read_only(&self) -> Result<(), Mistake> {
        match self.param.role {
            Role::Field | Role::State => self.check_state_is_only_read(),
            Role::Writer => self.refuse_change(
                &format!("sends to `{}`", self.place()),
                "do this in an earlier phase, such as `BeforeRender`",
            ),
            Role::Reader | Role::Each => {
                let problem = format!(
                    "`{}` runs any number of times, so `{}` cannot read the events `{}` there",
                    self.phase.name,
                    self.system,
                    self.place(),
                );
                let help =
                    "read them in `BeforeRender`, and keep what there is to draw in the state";
                self.refuse(problem, help)
            }
            Role::Clock => self.refuse_change(
                "takes the clock",
                "take `Time` or `Alpha` to read it; change it in an earlier phase",
            ),
            Role::Host => self.refuse_change(
                "takes the host",
                "what is drawn on is the `#[target]`; use the host in an earlier phase",
            ),
            Role::Target | Role::View | Role::Time | Role::RealTime | Role::Alpha => Ok(()),
        }
    }

    fn check_state_is_only_read(&self) -> Result<(), Mistake> {
        let param = self.param;
        let is_unnamed = param.name.text == Param::UNNAMED;
        let name = if is_unnamed { &self.place() } else { param.plain_name() };
        if param.passing == Passing::Mut {
            let help = "take it by `&`, or change it in `BeforeRender`; if it is what you draw on, mark it `#[target]`";
            return self.refuse_change(&format!("takes `{name}` by `&mut`"), help);
        }
        match param.hazard {
            Some(Hazard::InnerMut) if !param.is_trusted => self.refuse_change(
                &format!("could change `{name}` through its type"),
                "take it by `&`, or change it in `BeforeRender`",
            ),
            Some(Hazard::Lock) if !param.is_trusted => self.refuse_change(
                &format!("could change `{name}` through a lock or an atomic"),
                "if rendering changes nothing that the game depends on, mark the parameter `#[trusted]`",
            ),
            _ => Ok(()),
        }
    }
}

words! {
    /// A key of the schedule that only some systems need.
    pub(super) enum NeededKey {
        Target = "target",
        Host = "host",
        Error = "error",
    }
}

impl NeededKey {
    fn is_missing(self, schedule: &Schedule, call: &Call<'_>) -> bool {
        let options = &schedule.options;
        match self {
            Self::Target => options.target.is_none() && call.takes(Role::Target),
            Self::Host => options.host.is_none() && call.takes(Role::Host),
            Self::Error => options.error.is_none() && call.system.is_fallible,
        }
    }

    fn mistake(self, schedule: &Schedule, call: &Call<'_>) -> Mistake {
        let (action, value) = match self {
            Self::Target => ("takes a `#[target]`", "the type that is drawn on"),
            Self::Host => ("takes a `#[host]`", "the type that the caller lends"),
            Self::Error => ("returns a `Result`", "a type that its error converts into"),
        };
        let problem =
            format!("`{}` {action}, but `{}` has no `{self}:`", call.label(), schedule.name);
        Mistake::new(
            call.entry_span,
            problem,
            format!("add `{self}:` to the schedule, with {value}"),
        )
    }
}

/// A missing key is one mistake, however many calls need it.
pub(super) fn has_keys(
    schedule: &Schedule,
    call: &Call<'_>,
    reported: &mut BTreeSet<NeededKey>,
    errors: &mut Errors,
) -> bool {
    let mut has_all = true;
    for &key in NeededKey::ALL.iter().filter(|key| key.is_missing(schedule, call)) {
        has_all = false;
        if !errors.may_have_lost(Part::Key) && reported.insert(key) {
            errors.add(key.mistake(schedule, call));
        }
    }
    has_all
}
