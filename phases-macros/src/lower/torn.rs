//! Blocks that cannot be one `if` or `match` around their calls. Such a *torn* block chooses its arm
//! once, into locals, and each run of its calls tests one of those.
//!
//! A block is torn if
//!
//! - constraints have put other calls between its own;
//! - it holds an `exit`, whose systems also run when the block turns off;
//! - it has so many arms and queues that skipping each queue in each arm would be too much code.

use std::collections::{BTreeMap, BTreeSet};

use super::blocks::{Lowering, Mode};
use super::retests::Item;
use crate::ids::{BlockId, CallId};
use crate::ir::{Arm, Hop, IfLet, Lend, Local, Statement, Test};
use crate::model::ConditionKind;

/// The most lines of skips that the arms of one block may hold for each other.
const MOST_SKIPS: usize = 128;

/// The torn blocks of one list.
pub(super) struct Torn {
    /// The number of arms around the list.
    depth: usize,
    blocks: BTreeSet<BlockId>,
    /// For each block whose arm has been chosen, how many of the list's calls came before that.
    chosen: BTreeMap<BlockId, usize>,
}

impl Torn {
    /// The arms around the list, and then those of a call's `arms` that are torn in this list.
    pub fn leading_arms<'a>(&self, arms: &'a [Arm]) -> &'a [Arm] {
        let torn = arms[self.depth..].iter().take_while(|arm| self.blocks.contains(&arm.block));
        &arms[..self.depth + torn.count()]
    }
}

impl Lowering<'_> {
    pub fn torn_blocks(&self, calls: &[CallId], outer: &[Arm]) -> Torn {
        let blocks = self.context.effects.blocks;
        let depth = outer.len();
        let mut torn = BTreeSet::new();
        let mut skips: BTreeMap<BlockId, usize> = BTreeMap::new();
        let mut queues = BTreeSet::new();
        let mut previous: &[Arm] = &[];
        for &call in calls {
            let arms = self.arms(call).strip_prefix(outer).unwrap_or_default();
            let arms = &arms[..arms.iter().take_while(|&&arm| !blocks.is_loop(arm)).count()];
            if let Some(exit) =
                arms.iter().rposition(|arm| blocks[arm.block].is_exit()).filter(|&exit| exit > 0)
            {
                torn.extend(arms[..=exit].iter().map(|arm| arm.block));
            }
            let enter_flags = self.enter_flags(&[call], depth.min(self.arms(call).len())).len();
            for (position, arm) in arms.iter().enumerate() {
                let is_resumed = previous.get(position).is_none_or(|last| last.block != arm.block)
                    && skips.contains_key(&arm.block);
                let readers = self.context.queues.of_call[call].iter().filter(|reader| {
                    !reader.place.is_through(*arm) && queues.insert((arm.block, reader.queue))
                });
                let count = skips.entry(arm.block).or_default();
                *count += (readers.count() + enter_flags) * (blocks[arm.block].arm_count() - 1);
                let is_large = *count > MOST_SKIPS
                    && self.mode != Mode::LastRead
                    && blocks[arm.block].matched_place().is_some();
                if is_resumed || is_large && blocks[arm.block].arm_count() > 2 {
                    torn.insert(arm.block);
                }
            }
            previous = arms;
        }
        Torn { depth, blocks: torn, chosen: BTreeMap::new() }
    }

    /// The items for calls with the same torn arms. `earlier` has the list's calls before them.
    pub fn torn_run(&self, calls: &[CallId], earlier: &[CallId], torn: &mut Torn) -> Vec<Item> {
        let arms = torn.leading_arms(self.arms(calls[0]));
        let mut items = Vec::new();
        for (position, arm) in arms.iter().enumerate().skip(torn.depth) {
            if !torn.chosen.contains_key(&arm.block) {
                items.push(self.choice(arm.block, calls[0], &arms[..position], earlier, torn));
                torn.chosen.insert(arm.block, earlier.len());
            }
        }
        let flags = self.enter_flags(calls, arms.len());
        let off = |open: &[Arm]| {
            let forgets = self.unless_frozen(&arms[torn.depth..], self.forget(&flags));
            [forgets, self.off(calls, &BTreeSet::new(), open, &|_| false)].concat()
        };
        let statements = self.if_chosen(arms, earlier, torn, self.list(calls, arms), &off);
        items.push(Item::new(calls, flags, statements));
        items
    }

    /// Chooses the arm of `block`, which stands in `outer`, into its locals.
    fn choice(
        &self,
        block: BlockId,
        call: CallId,
        outer: &[Arm],
        earlier: &[CallId],
        torn: &Torn,
    ) -> Item {
        let blocks = self.context.effects.blocks;
        let locals_of = |arm: Arm| {
            let names = Some(blocks.names(arm))
                .filter(|names| !names.is_empty() && blocks[block].matched_place().is_none());
            [Local::Chosen(arm)]
                .into_iter()
                .chain(names.map(|names| Local::Names(arm, names.to_vec())))
        };
        let set = |arm: Arm| locals_of(arm).map(Statement::Set).collect();
        let choice = self.choose(block, call, true, &set, &Vec::new);

        // A block around an `enter` or `exit` that is off counts as a condition that does not hold.
        let edge = blocks[block].edge().map(|kind| (kind, self.edge_flag(call, block)));
        let sees_no_condition = || match edge {
            Some((kind @ ConditionKind::Exit, flag)) => {
                let test = Test::Edge {
                    block,
                    kind,
                    flag,
                    condition: None,
                    remembers: self.mode == Mode::Run,
                };
                vec![Statement::when(test, set(Arm::first(block)))]
            }
            Some((_, flag)) => self.forget(&BTreeSet::from([flag])),
            None => Vec::new(),
        };
        let off = |_: &[Arm]| self.unless_frozen(&outer[torn.depth..], sees_no_condition());
        let statements = self.if_chosen(outer, earlier, torn, choice, &off);
        let scale = blocks[block].is_scale().then_some(Local::Scale(block));
        let locals = blocks.arms(block).flat_map(locals_of).chain(scale).collect();
        Item {
            locals,
            ..Item::new(&[], edge.into_iter().map(|(_, flag)| flag).collect(), statements)
        }
    }

    /// Runs `statements` unless a `#[scale]` among the torn `arms` has stopped time. An `enter` or `exit`
    /// sees no change then.
    fn unless_frozen(&self, arms: &[Arm], statements: Vec<Statement>) -> Vec<Statement> {
        let scales = arms.iter().filter(|arm| self.context.effects.blocks[arm.block].is_scale());
        scales.fold(statements, |statements, &arm| {
            let is_frozen = Test::IsSet(Local::Chosen(Arm { position: 1, ..arm }));
            vec![Statement::either(is_frozen, Vec::new(), statements)]
        })
    }

    /// Runs `then` with the names of `arms` if their torn blocks have chosen them, and if they still
    /// match. If not, runs what `off` gives for the arms that are then open.
    fn if_chosen(
        &self,
        arms: &[Arm],
        earlier: &[CallId],
        torn: &Torn,
        mut then: Vec<Statement>,
        off: &dyn Fn(&[Arm]) -> Vec<Statement>,
    ) -> Vec<Statement> {
        let effects = self.context.effects;
        let Some(&last) = arms[torn.depth..].last() else { return then };
        let first = effects.blocks.first_required(arms).max(torn.depth);
        for (position, &arm) in arms.iter().enumerate().skip(first).rev() {
            let block = &effects.blocks[arm.block];
            let mut since_choice =
                earlier[torn.chosen[&arm.block]..].iter().filter(|_| self.mode.runs_systems());
            let is_in_other_arm = |call: CallId| {
                let own = &effects.calls[call].arms;
                own[effects.blocks.first_required(own)..]
                    .iter()
                    .any(|one| one.block == arm.block && *one != arm)
            };
            then = if since_choice.any(|&call| !is_in_other_arm(call) && effects.may_end(call, arm))
            {
                self.retest(arm, then, off(&arms[..position]))
            } else {
                match Hop::binding(arm, effects.blocks) {
                    None => then,
                    Some(Hop { names, .. }) if block.matched_place().is_none() => {
                        vec![Statement::Lend(Lend { arm, names, body: then })]
                    }
                    Some(hop) => vec![Statement::IfLet(IfLet {
                        hop,
                        lints: block.lints.clone(),
                        then,
                        otherwise: Vec::new(),
                    })],
                }
            };
        }
        vec![Statement::either(Test::IsSet(Local::Chosen(last)), then, off(&arms[..torn.depth]))]
    }
}
