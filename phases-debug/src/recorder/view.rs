//! What a recorder sees of the state.

use std::fmt;
use std::sync::Arc;

use serde::Serialize;

use crate::snapshot::encode::{Error, Open, Snapshot};

type Encode<S> = dyn Fn(&S, &mut Snapshot) -> Result<(), Error> + Send + Sync;

pub(super) enum View<S: ?Sized> {
    Whole(fn(&S, &mut Snapshot) -> Result<(), Error>),
    Given(Arc<Encode<S>>),
}

impl<S: ?Sized> View<S> {
    pub fn of_fields(add: impl Fn(&S, &mut Fields<'_>) + Send + Sync + 'static) -> Self {
        Self::Given(Arc::new(move |state, snapshot| {
            let mut fields = Fields { open: snapshot.open_struct()?, outcome: Ok(()) };
            add(state, &mut fields);
            fields.outcome.and_then(|()| fields.open.close())
        }))
    }

    /// Returns why the state could not be serialized, if so.
    pub fn encode(&self, state: &S, snapshot: &mut Snapshot) -> Option<String> {
        snapshot.clear();
        let outcome = match self {
            Self::Whole(encode) => encode(state, snapshot),
            Self::Given(encode) => encode(state, snapshot),
        };
        outcome.err().map(|Error(problem)| problem).inspect(|problem| snapshot.give_up(problem))
    }
}

impl<S: ?Sized> Clone for View<S> {
    fn clone(&self) -> Self {
        match self {
            Self::Whole(encode) => Self::Whole(*encode),
            Self::Given(encode) => Self::Given(encode.clone()),
        }
    }
}

/// The parts of the state that [`Recorder::with_fields`](crate::Recorder::with_fields) records.
///
/// ```
/// # use phases_debug::{Fields, Recorder};
/// # struct Game { score: u32, lives: u32 }
/// fn recorded(game: &Game, fields: &mut Fields) {
///     fields.add("score", &game.score);
///     fields.add("lives", &game.lives);
/// }
///
/// let recorder = Recorder::with_fields(recorded);
/// ```
pub struct Fields<'a> {
    open: Open<'a>,
    outcome: Result<(), Error>,
}

impl Fields<'_> {
    /// Records `value` under the path `name`.
    pub fn add(&mut self, name: &str, value: &(impl Serialize + ?Sized)) {
        if self.outcome.is_ok() {
            self.outcome = self.open.field(name, value);
        }
    }
}

impl fmt::Debug for Fields<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Fields").finish_non_exhaustive()
    }
}
