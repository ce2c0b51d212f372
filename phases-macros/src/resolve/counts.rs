//! The count of each `repeat` and the period of each `every`. A group's means what it does where the
//! group is listed.

use std::rc::Rc;

use super::expression::{self, Usage};
use super::phases::{WrittenLoop, WrittenTurns};
use super::rebind::Rebinder;
use super::scope::Scope;
use super::splice::{Position, Spliced};
use crate::effects::{Alias, compare};
use crate::errors::{Errors, Mistake};
use crate::ids::{IdVec, NodeId, PhaseLoopId};
use crate::ir::{Blocks, Count, Expression, Hop, PhaseLoop, PhaseLoops, Route, Setting, Turns};
use crate::model::{Constant, Name, Nodes};

/// What one listing of a group, or the schedule itself, makes of the tokens.
struct Meaning {
    group: Option<NodeId>,
    expression: Rc<Expression>,
}

pub(super) fn resolve(
    written: &IdVec<PhaseLoopId, WrittenLoop<'_>>,
    spliced: &Spliced<'_>,
    blocks: &Blocks,
    rebinder: &Rebinder<'_>,
    errors: &mut Errors,
) -> PhaseLoops {
    written.map(|&WrittenLoop { name, ref turns, groups }| {
        let constant = match turns {
            WrittenTurns::Every(period) => &period.length,
            WrittenTurns::Repeat(count) => count,
        };
        let meaning = |group: Option<NodeId>, position: &Position| {
            let scope = Scope::at(position, blocks, rebinder);
            Meaning {
                group,
                expression: expression::resolve(&constant.tokens, Usage::Operand, &scope).into(),
            }
        };
        let listed = groups.iter().filter_map(|&group| Some((group, spliced.groups.get(&group)?)));
        let mut meanings: Vec<Meaning> =
            listed.map(|(group, at)| meaning(Some(group), at)).collect();
        meanings.extend(groups.is_empty().then(|| meaning(None, &Position::default())));

        let is_constant =
            !meanings.is_empty() && meanings.iter().all(|one| one.expression.is_constant());
        let turns = match turns {
            WrittenTurns::Every(period) if is_constant => Turns::Every {
                length: setting(constant, &meanings),
                is_in_steps: period.is_in_steps,
            },
            WrittenTurns::Repeat(_) if is_constant => Turns::Repeat(setting(constant, &meanings)),
            WrittenTurns::Every(_) => {
                if !meanings.is_empty() {
                    let help = "for a period that changes, keep a `Timer` in the state";
                    errors.at(
                        constant.span,
                        format!("the period of `{name}` must be a constant"),
                        help,
                    );
                }
                let one_step =
                    Constant { tokens: quote::quote!(1), is_checked: true, ..constant.clone() };
                Turns::Every {
                    length: Setting { constant: one_step, twins: Vec::new() },
                    is_in_steps: true,
                }
            }
            WrittenTurns::Repeat(_) => {
                let sources = errors.check(sources(name, meanings, blocks, rebinder.nodes));
                Turns::Counted(Rc::new(Count {
                    span: constant.span,
                    sources: sources.unwrap_or_default(),
                }))
            }
        };
        PhaseLoop { name: name.clone(), turns }
    })
}

fn setting(constant: &Constant, meanings: &[Meaning]) -> Setting {
    let first = &meanings[0].expression;
    let twins = meanings.iter().filter(|other| other.expression != *first);
    Setting {
        constant: Constant { tokens: first.tokens.clone(), ..constant.clone() },
        twins: twins.map(|other| other.expression.tokens.clone()).collect(),
    }
}

fn sources(
    phase: &Name,
    meanings: Vec<Meaning>,
    blocks: &Blocks,
    nodes: &Nodes,
) -> Result<Vec<(Route, Rc<Expression>)>, Mistake> {
    const HELP: &str =
        "declare these phases in the schedule's own `phases`, with one count for all";
    let mut sources: Vec<(Route, Rc<Expression>)> = Vec::new();
    for Meaning { group, expression } in meanings {
        let span = group.map_or(phase.span(), |group| nodes[nodes.entry_of(group)].listing.span());
        let route = Hop::route_to(expression.places().map(|place| (place, false)), |_| true);
        let text = &expression.text;
        if route
            .iter()
            .any(|hop| hop.iteration.is_some() || !hop.subject.behaviour().is_repeatable())
        {
            let problem = format!(
                "`{phase}` repeats `{text}` times, but that count exists only inside a block here, and the repeats stand around it"
            );
            return Err(Mistake::new(span, problem, HELP));
        }
        if sources.iter().any(|(_, known)| is_same(known, &expression)) {
            continue;
        }
        if let Some((_, other)) =
            sources.iter().find(|(known, _)| !are_exclusive(known, &route, blocks))
        {
            let problem =
                format!("`{phase}` cannot repeat both `{}` and `{text}` times", other.text);
            return Err(Mistake::new(span, problem, HELP));
        }
        sources.push((route, expression));
    }
    Ok(sources)
}

fn is_same(first: &Expression, second: &Expression) -> bool {
    let mut places = first.places().zip(second.places());
    first == second
        && places.all(|(ours, theirs)| {
            ours == theirs || compare(&ours.location, &theirs.location) == Alias::Same
        })
}

/// Whether the two routes go through different variants of one matched value.
fn are_exclusive(first: &Route, second: &Route, blocks: &Blocks) -> bool {
    let variant = |hop: &Hop| blocks.pattern(hop.arm)?.variant.as_ref();
    first.iter().any(|ours| {
        second.iter().any(|theirs| {
            let variants = variant(ours).zip(variant(theirs));
            ours.arm.block == theirs.arm.block && variants.is_some_and(|(one, other)| one != other)
        })
    })
}
