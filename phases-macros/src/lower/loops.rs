//! Loops, and the readers in them.

use std::rc::Rc;

use super::blocks::{Lowering, Mode};
use super::queues;
use crate::ids::CallId;
use crate::ir::{Arm, For, Hop, QueueAction, Reader, Search, Statement};

impl Lowering<'_> {
    /// One loop over `calls`. Its own arm is the last of `arms`.
    pub fn for_loop(&self, calls: &[CallId], arms: &[Arm]) -> Vec<Statement> {
        let blocks = self.context.effects.blocks;
        let Some((&arm, outer)) = arms.split_last() else { return Vec::new() };
        let Some(hop) = Hop::testing(arm, blocks) else { return Vec::new() };
        let readers = calls.iter().flat_map(|&call| &self.context.queues.of_call[call]);
        let windowed: Vec<&Rc<Reader>> =
            readers.filter(|reader| reader.window_loop == Some(arm)).collect();
        let operation =
            |action, reader| queues::operation(action, reader, |arm| !outer.contains(&arm));
        let running = || windowed.iter().copied().filter(|_| self.mode.runs_systems());

        // A system may end an arm around the loop for all the later elements.
        let ended = self.ended_by(calls, outer);
        let mut statements = vec![Statement::For(For {
            hop,
            span: blocks[arm.block].span,
            lints: blocks[arm.block].lints.clone(),
            is_outermost: !outer.iter().any(|&arm| blocks.is_loop(arm)),
            is_fused: blocks[arm.block].is_fused() && self.mode == Mode::Run,
            is_search: self.mode == Mode::Search,
            before: running()
                .filter_map(|reader| operation(QueueAction::OpenWindow, reader))
                .collect(),
            body: self.retested(self.items(calls, arms), arms, ended),
            after: running()
                .filter(|reader| !reader.is_output)
                .filter_map(|reader| operation(QueueAction::Free, reader))
                .collect(),
        })];

        // In an update without its phase, a reader skips if it is off for every element.
        for reader in windowed.iter().filter(|_| matches!(self.mode, Mode::Idle | Mode::Stepless)) {
            if self.arms(reader.call)[arms.len()..].iter().any(|&inner| !blocks.is_loop(inner)) {
                let body = Self { mode: Mode::Search, ..*self }.for_loop(&[reader.call], arms);
                let otherwise = operation(self.mode.skip(reader), reader).into_iter().collect();
                statements.push(Statement::Search(Search { body, otherwise }));
            }
        }
        statements
    }
}
