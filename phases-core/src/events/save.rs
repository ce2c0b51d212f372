//! The stored form of a queue, which both kinds share.
//!
//! The reading schedule's name is left out, so that renaming it does not spoil a save.

use serde::ser::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::cursor::{Cursor, Gap, Slots};
use super::cursors::Cursors;
use super::list::{Blank, List};
use super::{FixedEvents, Queue};
use crate::name::ReaderId;
use crate::save::{
    Form, Sequence, VERSION, each_item, in_field, load, read, read_text, takes_no_bytes,
};

/// Events such as `()` take no bytes in a binary format, so a few damaged bytes could claim any
/// number of them. They may fill this much memory, at no less than a byte each.
const ROOM_FOR_EMPTY_EVENTS: usize = 1 << 20;

#[derive(Serialize)]
#[serde(rename = "Events")]
struct Saved<E, R, G> {
    version: u32,
    events: E,
    readers: R,
    output: bool,
    refused: u32,
    gaps: G,
    before_pause: usize,
    after_step: usize,
}

/// Events that a reader has passed over. `gaps` has a list of these for each reader.
#[derive(Serialize, Deserialize)]
#[serde(rename = "Gap", deny_unknown_fields)]
struct SavedGap {
    start: usize,
    end: usize,
}

impl SavedGap {
    const fn new(&Gap { start, end }: &Gap) -> Self {
        Self { start, end }
    }
}

/// The gaps of one reader.
struct SavedGaps<G>(G);

impl<'de, G: List<Item = Gap>> Deserialize<'de> for SavedGaps<G> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let mut gaps = G::EMPTY;
        each_item(from, |SavedGap { start, end }| gaps.try_push(start..end))?;
        Ok(Self(gaps))
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Reader", deny_unknown_fields)]
struct SavedReader {
    name: SavedName,
    /// How many of the events it has passed.
    position: usize,
}

/// In hexadecimal. It is 0 for a reader from version 1, which is known by its position in the list.
struct SavedName(ReaderId);

impl Serialize for SavedName {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.collect_str(&format_args!("{:x}", self.0.packed()))
    }
}

impl<'de> Deserialize<'de> for SavedName {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        read_text(from, |text| u128::from_str_radix(text, 16).ok().map(ReaderId::new).map(Self))
    }
}

fn save<Q: Queue<Event: Serialize>, S: Serializer>(
    queue: &Q,
    cursors: &Cursors<Q::Slots>,
    refused: u32,
    to: S,
) -> Result<S::Ok, S::Error> {
    if size_of::<Q::Event>() == 0 && queue.held().len() > ROOM_FOR_EMPTY_EVENTS {
        return Err(S::Error::custom(format_args!(
            "a save can hold at most {ROOM_FOR_EMPTY_EVENTS} events of no size"
        )));
    }
    let slots = cursors.slots.iter();
    let readers =
        slots.clone().map(|one| SavedReader { name: SavedName(one.id), position: one.position });
    let gaps = slots.map(|cursor| Sequence(cursor.gaps_ahead().iter().map(SavedGap::new)));
    let saved = Saved {
        version: VERSION,
        events: Sequence(queue.held()),
        readers: Sequence(readers),
        output: cursors.output,
        refused,
        gaps: Sequence(gaps),
        before_pause: cursors.before_pause,
        after_step: cursors.after_step,
    };
    saved.serialize(to)
}

struct Loading<'q, Q: Queue> {
    queue: &'q mut Q,
    refused: u32,
    /// The gaps may come before the readers.
    gaps: Q::Slots,
}

#[rustfmt::skip]
impl<'de, Q: Queue<Event: Deserialize<'de>>> Form<'de> for Loading<'_, Q> {
    const NAME: &'static str = "Events";
    const ALL_FIELDS: &'static [&'static str] = &[
        "version", "events", "cursors", "output", "readers", "refused", "gaps", "before_pause",
        "after_step",
    ];
    const VERSIONS: &'static [(u32, &'static [&'static str])] = &[
        (1, &["events", "cursors", "output"]),
        (2, &["events", "readers", "output", "refused"]),
        (3, &["events", "readers", "output", "refused", "gaps", "before_pause", "after_step"]),
    ];

    fn read<D: Deserializer<'de>>(&mut self, field: &str, from: D) -> Result<(), D::Error> {
        let queue = &mut *self.queue;
        let mut add_reader =
            |id, position| queue.cursors().slots.try_push(Cursor { id, position, ..Cursor::BLANK });
        match field {
            "cursors" => each_item(from, |position| add_reader(ReaderId::UNKNOWN, position)),
            "readers" => each_item(from, |one: SavedReader| add_reader(one.name.0, one.position)),
            "events" => read_events(queue, from),
            "gaps" => each_item(from, |SavedGaps::<<Q::Slots as Slots>::Gaps>(gaps)| {
                self.gaps.try_push(Cursor { gaps, ..Cursor::BLANK })
            }),
            "output" => read(&mut queue.cursors().output, from),
            "before_pause" => read(&mut queue.cursors().before_pause, from),
            "after_step" => read(&mut queue.cursors().after_step, from),
            _ => read(&mut self.refused, from),
        }
    }
}

fn read_events<'de, Q: Queue<Event: Deserialize<'de>>, D: Deserializer<'de>>(
    queue: &mut Q,
    from: D,
) -> Result<(), D::Error> {
    let size = size_of::<Q::Event>();
    let is_limited = size == 0 || !from.is_human_readable() && takes_no_bytes::<Q::Event>();
    let most = if is_limited { ROOM_FOR_EMPTY_EVENTS / size.max(1) } else { usize::MAX };
    each_item(from, |event| queue.held().len() < most && queue.writer().send(event).is_none())
}

/// Fills an empty queue, and returns its count of refused events.
fn fill<'de, Q: Queue<Event: Deserialize<'de>>, D: Deserializer<'de>>(
    queue: &mut Q,
    from: D,
) -> Result<u32, D::Error> {
    let mut form = Loading { gaps: Q::Slots::EMPTY, queue, refused: 0 };
    let version = load(&mut form, from)?;
    let (held, cursors) = form.queue.parts();
    let len = held.len();
    if version < 3 {
        (cursors.before_pause, cursors.after_step) = (len, len);
    }
    let slots = &mut *cursors.slots;
    let named = slots.iter().filter(|slot| slot.id.is_known()).count();
    let readers = if version == 1 { "cursors" } else { "readers" };
    if slots.iter().any(|slot| slot.position > len) {
        return Err(in_field(readers, "a reader of the saved queue is past its last event"));
    } else if named > 0 && named < slots.len() {
        return Err(in_field(readers, "a reader of the saved queue has lost its name"));
    } else if cursors.before_pause.max(cursors.after_step) > len {
        return Err(in_field("before_pause` or `after_step", "the saved queue has fewer events"));
    }
    for (cursor, saved) in slots.iter_mut().zip(form.gaps.iter()) {
        cursor.gaps = saved.gaps.clone();
        cursors.may_have_gaps |= !cursor.gaps.is_empty();
    }
    if version >= 3 && form.gaps.len() != slots.len() || !slots.iter().all(|one| one.fits(len)) {
        return Err(in_field("gaps", "they do not fit the `readers` of the saved queue"));
    }
    Ok(form.refused)
}

#[cfg(feature = "alloc")]
impl<T: Serialize> Serialize for super::Events<T> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        save(self, &self.cursors, 0, to)
    }
}

#[cfg(feature = "alloc")]
impl<'de, T: Deserialize<'de>> Deserialize<'de> for super::Events<T> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let mut queue = Self::new();
        fill(&mut queue, from)?;
        Ok(queue)
    }
}

impl<T: Serialize, const N: usize, const READERS: usize> Serialize for FixedEvents<T, N, READERS> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        save(self, &self.cursors, self.refused, to)
    }
}

impl<'de, T: Deserialize<'de>, const N: usize, const READERS: usize> Deserialize<'de>
    for FixedEvents<T, N, READERS>
{
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let mut queue = Self::new();
        queue.refused = fill(&mut queue, from)?;
        Ok(queue)
    }
}
