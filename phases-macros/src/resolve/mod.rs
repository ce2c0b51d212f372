//! From templates to a complete schedule: splices the groups in, gives headers and parameters their
//! places, and sorts the calls. [`Resolved`] documents the result.
//!
//! A part with a mistake is reported and left out, so that the rest can still be checked.

mod arguments;
mod constraints;
mod except;
mod expression;
mod graph;
mod headers;
mod lookup;
mod loop_order;
mod names;
mod operands;
mod pattern;
mod pattern_tokens;
mod phases;
mod rebind;
mod scope;
mod splice;
mod subject;

use crate::errors::Errors;
use crate::ir::Resolved;
use crate::model::{Nodes, Schedule};

pub fn resolve<'a>(schedule: &'a Schedule, nodes: &'a Nodes, errors: &mut Errors) -> Resolved<'a> {
    let phases = phases::arrange(&schedule.options.phases, errors);
    let mut names = names::Names::new(nodes);
    names.left_out = except::left_out(&names, errors);

    let spliced = splice::splice(schedule, &names, &phases, errors);
    let blocks = headers::resolve(&schedule.options, &spliced, &phases, errors);
    let calls = arguments::resolve(&schedule.options, spliced.calls, &blocks, &phases, errors);
    let (calls, orders) = constraints::sort(calls, &names, &phases, &blocks, errors);
    let outputs = arguments::outputs(&schedule.options);
    Resolved {
        schedule,
        nodes,
        phases,
        blocks,
        parallels: spliced.parallels,
        calls,
        orders,
        outputs,
    }
}
