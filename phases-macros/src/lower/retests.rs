//! Keeps the rest of an arm from running once a system has made its pattern fail.
//!
//! ```text
//! match state.mode {
//!     Mode::Playing => {
//!         judge(&mut state.mode);
//!         if let Mode::Playing = state.mode {   // the retest
//!             fall(&mut state.height);
//!         }
//!     }
//! }
//! ```

use std::collections::BTreeSet;

use super::blocks::Lowering;
use crate::ids::{CallId, FlagId};
use crate::ir::{Arm, Hop, IfLet, Local, Statement, Test};

/// Statements that run together or not at all.
pub(super) struct Item {
    /// The calls that the statements run or skip.
    pub calls: Vec<CallId>,
    pub can_run: bool,
    /// The flags of the `enter` blocks that the statements check.
    pub enter_flags: BTreeSet<FlagId>,
    /// The locals that later items need too.
    pub locals: Vec<Local>,
    pub statements: Vec<Statement>,
}

impl Item {
    pub fn new(
        calls: &[CallId],
        enter_flags: BTreeSet<FlagId>,
        statements: Vec<Statement>,
    ) -> Self {
        Self { calls: calls.to_vec(), can_run: true, enter_flags, locals: Vec::new(), statements }
    }
}

impl Lowering<'_> {
    /// The arms among `arms` that must be on, and that may no longer match after `calls`.
    pub fn ended_by(&self, calls: &[CallId], arms: &[Arm]) -> BTreeSet<Arm> {
        let effects = self.context.effects;
        let required = arms[effects.blocks.first_required(arms)..].iter().copied();
        required
            .filter(|&arm| {
                self.mode.runs_systems() && calls.iter().any(|&call| effects.may_end(call, arm))
            })
            .collect()
    }

    /// The statements of `items`, which stand in `arms`. Those in `ended` may have ended already.
    pub fn retested(
        &self,
        items: Vec<Item>,
        arms: &[Arm],
        mut ended: BTreeSet<Arm>,
    ) -> Vec<Statement> {
        let mut statements = Vec::new();
        let mut stretch = Vec::new();
        for item in items {
            let newly_ended =
                if item.can_run { self.ended_by(&item.calls, arms) } else { BTreeSet::new() };
            stretch.push(item);
            if !newly_ended.is_empty() {
                statements.extend(self.behind_one_test(std::mem::take(&mut stretch), arms, &ended));
                ended.extend(newly_ended);
            }
        }
        statements.extend(self.behind_one_test(stretch, arms, &ended));
        statements
    }

    fn behind_one_test(
        &self,
        items: Vec<Item>,
        arms: &[Arm],
        ended: &BTreeSet<Arm>,
    ) -> Vec<Statement> {
        let Some(&outermost) = ended.first().filter(|_| !items.is_empty()) else {
            let statements =
                |item: Item| item.locals.into_iter().map(Statement::Declare).chain(item.statements);
            return items.into_iter().flat_map(statements).collect();
        };
        let (mut statements, mut then, mut calls, mut flags) =
            (Vec::new(), Vec::new(), Vec::new(), BTreeSet::new());
        for item in items {
            statements.extend(item.locals.into_iter().map(Statement::Declare));
            then.extend(item.statements);
            calls.extend(item.calls);
            flags.extend(item.enter_flags);
        }
        // The names of a loop or of a value stay in scope. Those of a place may be gone with the arm.
        let blocks = self.context.effects.blocks;
        let stays = |arm: &Arm| {
            *arm < outermost || blocks.is_loop(*arm) || blocks[arm.block].matched_place().is_none()
        };
        let open: Vec<Arm> = arms.iter().copied().filter(stays).collect();
        let otherwise = self.off(&calls, &flags, &open, &|_| false);

        if ended.len() == 1 {
            statements.extend(self.retest(outermost, then, otherwise));
            return statements;
        }
        // With a local, the rest stands inside one more block, however many arms are tested.
        let set = vec![Statement::Set(Local::StillMatches)];
        statements.push(Statement::Declare(Local::StillMatches));
        statements
            .extend(ended.iter().rfold(set, |inner, &arm| self.retest(arm, inner, Vec::new())));
        statements.push(Statement::either(Test::IsSet(Local::StillMatches), then, otherwise));
        statements
    }

    pub fn retest(
        &self,
        arm: Arm,
        then: Vec<Statement>,
        otherwise: Vec<Statement>,
    ) -> Vec<Statement> {
        let blocks = self.context.effects.blocks;
        let Some(hop) = Hop::testing(arm, blocks) else { return then };
        vec![Statement::IfLet(IfLet {
            hop,
            lints: blocks[arm.block].lints.clone(),
            then,
            otherwise,
        })]
    }
}
