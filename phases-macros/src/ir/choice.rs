//! The plain statements that choose the arm of a block.

use phases_core::PhaseKind;

use super::{
    Arm, Block, Blocks, Case, For, Form, Loan, Match, MatchBlock, Resolved, Statement, Test,
    calls_in,
};
use crate::ids::BlockId;

impl Match {
    /// With all the arms of a block.
    pub fn of(
        id: BlockId,
        match_block: &MatchBlock,
        blocks: &Blocks,
        mut body: impl FnMut(Arm) -> Vec<Statement>,
    ) -> Self {
        let block = &blocks[id];
        let cases = blocks.arms(id).zip(&match_block.arms).map(|(arm, written)| Case {
            arm,
            pattern: written.pattern.clone(),
            guard: written.guard.clone(),
            span: written.body_span,
            body: body(arm),
        });
        Self {
            block: id,
            subject: match_block.subject.clone(),
            span: block.span,
            lints: block.lints.clone(),
            loan: Loan::default(),
            cases: cases.collect(),
            is_exhaustive: false,
            has_names: blocks.arms(id).any(|arm| !blocks.names(arm).is_empty()),
        }
    }
}

impl For {
    /// The loop inside `arms`, which are of an `if`, a `match` or a `#[scale]`.
    pub fn inside(self, arms: &[Arm], resolved: &Resolved<'_>) -> Statement {
        let blocks = &resolved.blocks;
        let is_in_step = calls_in(&self.body)
            .iter()
            .any(|&call| resolved.phase_of(call).kind == PhaseKind::Step);
        arms.iter().rfold(Statement::For(self), |inner, &arm| {
            let body = |other: Arm| Vec::from_iter((other == arm).then(|| inner.clone()));
            let Block { form, lints, span, .. } = &blocks[arm.block];
            let condition = match form {
                Form::Condition(condition) => condition,
                Form::Match(choice) => {
                    return Statement::Match(Match::of(arm.block, choice, blocks, body));
                }
                Form::Loop(_) => return inner,
            };
            let (block, expression) = (arm.block, condition.expression.clone());
            let test = if blocks[block].is_scale() {
                Test::Scale {
                    block,
                    factor: expression,
                    span: *span,
                    is_declared: false,
                    is_in_step,
                }
            } else {
                Test::Condition(block, expression)
            };
            Statement::branch(
                test,
                lints,
                body(Arm::first(block)),
                body(Arm { block, position: 1 }),
            )
        })
    }
}
