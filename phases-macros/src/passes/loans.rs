//! Decides for each pattern whether its names are borrowed by `&` or by `&mut`.

use std::collections::BTreeSet;
use std::rc::Rc;

use crate::effects::{Cause, Effects, borrows_overlap};
use crate::ir::{Binding, Code, For, IfLet, Local, Match, Statement};

type Names = BTreeSet<Rc<Binding>>;

pub(super) fn run(code: &mut Code, effects: &Effects<'_>) {
    for body in code.bodies_mut() {
        Pass { effects, changed_in_locals: Names::new() }.list(body);
    }
}

struct Pass<'a> {
    effects: &'a Effects<'a>,
    /// The names that later statements change, after taking them from a [`Local::Names`].
    changed_in_locals: Names,
}

impl Pass<'_> {
    /// Returns the names from outside the list that it needs by `&mut`.
    fn list(&mut self, list: &mut [Statement]) -> Names {
        list.iter_mut().rev().flat_map(|statement| self.statement(statement)).collect()
    }

    fn statement(&mut self, statement: &mut Statement) -> Names {
        let arms: Vec<_> =
            (0..statement.lists().len()).map(|position| statement.arm_of_list(position)).collect();
        let (mut own, mut outer) = (Names::new(), Names::new());
        for (list, arm) in statement.lists_mut().into_iter().zip(arms) {
            for name in self.list(list) {
                if Some(name.arm) == arm {
                    own.insert(name)
                } else {
                    outer.insert(name)
                };
            }
        }
        match statement {
            // `rematch` then borrows the place again, by `&mut`, inside the arm.
            Statement::Match(statement) if self.guard_reads_subject(statement) => {}
            Statement::Match(Match { loan, .. }) => loan.mutable_names = own,
            Statement::IfLet(IfLet { hop, .. }) | Statement::For(For { hop, .. }) => {
                hop.loan.mutable_names = own
            }
            Statement::Lend(_) => self.changed_in_locals.extend(own),
            Statement::Set(Local::Names(_, names)) => {
                outer.extend(names.iter().filter_map(|name| self.changed_in_locals.take(name)));
            }
            _ => {}
        }
        let accesses = self.effects.of_head(statement);
        let exclusive =
            accesses.iter().filter(|access| access.is_in_scope && access.is_exclusive());
        outer.extend(exclusive.filter_map(|access| access.place.binding().cloned()));
        outer
    }

    /// Whether a guard reads the matched place, which a `&mut` of that place would forbid.
    fn guard_reads_subject(&self, statement: &Match) -> bool {
        let Some(matched) = statement.subject.as_place() else { return false };
        self.effects.of_block[statement.block].iter().any(|read| {
            matches!(read.cause, Cause::Guard(arm) if !read.place.is_through(arm))
                && borrows_overlap(&read.place, matched)
        })
    }
}
