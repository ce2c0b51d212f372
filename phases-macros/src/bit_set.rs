//! A set of small numbers.

const WORD_BITS: usize = u128::BITS as usize;

#[derive(Clone, Debug, Default)]
pub struct BitSet {
    words: Vec<u128>,
}

impl BitSet {
    fn word(&self, position: usize) -> u128 {
        self.words.get(position).copied().unwrap_or(0)
    }

    fn grow_to(&mut self, words: usize) {
        if self.words.len() < words {
            self.words.resize(words, 0);
        }
    }

    pub fn is_empty(&self) -> bool {
        self.words.iter().all(|&word| word == 0)
    }

    pub fn contains(&self, item: usize) -> bool {
        (self.word(item / WORD_BITS) >> (item % WORD_BITS)) & 1 == 1
    }

    pub fn insert(&mut self, item: usize) {
        self.grow_to(item / WORD_BITS + 1);
        self.words[item / WORD_BITS] |= 1 << (item % WORD_BITS);
    }

    pub fn insert_all(&mut self, other: &Self) {
        self.grow_to(other.words.len());
        for (word, more) in self.words.iter_mut().zip(&other.words) {
            *word |= more;
        }
    }

    pub fn keep_only(&mut self, other: &Self) {
        for (position, word) in self.words.iter_mut().enumerate() {
            *word &= other.word(position);
        }
    }

    pub fn intersects(&self, other: &Self) -> bool {
        self.words.iter().zip(&other.words).any(|(ours, theirs)| ours & theirs != 0)
    }

    /// The lowest item from `start` on that `other` lacks.
    pub fn first_outside(&self, other: &Self, start: usize) -> Option<usize> {
        let first_word = start / WORD_BITS;
        (first_word..self.words.len()).find_map(|position| {
            let skipped = if position == first_word { start % WORD_BITS } else { 0 };
            let rest = self.words[position] & !other.word(position) & (u128::MAX << skipped);
            (rest != 0).then(|| position * WORD_BITS + rest.trailing_zeros() as usize)
        })
    }

    /// The highest item that `other` lacks.
    pub fn last_outside(&self, other: &Self) -> Option<usize> {
        (0..self.words.len()).rev().find_map(|position| {
            let rest = self.words[position] & !other.word(position);
            rest.checked_ilog2().map(|bit| position * WORD_BITS + bit as usize)
        })
    }
}

impl FromIterator<usize> for BitSet {
    fn from_iter<Items: IntoIterator<Item = usize>>(items: Items) -> Self {
        let mut set = Self::default();
        items.into_iter().for_each(|item| set.insert(item));
        set
    }
}
