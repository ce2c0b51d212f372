//! The names of the constants and locals that stand for numbers in the generated code. They are only
//! for whoever reads the expansion, so any word will do, as long as no two are the same.

use std::collections::BTreeMap;

use proc_macro2::{Ident, Literal, Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};

use super::{Generator, hidden, number};
use crate::ids::{BlockId, FlagId, Id, IdVec, QueueId, SequenceId, TimerId};
use crate::ir::{Arm, Local, Reader, Repetition};
use crate::model::Name;
use crate::report::{FlagName, SavedNames};

/// The most words that a name takes from a condition.
const MOST_WORDS: usize = 4;

/// An associated constant. It prints as a path.
#[derive(Clone)]
pub(super) struct Constant(Ident);

impl Constant {
    /// For an error that is to point at `span`.
    pub fn at(&self, span: Span) -> TokenStream {
        let name = Ident::new(&self.0.to_string(), span);
        quote_spanned!(span=> Self::#name)
    }
}

impl ToTokens for Constant {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        tokens.extend(self.at(Span::call_site()));
    }
}

pub(super) struct Names {
    pub flags: IdVec<FlagId, Constant>,
    pub sequences: BTreeMap<SequenceId, Constant>,
    pub timers: IdVec<TimerId, Constant>,
    pub queues: IdVec<QueueId, Constant>,
    /// The path of the schedule's module, by which a queue knows its schedule.
    module: Constant,
    /// Each arm goes by its first system.
    arms: BTreeMap<Arm, String>,
}

/// Hands out names, with a number after any that it has given before.
#[derive(Default)]
struct Namer(BTreeMap<String, usize>);

impl Namer {
    fn unique(&mut self, text: &str) -> String {
        let name = Vec::from_iter(words(text)).join("_");
        let count = self.0.entry(name.clone()).and_modify(|count| *count += 1).or_insert(1);
        if *count == 1 && !name.is_empty() {
            return name;
        }
        let numbered = format!("{name} {count}");
        self.unique(&numbered)
    }

    fn constant(&mut self, text: &str) -> Constant {
        Constant(Ident::new(&format!("__{}", self.unique(text).to_uppercase()), Span::call_site()))
    }
}

/// In lower case, and without `state`.
fn words(text: &str) -> impl Iterator<Item = String> {
    let parts = text.split(|letter: char| !letter.is_ascii_alphanumeric());
    let parts = parts.filter(|part| !part.is_empty() && *part != "state");
    parts.map(|part| Name::of(&format!("_{part}"), Span::call_site()).snake_case()[1..].to_owned())
}

fn last_word(text: &str) -> &str {
    let mut words = text.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
    words.rfind(|word| word.starts_with(char::is_alphabetic)).unwrap_or_default()
}

impl Names {
    pub fn new(generator: &Generator<'_>) -> Self {
        let Generator { program, report, calls, phase_loops, .. } = generator;
        let mut namer = Namer::default();
        let mut sequences = BTreeMap::new();
        let mut flags = IdVec::default();
        for flag in report.saved_names.flags.iter() {
            let (text, sequence) = match flag {
                FlagName::Startup(routine) => {
                    ("has started".into(), Some((routine.sequence, "startup".into())))
                }
                FlagName::Shutdown => {
                    let last = SequenceId::from_index(program.sequence_count - 1);
                    ("has shut down".into(), Some((last, "shutdown".into())))
                }
                FlagName::Running => ("is running".into(), None),
                FlagName::Edge { edge, .. } => {
                    (Vec::from_iter(words(&edge.block).take(MOST_WORDS)).join(" "), None)
                }
                FlagName::Scene(scene) => {
                    let variant = scene.pattern.split(['(', '{']).next().unwrap_or_default();
                    let change = format!("change of {}", last_word(&scene.place));
                    (format!("in {}", last_word(variant)), Some((scene.enter.sequence, change)))
                }
            };
            flags.push(namer.constant(&text));
            if let Some((id, text)) = sequence {
                sequences.entry(id).or_insert_with(|| namer.constant(&text));
            }
        }
        let timers =
            program.timers.map(|&id| namer.constant(&format!("timer {}", phase_loops[id].name)));
        let queues = program.readers.map(|readers| {
            let place = readers.first().map(|reader| reader.place.to_string()).unwrap_or_default();
            namer.constant(last_word(&place))
        });
        let module = namer.constant("module");
        let mut arms = BTreeMap::new();
        for call in calls.iter() {
            for &arm in &call.arms {
                arms.entry(arm).or_insert_with(|| call.system.name.text.clone());
            }
        }
        let mut namer = Namer::default();
        arms.values_mut().for_each(|system| *system = namer.unique(system));
        Self { flags, sequences, timers, queues, module, arms }
    }

    /// The associated constants.
    pub fn definitions(&self, generator: &Generator<'_>) -> TokenStream {
        let flags = self.flags.with_ids().map(|(id, name)| (id.index(), name));
        let sequences = self.sequences.iter().map(|(id, name)| (id.index(), name));
        let timers = self.timers.with_ids().map(|(id, name)| (id.index(), name));
        let numbers = flags.chain(sequences).chain(timers).map(|(index, Constant(name))| {
            let index = number(index);
            quote!(const #name: ::core::primitive::usize = #index;)
        });
        let SavedNames { readers, build, .. } = &generator.report.saved_names;
        let Constant(module) = &self.module;
        let module_definition = self.queues.iter().next().map(|_| {
            quote! {
                const #module: &'static &'static ::core::primitive::str = {
                    static PATH: &::core::primitive::str = ::core::module_path!();
                    &PATH
                };
            }
        });
        let queues = self.queues.with_ids().map(|(queue, Constant(name))| {
            let count = number(readers[queue].len());
            let names = readers[queue].iter().copied().map(Literal::u128_unsuffixed);
            let is_output = generator.program.readers[queue].iter().any(|reader| reader.is_output);
            quote! {
                const #name: __phases::ReadersOf<Self, #count> =
                    __phases::ReadersOf::new(&__phases::Readers::new(Self::#module, #build, #queue, #is_output, &[#(#names),*]));
            }
        });
        numbers.chain(module_definition).chain(queues).collect()
    }

    pub fn local(&self, local: &Local) -> Ident {
        let of = |arm: Arm| {
            let number = || format!("block_{}_arm_{}", arm.block.index(), arm.position);
            self.arms.get(&arm).cloned().unwrap_or_else(number)
        };
        let of_block = |block: BlockId| of(Arm::first(block));
        hidden(&match local {
            Local::Chosen(arm) => format!("runs_{}", of(*arm)),
            Local::StillMatches => "still_matches".into(),
            Local::Scale(block) => format!("scale_of_{}", of_block(*block)),
            Local::Names(arm, _) => format!("names_for_{}", of(*arm)),
            Local::Turn(first) => format!("turn_{first}"),
            Local::Turns(Repetition::Steps) => "steps".into(),
            Local::Turns(Repetition::Repeat(id)) => format!("count_{}", id.index()),
        })
    }

    /// The events that a reader offers to each element of a loop.
    pub fn window(&self, reader: &Reader) -> Ident {
        let queue = self.queues[reader.queue].0.to_string().to_lowercase();
        hidden(&format!("window_on{}_{}", &queue[1..], reader.slot.index()))
    }
}
