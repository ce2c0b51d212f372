//! `PLAN`, and the same text as documentation.

use std::fmt::Display;

use phases_core::__private::{self as shown, DEFAULT_RATE, PhaseTiming, Row, write_plan};
use phases_core::PhaseKind;
use proc_macro2::TokenStream;
use quote::{format_ident, quote};

use super::{Generator, constants};
use crate::ids::PhaseLoopId;
use crate::ir::{Phase, Turns};

impl Generator<'_> {
    pub(super) fn plan_constant(&self) -> TokenStream {
        let krate = self.krate;
        let vis = &self.schedule.vis;
        let name = &self.schedule.name.text;
        let rate = self.rate();
        let phases = self.report.phases.iter().map(|&phase| self.phase_info(&self.phases[phase]));
        let rows = &self.report.rows;
        quote! {
            /// The schedule as data. Print it to see a table.
            #vis const PLAN: #krate::Plan = #krate::Plan::new(#name, #rate, &[#(#phases),*], &[#(#rows),*]);
        }
    }

    fn phase_info(&self, phase: &Phase) -> TokenStream {
        let krate = self.krate;
        let name = &phase.name.text;
        let kind = format_ident!("{}", format!("{:?}", phase.kind));
        let loops = phase.loops.iter().map(|&id| {
            let (first, value) = (self.first_phase(id), constants::of_loop(id, self.phase_loops));
            let turns = match &self.phase_loops[id].turns {
                Turns::Every { is_in_steps: true, .. } => quote!(EverySteps(#value)),
                Turns::Every { .. } => quote!(Every(#value)),
                Turns::Repeat(_) => quote!(Repeat(#value)),
                counted @ Turns::Counted(_) => {
                    let text = as_written(counted);
                    quote!(RepeatAsWritten(#text))
                }
            };
            quote!(__phases::PhaseLoop { first: #first, turns: __phases::Turns::#turns })
        });
        let inside = (!phase.loops.is_empty()).then(|| quote!(.inside(&[#(#loops),*])));
        quote!(#krate::PhaseInfo::new(#name, #krate::PhaseKind::#kind) #inside)
    }

    /// The first phase in a loop that has systems.
    fn first_phase(&self, id: PhaseLoopId) -> &str {
        let mut listed = self.report.phases.iter().map(|&phase| &self.phases[phase]);
        listed.find(|phase| phase.loops.contains(&id)).map_or("", |phase| &phase.name.text)
    }

    /// Lines of documentation, with the numbers as the user wrote them. The plan is a block of text, so
    /// nothing in it is read as Markdown.
    pub(super) fn table(&self) -> Vec<String> {
        let rows: Vec<Row<'_>> = self.report.rows.iter().map(|row| Row::decode(row)).collect();
        let texts = self.phase_loops.map(|phase_loop| as_written(&phase_loop.turns));
        let shown_loop = |&id: &PhaseLoopId| {
            let turns = match self.phase_loops[id].turns {
                Turns::Every { .. } => shown::Turns::EveryAsWritten(&texts[id]),
                Turns::Repeat(_) | Turns::Counted(_) => shown::Turns::RepeatAsWritten(&texts[id]),
            };
            shown::PhaseLoop { first: self.first_phase(id), turns }
        };
        let loops = self.phases.map(|phase| Vec::from_iter(phase.loops.iter().map(shown_loop)));
        let rate = self.schedule.options.rate.as_ref();
        let rate: &dyn Display = rate.map_or(&DEFAULT_RATE, |rate| &rate.text);
        let timing =
            |name: &str| match self.phases.with_ids().find(|(_, one)| one.name.text == name) {
                Some((id, phase)) => PhaseTiming { kind: phase.kind, rate, loops: &loops[id] },
                None => PhaseTiming { kind: PhaseKind::Frame, rate, loops: &[] },
            };
        let mut text = String::from("```text\n");
        if write_plan(&mut text, rows.len(), &|index| rows[index], &timing).is_err() {
            return Vec::new();
        }
        text.push_str("```");
        text.lines().map(|line| format!(" {line}")).collect()
    }
}

fn as_written(turns: &Turns) -> String {
    match turns {
        Turns::Every { length, is_in_steps: true } if length.constant.text == "1" => "step".into(),
        Turns::Every { length, is_in_steps: true } => format!("{} steps", length.constant.text),
        Turns::Every { length: setting, .. } | Turns::Repeat(setting) => {
            setting.constant.text.clone()
        }
        Turns::Counted(count) => {
            Vec::from_iter(count.sources.iter().map(|(_, value)| &*value.text)).join(" or ")
        }
    }
}
