//! The items of `phases: [...]`.

use super::{Constant, Name, Side};

/// One phase or several in brackets, and their place among the others.
#[derive(Clone, Debug, PartialEq)]
pub struct OwnPhases {
    pub item: PhaseItem,
    pub side: Side,
    pub anchor: Name,
}

/// A phase or a pair of brackets, with its options.
#[derive(Clone, Debug, PartialEq)]
pub struct PhaseItem {
    pub form: PhaseForm,
    /// A constant, or an expression on the state.
    pub repeat: Option<Constant>,
    pub every: Option<Period>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum PhaseForm {
    One(Name),
    /// Never empty.
    Brackets(Vec<PhaseItem>),
}

/// What follows `every`.
#[derive(Clone, Debug, PartialEq)]
pub struct Period {
    pub length: Constant,
    /// The length is a number of steps, and not a `Duration`.
    pub is_in_steps: bool,
}

impl PhaseItem {
    /// Its phases at any depth, in running order.
    pub fn names(&self) -> Vec<&Name> {
        match &self.form {
            PhaseForm::One(name) => vec![name],
            PhaseForm::Brackets(items) => items.iter().flat_map(Self::names).collect(),
        }
    }

    pub fn first_name(&self) -> &Name {
        match &self.form {
            PhaseForm::One(name) => name,
            PhaseForm::Brackets(items) => items[0].first_name(),
        }
    }

    /// The item with only the phases that `keep` accepts. `None` if that leaves none.
    pub fn filtered(&self, keep: &mut dyn FnMut(&Name) -> bool) -> Option<Self> {
        let form = match &self.form {
            PhaseForm::One(name) => keep(name).then(|| self.form.clone())?,
            PhaseForm::Brackets(items) => {
                let kept: Vec<Self> = items.iter().filter_map(|item| item.filtered(keep)).collect();
                (!kept.is_empty()).then_some(PhaseForm::Brackets(kept))?
            }
        };
        Some(Self { form, repeat: self.repeat.clone(), every: self.every.clone() })
    }
}
