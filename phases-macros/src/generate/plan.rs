//! `PLAN`, and the same table as documentation.

use std::fmt::Display;

use phases_core::__private::{DEFAULT_RATE, write_table};
use proc_macro2::TokenStream;
use quote::{format_ident, quote};

use super::{Generator, constants};
use crate::model::Constant;
use crate::plan::Stage;

impl Generator<'_> {
    /// The phases that have systems.
    pub(super) fn stages(&self) -> impl Iterator<Item = &Stage<'_>> + Clone {
        self.plan.stages.iter().filter(|stage| !stage.calls.is_empty())
    }

    pub(super) fn plan_constant(&self) -> TokenStream {
        let (krate, vis, name, rate) =
            (self.krate, &self.schedule.vis, &self.schedule.name.text, self.rate());
        let phases = self.stages().map(|Stage { phase, .. }| {
            let (name, kind) = (&phase.name, format_ident!("{}", format!("{:?}", phase.kind)));
            let repeat = constants::repeat(phase).map(|count| quote!(.with_repeat(#count)));
            let every = constants::every(phase).map(|period| quote!(.with_every(#period)));
            quote!(#krate::PhaseInfo::new(#name, #krate::PhaseKind::#kind) #repeat #every)
        });
        let systems =
            self.plan.descriptions.iter().map(|description| description.row().to_string());
        quote! {
            /// The schedule as data. Print it to see a table.
            #vis const PLAN: #krate::Plan = #krate::Plan::new(#name, #rate, &[#(#phases),*], &[#(#systems),*]);
        }
    }

    /// Lines of documentation. The table is a block of text, so nothing in it is read as Markdown.
    pub(super) fn table(&self) -> Vec<String> {
        fn text(constant: Option<&Constant>) -> Option<&dyn Display> {
            constant.map(|constant| &constant.text as _)
        }
        let (rows, rate) = (
            &self.plan.descriptions,
            text(self.schedule.options.rate.as_ref()).unwrap_or(&DEFAULT_RATE),
        );
        let mut table = String::from("```text\n");
        let written =
            write_table(&mut table, rows.len(), &|index| rows[index].row(), &|out, name| {
                let mut phases =
                    self.stages().map(|stage| &stage.phase).filter(|phase| phase.name == name);
                phases.try_for_each(|phase| {
                    phase.kind.write_runs(out, rate, text(phase.every), text(phase.repeat))
                })
            });
        table.push_str("```");
        table.lines().filter(|_| written.is_ok()).map(|line| format!(" {line}")).collect()
    }
}
