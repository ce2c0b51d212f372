//! Which items of two lists belong together.

use std::collections::{HashMap, VecDeque};
use std::ops::Range;

use similar::{Algorithm, DiffTag};

use super::Node;

/// The old and the new index of an item that is not the same in both lists. `None` if it is not in one.
pub(super) type Pair = [Option<usize>; 2];

/// Items that have only moved, because others were inserted or removed, do not count.
pub(super) fn in_order(olds: &[Node<'_>], news: &[Node<'_>]) -> Vec<Pair> {
    let by_content = || {
        let edits = similar::capture_diff_slices(Algorithm::Myers, olds, news).into_iter();
        let edits = edits.filter(|edit| edit.tag() != DiffTag::Equal);
        edits.flat_map(|edit| replaced(olds, edit.old_range(), news, edit.new_range())).collect()
    };
    if olds.len() != news.len() {
        return by_content();
    }
    // Mostly the items have changed where they stand. It takes a much shorter account to say otherwise.
    let changed = (0..olds.len()).filter(|&index| olds[index] != news[index]);
    let by_position: Vec<Pair> = changed.map(|index| [Some(index); 2]).collect();
    let by_content: Option<Vec<Pair>> = (by_position.len() > 2).then(by_content);
    by_content.filter(|pairs| 2 * pairs.len() < by_position.len()).unwrap_or(by_position)
}

/// Pairs two stretches that have no item in common. If one is longer, the items' first parts say which
/// are gone or new.
fn replaced(
    olds: &[Node<'_>],
    old: Range<usize>,
    news: &[Node<'_>],
    new: Range<usize>,
) -> Vec<Pair> {
    if old.len() == new.len() {
        return side_by_side(old, new).collect();
    }
    let old_keys = Vec::from_iter(olds[old.clone()].iter().map(first_part));
    let new_keys = Vec::from_iter(news[new.clone()].iter().map(first_part));
    let within =
        |part: Range<usize>, all: &Range<usize>| all.start + part.start..all.start + part.end;
    similar::capture_diff_slices(Algorithm::Myers, &old_keys, &new_keys)
        .into_iter()
        .flat_map(|edit| {
            side_by_side(within(edit.old_range(), &old), within(edit.new_range(), &new))
        })
        .collect()
}

fn side_by_side(mut old: Range<usize>, mut new: Range<usize>) -> impl Iterator<Item = Pair> {
    std::iter::from_fn(move || Some([old.next(), new.next()]).filter(|&pair| pair != [None; 2]))
}

/// The key of a pair, or the first field of a struct, which is often an id.
fn first_part<'a>(item: &Node<'a>) -> Node<'a> {
    item.children().next().map_or(*item, |(_, part)| part)
}

/// Equal items do not count, wherever they stand. The others belong together if their first parts are equal.
pub(super) fn in_any_order<'a>(olds: &[Node<'a>], news: &[Node<'a>]) -> Vec<Pair> {
    let all = |items: &[Node<'_>]| Vec::from_iter(0..items.len());
    let (_, left) = matched([olds, news], [all(olds), all(news)], |item| *item);
    let (mut pairs, [removed, added]) = matched([olds, news], left, first_part);
    pairs.extend(removed.into_iter().map(|index| [Some(index), None]));
    pairs.extend(added.into_iter().map(|index| [None, Some(index)]));
    pairs
}

/// Pairs the indices whose items have equal keys, and returns the rest too.
fn matched<'a>(
    [olds, news]: [&[Node<'a>]; 2],
    [old_indices, new_indices]: [Vec<usize>; 2],
    key: impl Fn(&Node<'a>) -> Node<'a>,
) -> (Vec<Pair>, [Vec<usize>; 2]) {
    let mut waiting: HashMap<Node<'a>, VecDeque<usize>> = HashMap::new();
    for index in new_indices {
        waiting.entry(key(&news[index])).or_default().push_back(index);
    }
    let (mut pairs, mut removed) = (Vec::new(), Vec::new());
    for index in old_indices {
        match waiting.get_mut(&key(&olds[index])).and_then(VecDeque::pop_front) {
            Some(partner) => pairs.push([Some(index), Some(partner)]),
            None => removed.push(index),
        }
    }
    let mut added: Vec<usize> = waiting.into_values().flatten().collect();
    added.sort_unstable();
    (pairs, [removed, added])
}

pub(super) fn is_permutation(olds: &[Node<'_>], news: &[Node<'_>]) -> bool {
    let [mut olds, mut news] = [olds.to_vec(), news.to_vec()];
    olds.sort_unstable();
    news.sort_unstable();
    olds == news
}
