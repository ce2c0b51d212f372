//! Binds the names of a pattern again, where other code has ended their borrow.
//!
//! ```text
//! match &mut state.scene {
//!     Scene::Playing(level) => {
//!         steer(level);
//!         log(state);   // ends the borrow of `level`
//!         let Scene::Playing(level) = &mut state.scene else { unreachable!() };
//!         fall(level);
//!     }
//! }
//! ```
//!
//! The pass goes through the statements in order, and follows what the borrow checker will know. The
//! pattern cannot fail, because `lower` has put a test after each system that could make it fail.

use std::rc::Rc;

use crate::effects::{Access, Effects, borrows_overlap};
use crate::ir::{Arm, Code, Hop, Loan, Place, Statement};

pub(super) fn run(code: &mut Code, effects: &Effects<'_>) {
    for body in code.bodies_mut() {
        Pass { effects, open: Vec::new() }.list(body);
    }
}

/// How a pattern's names are borrowed, or how a statement needs them.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Hold {
    None,
    Shared,
    Mutable,
}

/// An arm that the current statement stands in, and that has names for parts of a place.
#[derive(Clone)]
struct OpenArm {
    arm: Arm,
    matched: Rc<Place>,
    hold: Hold,
    /// How often the borrow has ended. Names that an inner list binds again are gone after it.
    endings: usize,
}

struct Pass<'a> {
    effects: &'a Effects<'a>,
    /// Outermost first.
    open: Vec<OpenArm>,
}

impl OpenArm {
    fn is_used_by(&self, place: &Place) -> bool {
        place.and_matched_places().any(|outer| outer.arm() == Some(self.arm))
    }

    /// The strongest of the accesses that go through the arm's names.
    fn use_by(&self, accesses: &[Access]) -> Hold {
        strongest(accesses.iter().filter(|access| self.is_used_by(&access.place)))
    }

    /// The strongest of the accesses that reach the matched place in another way. After a write to
    /// one of its indices, the place is another.
    fn touch_by(&self, accesses: &[Access]) -> Hold {
        let moves = |access: &Access| self.matched.index_reads().any(|read| access.replaces(read));
        let touches = |access: &&Access| {
            !access.place.is_through(self.arm)
                && (borrows_overlap(&access.place, &self.matched) || moves(access))
        };
        strongest(accesses.iter().filter(touches))
    }

    /// Two `&`s can be held at once, but not if one comes from a `&mut`.
    fn serves(&self, used: Hold, touched: Hold) -> bool {
        used == Hold::None
            || if used == Hold::Shared && touched == Hold::Shared {
                self.hold == used
            } else {
                self.hold >= used
            }
    }
}

fn strongest<'a>(accesses: impl Iterator<Item = &'a Access>) -> Hold {
    let hold = |access: &Access| if access.is_exclusive() { Hold::Mutable } else { Hold::Shared };
    accesses.filter(|access| access.is_in_scope).map(hold).max().unwrap_or(Hold::None)
}

impl Pass<'_> {
    fn list(&mut self, list: &mut Vec<Statement>) {
        for mut statement in std::mem::take(list) {
            if !self.open.is_empty() {
                self.prepare_for(&statement, list);
            }
            self.inner_lists(&mut statement);
            list.push(statement);
        }
    }

    /// Adds to `list` what `statement` needs before it, and notes the borrows that it ends.
    fn prepare_for(&mut self, statement: &Statement, list: &mut Vec<Statement>) {
        let binds_first = match statement {
            // In a loop anything may come before anything else, and a fork does all at once.
            Statement::For(_) | Statement::Fork(_) => true,
            // A closure borrows all that it needs at once, but may begin with a test of the pattern.
            Statement::Part(_) | Statement::Observed(_) => false,
            _ => return self.bind_for(&self.effects.of_head(statement), list),
        };
        let accesses = self.effects.of_statement(statement);
        for position in 0..self.open.len() {
            let open = &self.open[position];
            let (used, touched) = (open.use_by(&accesses), open.touch_by(&accesses));
            let can_hold_throughout = touched == Hold::None || used.max(touched) == Hold::Shared;
            if open.serves(used, touched) {
                continue;
            } else if binds_first && can_hold_throughout {
                self.rebind(position, used, list);
            } else {
                self.end(position);
            }
        }
        if binds_first {
            self.bind_for(&self.effects.of_head(statement), list);
        }
        self.apply(&accesses);
    }

    /// Binds the names that `accesses` need and that are not held, and then applies the accesses.
    fn bind_for(&mut self, accesses: &[Access], list: &mut Vec<Statement>) {
        for position in 0..self.open.len() {
            let open = &self.open[position];
            let used = open.use_by(accesses);
            if used != Hold::None && !open.serves(used, open.touch_by(accesses)) {
                self.rebind(position, used, list);
            }
        }
        self.apply(accesses);
    }

    fn rebind(&mut self, position: usize, hold: Hold, list: &mut Vec<Statement>) {
        let Some(mut hop) = Hop::binding(self.open[position].arm, self.effects.blocks) else {
            return;
        };
        if hold == Hold::Mutable {
            hop.loan = Loan::of_all(&hop.names);
        }
        self.bind_for(&self.effects.of_binding(&hop), list);
        self.end(position);
        self.open[position].hold = hold;
        list.push(Statement::Rebind(hop));
    }

    /// Notes the borrows that `accesses` end.
    fn apply(&mut self, accesses: &[Access]) {
        for position in 0..self.open.len() {
            let open = &self.open[position];
            if open.hold == Hold::None {
                continue;
            }
            let touched = open.touch_by(accesses);
            if touched != Hold::None && touched.max(open.hold) == Hold::Mutable {
                self.end(position);
            }
        }
    }

    /// Ends the borrow of one arm, and those that were taken from its names.
    fn end(&mut self, position: usize) {
        let ended = self.open[position].clone();
        let inner = self.open[position..].iter_mut();
        for open in inner.filter(|open| open.arm == ended.arm || ended.is_used_by(&open.matched)) {
            open.hold = Hold::None;
            open.endings += 1;
        }
    }

    fn inner_lists(&mut self, statement: &mut Statement) {
        let arms: Vec<Option<Arm>> =
            (0..statement.lists().len()).map(|position| statement.arm_of_list(position)).collect();
        let is_mutable = statement.header().is_some_and(|(_, loan)| loan.is_mutable());
        let before = self.open.clone();
        let mut after = before.clone();
        for (list, arm) in statement.lists_mut().into_iter().zip(arms) {
            self.open.clone_from(&before);
            if let Some(arm) = arm {
                self.enter(arm, if is_mutable { Hold::Mutable } else { Hold::Shared });
            }
            self.list(list);
            for (open, (start, end)) in after.iter_mut().zip(before.iter().zip(&self.open)) {
                if end.endings != start.endings {
                    (open.hold, open.endings) = (Hold::None, end.endings);
                }
            }
        }
        self.open = after;
    }

    /// Notes that the pattern of `arm` has just matched. It may be open already, if it was tested again.
    fn enter(&mut self, arm: Arm, hold: Hold) {
        let blocks = self.effects.blocks;
        let has_names = !blocks.is_loop(arm) && !blocks.names(arm).is_empty();
        let Some(matched) = blocks[arm.block].matched_place().filter(|_| has_names) else { return };
        match self.open.iter().position(|open| open.arm == arm) {
            Some(position) => {
                self.end(position);
                self.open[position].hold = hold;
            }
            None => self.open.push(OpenArm { arm, matched: matched.clone(), hold, endings: 0 }),
        }
    }
}
