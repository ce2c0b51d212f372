//! The attributes of an entry.

use proc_macro2::{Span, TokenStream};
use quote::ToTokens;
use syn::spanned::Spanned;
use syn::{Attribute, Meta, MetaList};

use super::lints::{self, Level};
use super::{constraint, list, name_path, phase_name};
use crate::errors::{Errors, Part, refuse};
use crate::model::{Constraint, Fusion, Lints, Listing, Name, NamePath, Side};
use crate::words::words;
use crate::{suggest, text};

words! {
    pub(super) enum Word {
        Order = "order",
        Before = "before",
        After = "after",
        Except = "except",
        Cfg = "cfg",
        Trusted = "trusted",
        Again = "again",
        Next = "next",
        Fused = "fused",
        Scale = "scale",
    }
}

/// The attributes that a block hands down to the entries in it.
#[derive(Clone, Default)]
pub(super) struct Inherited {
    pub cfgs: Vec<TokenStream>,
    pub lints: Lints,
    pub order: Option<Name>,
    pub constraints: Vec<Constraint>,
    pub again: Option<Span>,
}

#[derive(Clone, Default)]
pub(super) struct Attributes {
    /// The attributes of the blocks around the entry, and its own.
    pub inherited: Inherited,
    /// The argument of `#[next]`.
    pub next: Option<TokenStream>,
    /// The argument of `#[scale]`.
    pub scale: Option<TokenStream>,
    /// What `#[fused]` says, if it is given.
    pub fusion: Fusion,
    except: Vec<NamePath>,
    /// The attributes that stand on the entry itself.
    given: Vec<(Word, Span)>,
}

impl Attributes {
    pub fn inside(outer: &Inherited) -> Self {
        Self { inherited: outer.clone(), ..Self::default() }
    }

    /// An `else if` is as trusted as its `if`.
    pub fn for_else_if(&self) -> Self {
        let mut given = self.given.clone();
        given.retain(|&(word, _)| word == Word::Trusted);
        Self { given, ..Self::inside(&self.inherited) }
    }

    pub fn span_of(&self, word: Word) -> Option<Span> {
        self.given.iter().find(|(given, _)| *given == word).map(|&(_, span)| span)
    }

    pub fn has(&self, word: Word) -> bool {
        self.span_of(word).is_some()
    }

    /// Reports the attributes that are for some kinds of entry only, other than `allowed`. Every
    /// entry takes its `scale` out first, but an arm does not.
    pub fn allow_only(&self, allowed: &[Word], errors: &mut Errors) {
        for &(word, span) in self.given.iter().filter(|(word, _)| !allowed.contains(word)) {
            let help = match word {
                Word::Except => "put it on a group",
                // `#[trusted]` then applies to the factor.
                Word::Trusted if self.has(Word::Scale) => continue,
                Word::Trusted => "put it on the system's parameter, or on an `if`",
                Word::Next => "put it on a `match`",
                Word::Fused => "put it on a `for`",
                Word::Scale if self.scale.is_none() => continue,
                Word::Scale => "put it on the entries in the arm",
                Word::Order | Word::Before | Word::After | Word::Cfg | Word::Again => continue,
            };
            errors.at(span, format!("`#[{word}]` means nothing on this entry"), help);
        }
    }

    pub fn apply_to(self, listing: Listing) -> Listing {
        let Inherited { cfgs, lints, order, constraints, again } = self.inherited;
        Listing { cfgs, lints, order, constraints, again, except: self.except, ..listing }
    }

    pub fn read_all(&mut self, attrs: &[Attribute], errors: &mut Errors) {
        self.inherited.lints = self.inherited.lints.and(&lints::unconditional(attrs));
        let is_for_rustc = |attr: &Attribute| {
            attr.path().is_ident("doc")
                || Level::of(&attr.meta).is_some() && attr.meta.require_list().is_ok()
        };
        for attr in attrs.iter().filter(|attr| !is_for_rustc(attr)) {
            let result = self.read(attr, errors);
            errors.check(result);
        }
    }

    fn read(&mut self, attr: &Attribute, errors: &mut Errors) -> syn::Result<()> {
        let written = text::of(&attr.path().to_token_stream());
        let span = attr.path().span();
        let Some(word) = Word::from_word(&written) else {
            let help = suggest::choose(&written, "attributes of an entry", Word::WORDS);
            return refuse(span, format!("unknown attribute `{written}`"), help);
        };
        match word {
            Word::Order => {
                let arguments = arguments(attr, word)?;
                if self.has(word) {
                    let help = "to run a system in two phases, list it twice";
                    return refuse(span, "`#[order]` is given twice", help);
                }
                self.inherited.order = Some(arguments.parse_args_with(phase_name)?);
            }
            Word::Before | Word::After => {
                let side = if word == Word::Before { Side::Before } else { Side::After };
                let names = arguments(attr, word)?.tokens.clone();
                let found =
                    list::items(names, Part::Constraint, errors, |input| constraint(side, input));
                self.inherited.constraints.extend(found);
            }
            Word::Except => {
                let names = arguments(attr, word)?.tokens.clone();
                self.except.extend(list::items(names, Part::Call, errors, name_path));
            }
            Word::Cfg => self.inherited.cfgs.push(arguments(attr, word)?.tokens.clone()),
            Word::Trusted => no_arguments(attr, word)?,
            Word::Fused => self.fusion = fusion(attr)?,
            Word::Again => {
                no_arguments(attr, word)?;
                self.inherited.again = Some(span);
            }
            Word::Scale => {
                if self.scale.replace(arguments(attr, word)?.tokens.clone()).is_some() {
                    return refuse(span, "`#[scale]` is given twice", "multiply the two factors");
                }
            }
            Word::Next => {
                if self.next.replace(arguments(attr, word)?.tokens.clone()).is_some() {
                    return refuse(span, "`#[next]` is given twice", "remove one");
                }
            }
        }
        self.given.push((word, span));
        Ok(())
    }
}

fn fusion(attr: &Attribute) -> syn::Result<Fusion> {
    match &attr.meta {
        Meta::Path(_) => Ok(Fusion::Phases),
        Meta::List(list) if list.tokens.to_string() == "steps" => Ok(Fusion::Steps),
        _ => {
            let help = "write `#[fused]` or `#[fused(steps)]`";
            refuse(attr.path().span(), "the only argument of `#[fused]` is `steps`", help)
        }
    }
}

fn no_arguments(attr: &Attribute, word: Word) -> syn::Result<()> {
    if matches!(attr.meta, Meta::Path(_)) {
        return Ok(());
    }
    refuse(attr.path().span(), format!("`#[{word}]` takes no arguments"), "remove them")
}

fn arguments(attr: &Attribute, word: Word) -> syn::Result<&MetaList> {
    match &attr.meta {
        Meta::List(list) if !list.tokens.is_empty() => Ok(list),
        _ => {
            let problem = format!("`#[{word}]` needs an argument");
            refuse(attr.path().span(), problem, format!("write `#[{word}(…)]`"))
        }
    }
}
