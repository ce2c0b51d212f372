//! The manual's rule for the order within a phase.

use crate::interpreter::WrongRule;
use crate::layout::Call;

/// `precedes[a][b]` says that `a` must run before `b`.
type Precedence = Vec<Vec<bool>>;
/// Calls that are placed as one, in their running order.
type Unit = Vec<usize>;

pub fn add_indirect(precedes: &mut Precedence) {
    for between in 0..precedes.len() {
        let later = precedes[between].clone();
        for row in precedes.iter_mut().filter(|row| row[between]) {
            row.iter_mut().zip(&later).for_each(|(known, &more)| *known |= more);
        }
    }
}

/// `None` if it would have to choose which of two loops to split.
pub fn running_order(
    calls: &[Call],
    precedes: &Precedence,
    wrong_rule: Option<WrongRule>,
) -> Option<Vec<usize>> {
    let mut units: Vec<Unit> = (0..calls.len()).map(|call| vec![call]).collect();
    if wrong_rule == Some(WrongRule::ConstrainedSystemsMoveDown) {
        return Some(move_down(precedes));
    }
    if wrong_rule != Some(WrongRule::LoopsAreSplitNeedlessly) {
        for depth in (0..calls.iter().map(|call| call.arms.len()).max().unwrap_or(0)).rev() {
            let loop_of = |unit: &Unit| {
                let call = &calls[unit[0]];
                call.arms
                    .get(depth)
                    .filter(|arm| arm.as_loop().is_some())
                    .map(|arm| (arm.number, call.phase))
            };
            units = join_loops(&units, precedes, loop_of)?;
        }
    }
    let all: Vec<usize> = (0..units.len()).collect();
    let sorted = sort(&all, &of_units(&units, precedes)?);
    Some(sorted.into_iter().flat_map(|unit| units[unit].clone()).collect())
}

/// "A loop counts as one system", as far as no other system has to run inside it.
fn join_loops(
    units: &[Unit],
    of_calls: &Precedence,
    loop_of: impl Fn(&Unit) -> Option<(usize, usize)>,
) -> Option<Vec<Unit>> {
    if units.iter().all(|unit| loop_of(unit).is_none()) {
        return Some(units.to_vec());
    }
    let precedes = of_units(units, of_calls)?;
    let all = 0..units.len();
    let mut joined = Vec::new();
    for first in all.clone() {
        let Some(own_loop) = loop_of(&units[first]) else {
            joined.push(units[first].clone());
            continue;
        };
        let members: Vec<usize> =
            all.clone().filter(|&unit| loop_of(&units[unit]) == Some(own_loop)).collect();
        if members[0] != first {
            continue;
        }
        let mut pieces: Vec<Vec<usize>> = vec![Vec::new()];
        for member in sort(&members, &precedes) {
            let piece = pieces.last().unwrap();
            let is_between = |other: usize| {
                !members.contains(&other)
                    && precedes[other][member]
                    && piece.iter().any(|&earlier| precedes[earlier][other])
            };
            if all.clone().any(is_between) {
                pieces.push(Vec::new());
            }
            pieces.last_mut().unwrap().push(member);
        }
        for piece in pieces {
            joined.push(piece.into_iter().flat_map(|unit| units[unit].clone()).collect());
        }
    }
    Some(joined)
}

/// `None` if the units wait for each other.
fn of_units(units: &[Unit], of_calls: &Precedence) -> Option<Precedence> {
    let is_before = |first: &Unit, second: &Unit| {
        first != second && first.iter().any(|&one| second.iter().any(|&other| of_calls[one][other]))
    };
    let row = |first: &Unit| units.iter().map(|second| is_before(first, second)).collect();
    let mut precedes: Precedence = units.iter().map(row).collect();
    add_indirect(&mut precedes);
    (0..units.len()).all(|unit| !precedes[unit][unit]).then_some(precedes)
}

/// "Go down the list, and before each system, place all that must run before it, in list order."
fn sort(list: &[usize], precedes: &Precedence) -> Vec<usize> {
    fn place(unit: usize, list: &[usize], precedes: &Precedence, order: &mut Vec<usize>) {
        if !order.contains(&unit) {
            for &earlier in list.iter().filter(|&&earlier| precedes[earlier][unit]) {
                place(earlier, list, precedes, order);
            }
            order.push(unit);
        }
    }
    let mut order = Vec::new();
    list.iter().for_each(|&unit| place(unit, list, precedes, &mut order));
    order
}

fn move_down(precedes: &Precedence) -> Vec<usize> {
    let all = 0..precedes.len();
    let mut order = Vec::new();
    while let Some(next) = all.clone().find(|call| {
        let is_met = |other: usize| !precedes[other][*call] || order.contains(&other);
        !order.contains(call) && all.clone().all(is_met)
    }) {
        order.push(next);
    }
    order
}
