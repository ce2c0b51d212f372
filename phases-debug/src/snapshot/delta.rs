//! How one snapshot's bytes become the next one's.
//!
//! A delta is a series of edits. Each has three numbers and then some bytes: how many old bytes to drop,
//! how many to keep, and how many new ones follow. An empty delta changes nothing. Edits only move
//! forward, so no file can describe a state that is larger than the file.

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

/// Gives `visit` the old bytes to keep and the new ones of each edit. `None` if the delta is not one
/// for `old_len` bytes.
fn each_edit(
    mut delta: &[u8],
    old_len: usize,
    mut visit: impl FnMut(std::ops::Range<usize>, &[u8]),
) -> Option<()> {
    let mut end = 0_usize;
    while !delta.is_empty() {
        let ([to_drop, to_keep, new_len], rest) =
            postcard::take_from_bytes::<[usize; 3]>(delta).ok()?;
        let (new, rest) = rest.split_at_checked(new_len)?;
        let start = end.checked_add(to_drop)?;
        end = start.checked_add(to_keep).filter(|&end| end <= old_len)?;
        visit(start..end, new);
        delta = rest;
    }
    Some(())
}

/// The length of the result. `None` if the delta does not fit.
pub(crate) fn new_len(delta: &[u8], old_len: usize) -> Option<usize> {
    let mut len = if delta.is_empty() { old_len } else { 0 };
    each_edit(delta, old_len, |kept, new| len += kept.len() + new.len())?;
    Some(len)
}

/// Bytes that deltas are applied to, one after another.
#[derive(Clone, Default)]
pub(crate) struct Patched {
    pub bytes: Vec<u8>,
    /// As they were before the last delta that was not empty.
    pub earlier: Vec<u8>,
}

impl Patched {
    /// The delta must fit.
    pub fn apply(&mut self, delta: &[u8]) {
        if delta.is_empty() {
            return;
        }
        std::mem::swap(&mut self.bytes, &mut self.earlier);
        self.bytes.clear();
        each_edit(delta, self.earlier.len(), |kept, new| {
            self.bytes.extend_from_slice(&self.earlier[kept]);
            self.bytes.extend_from_slice(new);
        });
    }
}
