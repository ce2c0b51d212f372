//! How one snapshot's bytes become the next one's.
//!
//! A delta is a series of edits. Each has three numbers and then some bytes: how many old bytes to drop,
//! how many to keep, and how many new ones follow. An empty delta changes nothing. Edits only move
//! forward, so no file can describe a state that is larger than the file.

use std::iter::successors;
use std::ops::Range;

use super::encode::Snapshot;

/// Bytes are compared this many at a time.
const WORD: usize = 8;

pub(crate) fn between(old: &Snapshot, new: &Snapshot, delta: &mut Vec<u8>) {
    delta.clear();
    if old.bytes == new.bytes {
        return;
    }
    let mut writer = Writer { delta, to_drop: 0, to_keep: 0 };
    let mut old_sections = sections(old);
    for section in sections(new) {
        writer.section(old_sections.next().unwrap_or_default(), section);
    }
    writer.edit(&[]);
}

fn sections(snapshot: &Snapshot) -> impl Iterator<Item = &[u8]> {
    let starts = [0].into_iter().chain(snapshot.sections.iter().copied());
    let ends = snapshot.sections.iter().copied().chain([snapshot.bytes.len()]);
    starts.zip(ends).map(|(start, end)| &snapshot.bytes[start..end])
}

struct Writer<'a> {
    delta: &'a mut Vec<u8>,
    /// The first two numbers of the next edit.
    to_drop: usize,
    to_keep: usize,
}

impl Writer<'_> {
    fn section(&mut self, old: &[u8], new: &[u8]) {
        let (old_words, _) = old.as_chunks::<WORD>();
        let (new_words, _) = new.as_chunks::<WORD>();
        let shared = old_words.len().min(new_words.len());
        let mut at = 0;
        while at < shared {
            let pairs = old_words[at..].iter().zip(&new_words[at..]);
            let equal = pairs.clone().take_while(|(old, new)| old == new).count();
            let changed = pairs.skip(equal).take_while(|(old, new)| old != new).count();
            self.to_keep += equal * WORD;
            at += equal;
            self.replace(changed * WORD, new_words[at..at + changed].as_flattened());
            at += changed;
        }
        let old_rest = &old[at * WORD..];
        let new_rest = &new[at * WORD..];
        if old_rest == new_rest {
            self.to_keep += old_rest.len();
        } else {
            self.replace(old_rest.len(), new_rest);
        }
    }

    #[inline]
    fn replace(&mut self, old_len: usize, new: &[u8]) {
        if old_len > 0 || !new.is_empty() {
            self.edit(new);
            self.to_drop = old_len;
        }
    }

    #[inline]
    fn edit(&mut self, new: &[u8]) {
        let numbers = [self.to_drop, std::mem::take(&mut self.to_keep), new.len()];
        postcard::to_io(&numbers, &mut *self.delta).expect("a `Vec` takes any bytes");
        self.delta.extend_from_slice(new);
    }
}

struct Edit<'a> {
    kept: Range<usize>,
    new: &'a [u8],
}

/// Takes the first edit off `delta`. The edit before it has kept the old bytes up to `end`.
#[inline]
fn take_edit<'a>(delta: &mut &'a [u8], end: usize) -> Option<Edit<'a>> {
    let ([to_drop, to_keep, new_len], rest) =
        postcard::take_from_bytes::<[usize; 3]>(delta).ok()?;
    let (new, rest) = rest.split_at_checked(new_len)?;
    *delta = rest;
    let start = end.checked_add(to_drop)?;
    Some(Edit { kept: start..start.checked_add(to_keep)?, new })
}

/// The length of the result. `None` if the delta does not fit.
pub(crate) fn new_len(mut delta: &[u8], old_len: usize) -> Option<usize> {
    let mut len = if delta.is_empty() { old_len } else { 0 };
    let mut end = 0;
    while !delta.is_empty() {
        let Edit { kept, new } =
            take_edit(&mut delta, end).filter(|edit| edit.kept.end <= old_len)?;
        len += kept.len() + new.len();
        end = kept.end;
    }
    Some(len)
}

/// The delta must fit. If it moves no bytes, as most do, the time does not depend on the state's size.
pub(crate) fn apply(state: &mut Vec<u8>, mut delta: &[u8]) {
    let mut edits =
        successors(take_edit(&mut delta, 0), |last| take_edit(&mut delta, last.kept.end))
            .peekable();
    // The bytes before this are in their place.
    let mut done = 0;
    while let Some(edit) = edits.next() {
        let end = edit.kept.end + edit.new.len();
        let is_in_place =
            edit.kept.start == done && edits.peek().is_none_or(|next| next.kept.start == end);
        if !is_in_place {
            let old = state.split_off(done);
            for Edit { kept, new } in [edit].into_iter().chain(edits) {
                state.extend_from_slice(&old[kept.start - done..kept.end - done]);
                state.extend_from_slice(new);
            }
            return;
        }
        if edits.peek().is_none() {
            state.resize(end, 0);
        }
        state[edit.kept.end..end].copy_from_slice(edit.new);
        done = end;
    }
}
