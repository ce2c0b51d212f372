//! What one round hands to the next.

use proc_macro2::{Ident, Literal, Span, TokenStream, TokenTree};
use quote::quote;

use super::{Round, Site, unique_name};
use crate::model::{Lints, Listing, ListingKind, Name, Schedule};
use crate::tokens::inside;

pub struct Progress {
    /// The user's path to `phases`.
    pub krate: TokenTree,
    pub site: Site,
    /// The recursion levels that the rounds so far have used.
    levels: usize,
    /// The input of `schedule!`.
    pub source: TokenStream,
    pub facts: Vec<TokenTree>,
}

impl Progress {
    /// Reads `$crate` and the input of `schedule!`.
    pub fn begin(site: Site, input: TokenStream) -> Option<Self> {
        let mut tokens = input.into_iter();
        let krate = tokens.next()?;
        Some(Self { krate, site, levels: 0, source: tokens.collect(), facts: Vec::new() })
    }

    /// Reads `{$crate site levels {source} earlier facts…} new facts…`.
    pub fn resume(input: TokenStream) -> Option<Self> {
        let mut tokens = input.into_iter();
        let mut payload = inside(tokens.next()?)?.into_iter();
        Some(Self {
            krate: payload.next()?,
            site: Site::from_word(&payload.next()?.to_string())?,
            levels: payload.next()?.to_string().parse().ok()?,
            source: inside(payload.next()?)?,
            facts: payload.chain(tokens).collect(),
        })
    }

    pub fn is_before_first_round(&self) -> bool {
        self.levels == 0
    }

    /// Only a block can tell a type from a module, so methods are gathered in one, unless the code is
    /// only to be read. Returns whether that changes the site.
    pub fn prepare_for(&mut self, listings: &[Listing]) -> bool {
        let has_method = listings.iter().any(|one| matches!(one.kind, ListingKind::Method));
        let must_move = has_method && self.site == Site::InPlace;
        if must_move {
            self.site = Site::InBlock;
        }
        must_move
    }

    /// What the names begin with by which the first round imports the schedule's own entries.
    pub fn first_prefix(&self, schedule: &Name) -> String {
        self.prefix(schedule, 0)
    }

    fn prefix(&self, schedule: &Name, levels: usize) -> String {
        match self.site {
            Site::InBlock => format!("__{levels}"),
            Site::InPlace | Site::ForReading => format!("{}_{levels}", unique_name(schedule)),
        }
    }

    /// Gathers the facts of `listings`, and then resumes.
    pub fn next_round(&self, schedule: &Schedule, listings: &[Listing]) -> TokenStream {
        let Self { krate, site, levels, source, facts } = self;
        let round = Round {
            krate,
            site: *site,
            lints: if self.is_before_first_round() { &schedule.lints } else { &Lints::default() },
            prefix: self.prefix(&schedule.name, *levels),
            levels: *levels,
            receiver: Ident::new("expand_schedule", schedule.name.span()),
        };
        round.write(listings, |levels| {
            let site = Ident::new(site.word(), Span::call_site());
            let levels = Literal::usize_unsuffixed(levels);
            quote!({ #krate #site #levels {#source} #(#facts)* })
        })
    }
}
