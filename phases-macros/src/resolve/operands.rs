//! Lets an expression use the name of a pattern as it would use a field of the state.
//!
//! The generated code matches `&mut state.lives`, so in `lives if lives > 3` the name is a
//! reference, and the comparison would not compile. Where an operator needs the value, the name is
//! therefore written as `*lives`. Everywhere else it stays the reference, as in `is_won(level)`.

use quote::quote_spanned;
use syn::spanned::Spanned;
use syn::visit_mut::VisitMut;
use syn::{Block, Expr, ExprBinary, ExprIndex, Stmt, UnOp};

use super::expression::{Borrowing, Resolver, field_chain, is_whole_binding, variable};
use crate::effects::syntax::bare;
use crate::model::Name;

impl Resolver<'_> {
    /// Visits an expression that has operands. Returns false for any other.
    pub fn visit_operator(&mut self, expression: &mut Expr) -> bool {
        match expression {
            Expr::Binary(binary) => self.visit_binary(binary),
            Expr::Unary(unary) if !matches!(unary.op, UnOp::Deref(_)) => {
                self.visit_operand(&mut unary.expr)
            }
            Expr::Cast(cast) => self.visit_operand(&mut cast.expr),
            Expr::Range(range) => {
                range
                    .start
                    .iter_mut()
                    .chain(&mut range.end)
                    .for_each(|end| self.visit_operand(end));
            }
            Expr::Index(index) => self.visit_index(index),
            _ => return false,
        }
        true
    }

    /// Visits an expression whose value is needed.
    pub fn visit_operand(&mut self, expression: &mut Expr) {
        if let Some(name) = self.name(expression).filter(is_whole_binding) {
            self.visit_borrowed(expression, Borrowing::Shared);
            let is_reference = name.binding().is_some_and(|binding| binding.is_reference);
            *expression = if is_reference {
                Expr::Verbatim(quote_spanned!(name.span=> *#expression))
            } else {
                value_of_item(expression)
            };
            return;
        }
        match expression {
            Expr::Paren(inner) => self.visit_operand(&mut inner.expr),
            Expr::Group(inner) => self.visit_operand(&mut inner.expr),
            Expr::Tuple(tuple) => tuple.elems.iter_mut().for_each(|part| self.visit_operand(part)),
            Expr::Block(block) => self.visit_operand_block(&mut block.block),
            Expr::If(branch) => {
                self.scoped(|this| {
                    this.visit_operand(&mut branch.cond);
                    this.visit_operand_block(&mut branch.then_branch);
                });
                branch
                    .else_branch
                    .iter_mut()
                    .for_each(|(_, otherwise)| self.visit_operand(otherwise));
            }
            Expr::Match(match_expression) => {
                self.visit_expr_mut(&mut match_expression.expr);
                for arm in &mut match_expression.arms {
                    self.scoped(|this| {
                        this.declare(&mut arm.pat);
                        this.visit_operand(&mut arm.body);
                    });
                }
            }
            _ => self.visit_place(expression, Borrowing::Shared),
        }
    }

    fn visit_operand_block(&mut self, block: &mut Block) {
        let Some((Stmt::Expr(value, None), statements)) = block.stmts.split_last_mut() else {
            return self.visit_block_mut(block);
        };
        self.scoped(|this| {
            statements.iter_mut().for_each(|statement| this.visit_stmt_mut(statement));
            this.visit_operand(value);
        });
    }

    /// Makes the two sides agree, if one is a name and the other may be a reference.
    fn visit_binary(&mut self, ExprBinary { left, right, .. }: &mut ExprBinary) {
        let is_name = [left.as_ref(), right].map(|side| self.name(side).is_some());
        let is_reference =
            [left.as_ref(), right].map(|side| matches!(bare(side), Expr::Reference(_)));
        for (side, operand) in [left, right].into_iter().enumerate() {
            let other = 1 - side;
            let local = variable(bare(operand)).map(|name| Name::new(name.clone()));
            if is_name[side] && is_reference[other] {
                self.visit_borrowed(operand, Borrowing::Shared);
            } else if is_name[other] && local.is_some_and(|name| self.locals.contains(&name)) {
                **operand = value_of_item(operand);
            } else {
                self.visit_operand(operand);
            }
        }
    }

    /// A `Vec` takes a name's value as its index, and a map takes a reference.
    fn visit_index(&mut self, ExprIndex { expr: collection, index, .. }: &mut ExprIndex) {
        // A map has no `IndexMut`, and the helper could not borrow the collection beside a `&mut`.
        let may_be_map = self.borrowing == Borrowing::Shared && field_chain(collection).is_some();
        self.visit_place(collection, self.borrowing);
        let name = self.name(index).filter(|_| may_be_map);
        self.visit_operand(index);
        if let Some(name) = name {
            **index = Expr::Verbatim(
                quote_spanned!(name.span=> __phases::Key::of(__phases::Item(&#collection).get(), &#index).key()),
            );
        }
    }
}

/// The value of a variable that may or may not be a reference.
fn value_of_item(variable: &Expr) -> Expr {
    Expr::Verbatim(quote_spanned!(variable.span()=> *__phases::Item(&#variable).operand()))
}
