//! The list of a schedule or a group. Each kind of entry has a file of its own.

mod closure;
mod condition;
mod listing;
mod loops;
mod matches;
mod scale;

use proc_macro2::{Delimiter, Span, TokenStream, TokenTree};
use syn::parse::ParseStream;
use syn::{Attribute, Ident, Token, braced, token};

use super::attributes::{Attributes, Inherited, Word};
use super::list;
use crate::errors::{Errors, Part, refuse};
use crate::ids::{IdVec, NodeId};
use crate::model::{BlockTemplate, ConditionKind, Entry, Header, Iteration, Listing, Moment, Name};
use crate::words::words;
use crate::{limits, suggest};

words! {
    /// The word that begins a block.
    enum Keyword {
        If = "if",
        Match = "match",
        For = "for",
        Enter = "enter",
        Exit = "exit",
        Parallel = "parallel",
    }
}

/// Reads a list. The entries refer to the listings that are collected here, in the order written.
#[derive(Default)]
pub(super) struct ListParser {
    pub listings: IdVec<NodeId, Listing>,
    pub is_too_deep: bool,
}

/// Where in the list an entry stands.
#[derive(Clone, Default)]
struct Surroundings {
    attributes: Inherited,
    parent: Parent,
    /// The `enter { }` or `exit { }` around it, at any depth.
    moment: Option<Moment>,
    /// The number of blocks around it.
    depth: usize,
}

/// What an entry stands directly in.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Parent {
    #[default]
    List,
    /// The list of a group, which may yet be listed anywhere.
    Group,
    /// An arm of a `#[next]` match.
    Scene,
    OtherBlock,
}

/// A block whose keyword has been read.
struct Opening<'a> {
    span: Span,
    attributes: Attributes,
    outer: &'a Surroundings,
}

impl Opening<'_> {
    /// The surroundings of the entries in the block.
    fn inside(&self) -> Surroundings {
        Surroundings {
            attributes: self.attributes.inherited.clone(),
            parent: Parent::OtherBlock,
            depth: self.outer.depth + 1,
            ..self.outer.clone()
        }
    }

    fn entry(&self, header: Header, arms: Vec<Vec<Entry>>) -> Entry {
        Entry::Block(Box::new(BlockTemplate {
            header,
            arms,
            span: self.span,
            is_trusted: self.attributes.has(Word::Trusted),
            lints: self.attributes.inherited.lints.clone(),
            cfgs: self.attributes.inherited.cfgs.clone(),
        }))
    }
}

impl ListParser {
    pub(super) fn read(&mut self, tokens: TokenStream, errors: &mut Errors) -> Vec<Entry> {
        self.entries(tokens, &Surroundings::default(), errors)
    }

    pub(super) fn read_group(&mut self, tokens: TokenStream, errors: &mut Errors) -> Vec<Entry> {
        self.entries(
            tokens,
            &Surroundings { parent: Parent::Group, ..Surroundings::default() },
            errors,
        )
    }

    fn entries(
        &mut self,
        tokens: TokenStream,
        outer: &Surroundings,
        errors: &mut Errors,
    ) -> Vec<Entry> {
        let mut entries = Vec::new();
        list::each_item(tokens, Part::Entry, errors, &mut |input, errors| {
            loop {
                let attrs = input.call(Attribute::parse_outer)?;
                let is_block = begins_block(input);
                entries.extend(self.entry(&attrs, input, outer, errors)?);
                // As after a `match` arm, the comma after a block is optional.
                if !is_block || input.is_empty() || input.peek(Token![,]) {
                    return Ok(());
                }
            }
        });
        entries
    }

    /// `None` if the entry has a mistake. The names in it are collected anyway, so that constraints
    /// on them cause no further errors.
    fn entry(
        &mut self,
        attrs: &[Attribute],
        input: ParseStream<'_>,
        outer: &Surroundings,
        errors: &mut Errors,
    ) -> syn::Result<Option<Entry>> {
        let mut attributes = Attributes::inside(&outer.attributes);
        let good_attributes = errors.watch(|errors| attributes.read_all(attrs, errors));
        if let Some(moment) = outer.moment
            && let Some(span) = attributes.span_of(Word::Order)
        {
            let help = "remove it; these systems run when the scene changes, whatever their phase";
            errors.at(span, format!("`#[order]` means nothing in `{moment} {{ }}`"), help);
        }
        let entry = match attributes.scale.take() {
            Some(factor) => self.scaled(factor, input, attributes, outer, errors)?,
            None => self.unscaled(input, attributes, outer, errors)?,
        };
        if good_attributes.is_none() || entry.is_none() {
            errors.lose(Part::Call);
            return Ok(None);
        }
        Ok(entry)
    }

    fn unscaled(
        &mut self,
        input: ParseStream<'_>,
        attributes: Attributes,
        outer: &Surroundings,
        errors: &mut Errors,
    ) -> syn::Result<Option<Entry>> {
        if begins_block(input) {
            self.block(input, attributes, outer, errors)
        } else if closure::comes_next(input) {
            self.closure(input, attributes, errors)
        } else {
            self.listing(input, attributes, errors)
        }
    }

    fn block(
        &mut self,
        input: ParseStream<'_>,
        attributes: Attributes,
        outer: &Surroundings,
        errors: &mut Errors,
    ) -> syn::Result<Option<Entry>> {
        let (keyword, span) = keyword(input)?;
        if outer.depth >= limits::BLOCK_DEPTH {
            self.is_too_deep = true;
            let problem = format!("blocks nest more than {} deep here", limits::BLOCK_DEPTH);
            let help = "each `else if` counts as one; write separate `if` blocks";
            return refuse(span, problem, help);
        }
        let opening = Opening { span, attributes, outer };
        let has_no_header = input.peek(token::Brace) && !input.peek2(token::Brace);
        match keyword {
            Keyword::Enter if has_no_header => {
                self.transition(Moment::Enter, input, &opening, errors)
            }
            Keyword::Exit if has_no_header => {
                self.transition(Moment::Exit, input, &opening, errors)
            }
            Keyword::If if has_no_header => {
                refuse(span, "`if` needs a condition", "write `if state.playing { systems }`")
            }
            Keyword::Match if has_no_header => {
                let help = "write `match state.scene { Scene::Menu(menu) => { systems } }`";
                refuse(span, "`match` needs something to match", help)
            }
            Keyword::If => self.condition(ConditionKind::If, input, &opening, errors),
            Keyword::Enter => self.condition(ConditionKind::Enter, input, &opening, errors),
            Keyword::Exit => self.condition(ConditionKind::Exit, input, &opening, errors),
            Keyword::Match => self.match_block(input, &opening, errors),
            Keyword::For => self.loop_block(Iteration::InTurn, input, &opening, errors),
            Keyword::Parallel if input.peek(Token![for]) => {
                input.parse::<Token![for]>()?;
                self.loop_block(Iteration::Parallel, input, &opening, errors)
            }
            Keyword::Parallel => {
                opening.attributes.allow_only(&[], errors);
                let body = self.body(input, &opening.inside(), errors)?;
                Ok(Some(Entry::Parallel(span, body)))
            }
        }
    }

    fn body(
        &mut self,
        input: ParseStream<'_>,
        outer: &Surroundings,
        errors: &mut Errors,
    ) -> syn::Result<Vec<Entry>> {
        if !input.peek(token::Brace) {
            let help = "list them in braces: `{ a, b }`";
            return refuse(input.span(), "expected the block's systems", help);
        }
        let content;
        braced!(content in input);
        Ok(self.entries(content.parse()?, outer, errors))
    }
}

/// Whether a block comes next, perhaps with a misspelt keyword. `enter`, `exit` and `parallel` are
/// also good names for systems, so this looks ahead for braces.
fn begins_block(input: ParseStream<'_>) -> bool {
    if input.peek(Token![if])
        || input.peek(Token![else])
        || input.peek(Token![match])
        || input.peek(Token![for])
    {
        return true;
    }
    let Some((first, mut cursor)) = input.cursor().ident() else { return false };
    if input.peek2(Token![:]) || input.peek2(Token![,]) || closure::comes_next(input) {
        return false;
    }
    let is_keyword = |word: &Ident| Keyword::from_word(&word.to_string()).is_some();
    let has_keyword = is_keyword(&first);
    if has_keyword
        && (input.peek2(Ident)
            || input.peek2(Token![!])
            || input.peek2(Token![let])
            || input.peek2(Token![for]))
    {
        return true;
    }
    while let Some((token, next)) = cursor.token_tree() {
        match token {
            TokenTree::Group(group) if group.delimiter() == Delimiter::Brace => return true,
            TokenTree::Punct(punct) if punct.as_char() == ',' => return false,
            // This is a system, a missing comma and then a block.
            TokenTree::Ident(word) if !has_keyword && is_keyword(&word) => return false,
            _ => cursor = next,
        }
    }
    false
}

fn keyword(input: ParseStream<'_>) -> syn::Result<(Keyword, Span)> {
    let word = Name::new(input.call(syn::ext::IdentExt::parse_any)?);
    if let Some(keyword) = Keyword::from_word(&word.text) {
        return Ok((keyword, word.span()));
    }
    if word.text == "else" {
        return refuse(word.span(), "this `else` follows no `if`", "remove any comma before it");
    }
    let help = suggest::choose(&word.text, "blocks", Keyword::WORDS);
    refuse(word.span(), format!("unknown block `{word}`"), help)
}
