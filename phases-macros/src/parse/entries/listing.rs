//! A system or group in a list, by its path.

use proc_macro2::TokenStream;
use quote::ToTokens;
use syn::parse::ParseStream;
use syn::{AngleBracketedGenericArguments, Token, parenthesized, token};

use super::ListParser;
use crate::errors::{Errors, Part, refuse};
use crate::model::{Entry, Listing, ListingKind, Name, Rebinding};
use crate::parse::attributes::{Attributes, Word};
use crate::parse::{list, name, name_path, place};
use crate::text;

impl ListParser {
    /// `None` if a rebinding is wrong.
    pub(super) fn listing(
        &mut self,
        input: ParseStream<'_>,
        attributes: Attributes,
        errors: &mut Errors,
    ) -> syn::Result<Option<Entry>> {
        attributes.allow_only(&[Word::Except], errors);
        let leading_colons: Option<Token![::]> = input.parse()?;
        let mut path = name_path(input)?;
        let mut label = path.to_string();
        let mut turbofish = type_arguments(input)?;
        let mut owner_arguments = TokenStream::new();
        if !turbofish.is_empty() && input.peek(Token![::]) {
            owner_arguments = Listing::as_owner_arguments(&turbofish);
            input.parse::<Token![::]>()?;
            path.0.push(name(input, "a method", "write `Spawner::<Enemy>::spawn`")?);
            label += &format!("{}::{}", text::of(&turbofish), path.last());
            turbofish = type_arguments(input)?;
        }
        if let Some(bang) = input.parse::<Option<Token![!]>>()? {
            let help = "`schedule!` cannot expand it; make it a `group!`, or let your macro write the whole schedule";
            return refuse(bang.span, format!("the macro `{path}!` cannot be an entry"), help);
        }
        label += &text::of(&turbofish);

        // Gathering falls back to a module if the name with a capital has no `#[system] impl`.
        let may_be_type = |name: &Name| name.text.starts_with(char::is_uppercase);
        let is_method = path.qualifiers().last().is_some_and(may_be_type);
        let kind = if is_method { ListingKind::Method } else { ListingKind::Item };
        let mut module = leading_colons.into_token_stream();
        for qualifier in path.qualifiers() {
            qualifier.ident.to_tokens(&mut module);
            Token![::](qualifier.span()).to_tokens(&mut module);
        }
        let plain = attributes.apply_to(Listing::new(kind, path.last().clone()));
        let mut listing = Listing { path, label, turbofish, owner_arguments, module, ..plain };
        listing.written_arguments = listing.type_arguments();

        let mut rebindings = Some(Vec::new());
        if input.peek(token::Paren) {
            let content;
            parenthesized!(content in input);
            let tokens = content.parse()?;
            rebindings = errors.watch(|errors| self::rebindings(tokens, errors));
        }
        let is_right = rebindings.is_some();
        listing.rebindings = rebindings.unwrap_or_default();
        let node = self.listings.push(listing);
        Ok(is_right.then_some(Entry::Listing(node)))
    }
}

/// Reads any `::<…>`.
fn type_arguments(input: ParseStream<'_>) -> syn::Result<TokenStream> {
    let arguments =
        input.peek(Token![::]).then(|| AngleBracketedGenericArguments::parse_turbofish(input));
    Ok(arguments.transpose()?.into_token_stream())
}

fn rebindings(tokens: TokenStream, errors: &mut Errors) -> Vec<Rebinding> {
    let mut rebindings: Vec<Rebinding> = Vec::new();
    list::each_item(tokens, Part::Call, errors, &mut |input, _| {
        let help = "write `system(parameter = field)`";
        let key = match input.parse::<Option<Token![self]>>()? {
            Some(keyword) => Name::of("self", keyword.span),
            None => name(input, "a parameter's name", help)?,
        };
        if input.parse::<Option<Token![=]>>()?.is_none() || input.is_empty() {
            return refuse(key.span(), format!("expected `{key} = …`"), help);
        }
        if rebindings.iter().any(|earlier| earlier.key == key) {
            let help = "remove one, or list the system twice";
            return refuse(key.span(), format!("`{key}` is rebound twice"), help);
        }
        rebindings.push(Rebinding { key, segments: place::segments(input)? });
        Ok(())
    });
    rebindings
}
