//! The queues that `outputs:` names.

use std::rc::Rc;

use super::scope::Scope;
use crate::effects::{Alias, compare};
use crate::ir::{Blocks, Calls, Place, Root};
use crate::model::{Segment, Variable};

/// An output may begin with a field of the state or with a name of any pattern. It means each of those
/// that is a queue which a system takes, or else the field. `scope` is outside all blocks.
pub(super) fn resolve(scope: &Scope<'_>, blocks: &Blocks, calls: &Calls<'_>) -> Vec<Rc<Place>> {
    let is_taken = |queue: &Place| {
        let mut places = calls.iter().flat_map(|call| call.places());
        places.any(|place| compare(&place.location, &queue.location) == Alias::Same)
    };
    let meanings = |segments: &Vec<Segment>| {
        let span = segments[0].token.span();
        let field = scope.plain_place(Root::Variable(Variable::State), segments.clone(), span);
        let names =
            blocks.ids().flat_map(|block| blocks.arms(block)).flat_map(|arm| blocks.names(arm));
        let named = names.filter(|binding| Some(&binding.name) == segments[0].as_field());
        let bound = named.map(|name| {
            scope.plain_place(Root::Binding(name.clone()), segments[1..].to_vec(), span)
        });
        let mut queues: Vec<Place> = bound.filter(is_taken).collect();
        if queues.is_empty() || is_taken(&field) {
            queues.push(field);
        }
        queues.into_iter().map(Rc::new)
    };
    scope.options.outputs.iter().flat_map(meanings).collect()
}
