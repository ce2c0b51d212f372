//! Reads the body of a file piece by piece, so that it never holds more than its limit.
//!
//! Version 1 is version 2 without the last fields of each record.

use std::io::{self, BufRead, Read};

use serde::de::DeserializeOwned;

use super::{Author, Content, Entry, FileError, FrameRecord, Member, Plays};

/// More than postcard needs for any of the groups of numbers below.
const LONGEST_NUMBERS: usize = 64;

pub(super) struct Decoder<R> {
    input: R,
    /// Read from `input`, and not yet decoded.
    ahead: Vec<u8>,
    /// The bytes that the body should still have.
    left: u64,
    has_later_fields: bool,
    /// The bytes that the decoded parts take.
    pub memory: u64,
    limit: u64,
}

type Decoded<T> = Result<T, FileError>;

impl<R: BufRead> Decoder<R> {
    pub fn new(input: R, version: u32, size: u64, limit: u64) -> Self {
        Self {
            input,
            ahead: Vec::new(),
            left: size,
            has_later_fields: version > 1,
            memory: 0,
            limit,
        }
    }

    pub fn content(&mut self) -> Decoded<Content> {
        let mut content = Content {
            authors: self.list(Self::author)?,
            ignored: self.list(Self::text)?,
            error: self.optional_text()?,
            first_state: self.bytes()?,
            frames: self.list(Self::frame)?,
            entries: self.list(Self::entry)?,
            unordered: self.later(|this| this.list(Self::text))?,
            until: self.later(Self::numbers)?,
        };
        // The checksum is checked when there is no byte more.
        if self.left > 0 || !self.ahead.is_empty() || !self.input.fill_buf()?.is_empty() {
            return Err(FileError::Damaged);
        }
        if !self.has_later_fields {
            let mut plays = Plays::default();
            for frame in &mut content.frames {
                frame.play = plays.begin_update(frame.first_step, || 0);
                plays.end_update(frame.next_step, false);
            }
        }
        Ok(content)
    }

    fn author(&mut self) -> Decoded<Author> {
        Ok(Author {
            system: self.text()?,
            phase: self.text()?,
            members: self.later(|this| this.list(Self::member))?,
            collection: self.later(Self::optional_text)?,
        })
    }

    fn member(&mut self) -> Decoded<Member> {
        Ok(Member {
            name: self.text()?,
            reads: self.list(Self::text)?,
            writes: self.list(Self::text)?,
        })
    }

    fn frame(&mut self) -> Decoded<FrameRecord> {
        let (number, has_update, first_step, next_step, elapsed, entries) = self.numbers()?;
        let (after_update, play, real_start, is_partial) = self.later(Self::numbers)?;
        // For the position of its first entry.
        self.take_memory(size_of::<usize>())?;
        Ok(FrameRecord {
            number,
            has_update,
            first_step,
            next_step,
            elapsed,
            entries,
            after_update,
            play,
            real_start,
            is_partial,
        })
    }

    fn entry(&mut self) -> Decoded<Entry> {
        let (author, steps, is_in_step, is_rendering, has_failed, start, duration) =
            self.numbers()?;
        let (delta, calls) = (self.bytes()?.into(), self.later(Self::bytes)?.into());
        Ok(Entry {
            author,
            steps,
            is_in_step,
            is_rendering,
            has_failed,
            start,
            duration,
            delta,
            calls,
        })
    }

    /// A field that version 1 does not have.
    fn later<T: Default>(&mut self, read: impl FnOnce(&mut Self) -> Decoded<T>) -> Decoded<T> {
        if self.has_later_fields { read(self) } else { Ok(T::default()) }
    }

    fn list<T>(&mut self, mut read: impl FnMut(&mut Self) -> Decoded<T>) -> Decoded<Vec<T>> {
        let count = self.count(size_of::<T>())?;
        let mut items = Vec::with_capacity(count);
        for _ in 0..count {
            items.push(read(self)?);
        }
        Ok(items)
    }

    fn optional_text(&mut self) -> Decoded<Option<String>> {
        self.numbers::<bool>()?.then(|| self.text()).transpose()
    }

    fn text(&mut self) -> Decoded<String> {
        String::from_utf8(self.bytes()?).map_err(|_| FileError::Damaged)
    }

    fn bytes(&mut self) -> Decoded<Vec<u8>> {
        let len = self.count(1)?;
        let mut bytes = Vec::with_capacity(len);
        bytes.extend(self.ahead.drain(..len.min(self.ahead.len())));
        fill(&mut bytes, len, &mut self.input)?;
        self.left -= len as u64;
        if bytes.len() == len { Ok(bytes) } else { Err(FileError::Damaged) }
    }

    /// The length of a list, whose items take `item_size` bytes each in memory.
    fn count(&mut self, item_size: usize) -> Decoded<usize> {
        let count: usize = self.numbers()?;
        if count as u64 > self.left {
            return Err(FileError::Damaged);
        }
        self.take_memory(count.saturating_mul(item_size))?;
        Ok(count)
    }

    fn take_memory(&mut self, bytes: usize) -> Decoded<()> {
        self.memory = self.memory.saturating_add(bytes as u64);
        if self.memory > self.limit {
            return Err(FileError::TooLarge { size: self.memory, limit: self.limit });
        }
        Ok(())
    }

    fn numbers<T: DeserializeOwned>(&mut self) -> Decoded<T> {
        fill(&mut self.ahead, LONGEST_NUMBERS, &mut self.input)?;
        let (numbers, rest) =
            postcard::take_from_bytes(&self.ahead).map_err(|_| FileError::Damaged)?;
        let len = self.ahead.len() - rest.len();
        self.ahead.drain(..len);
        self.left = self.left.checked_sub(len as u64).ok_or(FileError::Damaged)?;
        Ok(numbers)
    }
}

/// Reads until `bytes` has that length, or the input ends.
fn fill(bytes: &mut Vec<u8>, len: usize, input: impl Read) -> io::Result<usize> {
    input.take((len - bytes.len()) as u64).read_to_end(bytes)
}
