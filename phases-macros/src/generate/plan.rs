//! `PLAN`, and the same table as documentation.

use std::fmt::{self, Display};

use phases_core::__private::{DEFAULT_RATE, Row, write_table};
use proc_macro2::TokenStream;
use quote::{format_ident, quote};

use super::{Generator, constants};
use crate::ir::Phase;
use crate::model::Constant;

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

    fn phase_info(&self, phase: &Phase<'_>) -> TokenStream {
        let krate = self.krate;
        let name = &phase.name.text;
        let kind = format_ident!("{}", format!("{:?}", phase.kind));
        let repeat = constants::repeat(phase).map(|count| quote!(.with_repeat(#count)));
        let is_in_steps = phase.every.is_some_and(|period| period.is_in_steps);
        let method = if is_in_steps { quote!(with_every_steps) } else { quote!(with_every) };
        let every = constants::every(phase).map(|period| quote!(.#method(#period)));
        quote!(#krate::PhaseInfo::new(#name, #krate::PhaseKind::#kind) #repeat #every)
    }

    /// Lines of documentation. The table is a block of text, so nothing in it is read as Markdown.
    pub(super) fn table(&self) -> Vec<String> {
        let rows: Vec<Row<'_>> = self.report.rows.iter().map(|row| Row::decode(row)).collect();
        let mut table = String::from("```text\n");
        let runs = |out: &mut dyn fmt::Write, phase: &str| self.write_runs(out, phase);
        if write_table(&mut table, rows.len(), &|index| rows[index], &runs).is_err() {
            return Vec::new();
        }
        table.push_str("```");
        table.lines().map(|line| format!(" {line}")).collect()
    }

    /// Writes how often a phase runs, with the numbers as the user wrote them.
    fn write_runs(&self, out: &mut dyn fmt::Write, name: &str) -> fmt::Result {
        fn text(constant: Option<&Constant>) -> Option<&dyn Display> {
            Some(&constant?.text)
        }
        let phase = self.phases.iter().find(|phase| phase.name.text == name).ok_or(fmt::Error)?;
        let rate = text(self.schedule.options.rate.as_ref()).unwrap_or(&DEFAULT_RATE);
        let period = phase.every.map(|period| match (&*period.length.text, period.is_in_steps) {
            ("1", true) => "step".into(),
            (steps, true) => format!("{steps} steps"),
            (duration, false) => duration.into(),
        });
        let period = period.as_ref().map(|text: &String| text as &dyn Display);
        phase.kind.write_runs(out, rate, period, text(phase.repeat))
    }
}
