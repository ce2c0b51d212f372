//! Cuts the long lists of a schedule with many readers or loops into parts.
//!
//! The time that rustc's borrow checker takes for one function grows with the square of the number
//! of loops and queues in it. It checks a closure on its own, so a part is printed as one.

use crate::ir::{Code, Local, Statement};

/// A schedule with no more readers and loops than this is left in one piece.
const FEW: usize = 128;
const PART_LENGTH: usize = 32;

pub(super) fn run(code: &mut Code) {
    let mut count = 0;
    for statement in code.bodies_mut().flatten() {
        statement.walk(&mut |inner| {
            count += usize::from(match inner {
                Statement::Call(invocation) => !invocation.readers.is_empty(),
                other => matches!(other, Statement::For(_)),
            });
        });
    }
    if count > FEW {
        code.bodies_mut().flatten().for_each(cut_within);
    }
}

fn cut_within(statement: &mut Statement) {
    match statement {
        // A closure could not end the search.
        Statement::Search(_) => {}
        Statement::Steps(steps) => {
            steps.body.iter_mut().for_each(cut_within);
            cut(&mut steps.after);
            cut(&mut steps.idle);
        }
        // The body needs the windows.
        Statement::For(for_loop) => cut(&mut for_loop.body),
        other => other.lists_mut().into_iter().for_each(cut),
    }
}

fn cut(list: &mut Vec<Statement>) {
    list.iter_mut().for_each(cut_within);
    // A closure cannot leave names that borrow the state in a local outside it.
    let keeps_names =
        list.iter().any(|statement| matches!(statement, Statement::Declare(Local::Names(..))));
    if list.len() <= PART_LENGTH || keeps_names {
        return;
    }
    let mut part = Vec::new();
    for statement in std::mem::take(list) {
        // Later parts need the local.
        let stays_outside = statement.declares();
        if part.len() == PART_LENGTH || stays_outside && !part.is_empty() {
            list.push(Statement::Part(std::mem::take(&mut part)));
        }
        if stays_outside { list.push(statement) } else { part.push(statement) }
    }
    list.extend(part);
}
