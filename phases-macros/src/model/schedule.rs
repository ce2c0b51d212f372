//! The input of `schedule!` and `group!`.

use std::rc::Rc;

use proc_macro2::{Ident, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::{Attribute, Generics, Visibility};

use super::{Constraint, Entry, Function, Name, NamePath, OwnPhases, Segment, Variable};

pub struct Schedule {
    pub attrs: Vec<Attribute>,
    pub lints: Lints,
    pub vis: Visibility,
    pub name: Name,
    pub generics: Generics,
    pub options: Options,
    pub entries: Vec<Entry>,
}

#[derive(Default)]
pub struct Options {
    pub state: Option<Keyed>,
    pub host: Option<Keyed>,
    pub target: Option<Keyed>,
    pub error: Option<Keyed>,
    pub join: Option<Keyed>,
    pub simd: Option<Keyed>,
    pub rate: Option<Constant>,
    pub max_steps: Option<Constant>,
    pub explicit_order: bool,
    pub observe: bool,
    pub outputs: Vec<Vec<Segment>>,
    pub phases: Vec<OwnPhases>,
    /// The words of `profile:`.
    pub timings: Option<Span>,
    pub scopes: Option<Span>,
}

impl Options {
    /// The key that gives the type of a variable which the caller passes in.
    pub fn key_of(&self, variable: Variable) -> Option<&Keyed> {
        match variable {
            Variable::State => self.state.as_ref(),
            Variable::Host => self.host.as_ref(),
            Variable::Target => self.target.as_ref(),
            Variable::Clock | Variable::Memory => None,
        }
    }

    /// The variable that `name` means at the start of a place.
    pub fn variable_named(&self, name: &Name) -> Option<Variable> {
        let variable = Variable::from_word(&name.text)?;
        (variable == Variable::State || self.key_of(variable).is_some()).then_some(variable)
    }
}

/// A type or path, and its key. The key's token names the variable, so that conditions see it.
pub struct Keyed {
    pub key: Ident,
    pub value: TokenStream,
}

/// A constant expression.
#[derive(Clone, Debug)]
pub struct Constant {
    pub tokens: TokenStream,
    pub text: String,
    pub span: Span,
    /// The constant is a literal, and so was checked while parsing.
    pub is_checked: bool,
}

/// Two constants are equal if they are written the same way.
impl PartialEq for Constant {
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text
    }
}

/// A system or group in a list.
#[derive(Clone, Debug)]
pub struct Listing {
    pub kind: ListingKind,
    pub path: NamePath,
    /// What a generic system is given after its path, such as `::<Enemy>`.
    pub turbofish: TokenStream,
    /// What the type of a method is given, with a closing `::`, as in `Spawner::<Enemy>::spawn`.
    pub owner_arguments: TokenStream,
    /// Both of those as the user wrote them. A group's own have paths through the group.
    pub written_arguments: TokenStream,
    /// The module that the schedule reaches it through, with a closing `::`. May be empty.
    pub module: TokenStream,
    /// The listed item's name in that module.
    pub name_in_module: Ident,
    /// As the plan shows it.
    pub label: String,
    pub cfgs: Vec<TokenStream>,
    pub lints: Lints,
    pub order: Option<Name>,
    pub constraints: Vec<Constraint>,
    pub except: Vec<NamePath>,
    /// The `#[again]` on it or on a block around it.
    pub again: Option<Span>,
    pub rebindings: Vec<Rebinding>,
}

#[derive(Clone, Debug)]
pub enum ListingKind {
    /// A path that ends in the name of a companion.
    Item,
    /// `Physics::step`: the name before the last begins with a capital, so it is probably a type,
    /// whose companion knows the method. If it has no companion, it is taken for a module.
    Method,
    /// A system that is written in place. Its path is its name.
    Closure(Rc<Function>),
    /// A marker names nothing, and is listed only to learn whether its `#[cfg]`s are on.
    Marker,
}

impl Listing {
    /// A listing of a bare name, with no attributes.
    pub fn new(kind: ListingKind, name: Name) -> Self {
        Self {
            kind,
            turbofish: TokenStream::new(),
            owner_arguments: TokenStream::new(),
            written_arguments: TokenStream::new(),
            module: TokenStream::new(),
            name_in_module: name.ident.clone(),
            label: name.text.clone(),
            path: NamePath(vec![name]),
            cfgs: Vec::new(),
            lints: Lints::default(),
            order: None,
            constraints: Vec::new(),
            except: Vec::new(),
            again: None,
            rebindings: Vec::new(),
        }
    }

    /// Turns `::<Enemy>` into `<Enemy>::`.
    pub fn as_owner_arguments(turbofish: &TokenStream) -> TokenStream {
        let tokens = turbofish.clone().into_iter();
        tokens.clone().skip("::".len()).chain(tokens.take("::".len())).collect()
    }

    /// The type arguments of its type and its own.
    pub fn type_arguments(&self) -> TokenStream {
        let Self { owner_arguments, turbofish, .. } = self;
        quote!(#owner_arguments #turbofish)
    }

    pub fn span(&self) -> Span {
        self.path.last().span()
    }
}

/// `key = place`
#[derive(Clone, Debug)]
pub struct Rebinding {
    pub key: Name,
    /// Never empty.
    pub segments: Vec<Segment>,
}

pub struct Group {
    pub attrs: Vec<Attribute>,
    pub lints: Lints,
    pub vis: Visibility,
    pub name: Name,
    pub body: GroupBody,
    pub members: Vec<Listing>,
    /// All that follows the colon, as written.
    pub source: TokenTree,
}

/// What a group holds. Its entries number the group's members from 0.
#[derive(Debug, Default)]
pub struct GroupBody {
    pub entries: Vec<Entry>,
    pub phases: Vec<OwnPhases>,
}

/// The insides of lint attributes, such as `allow(deprecated)`, outermost first.
#[derive(Clone, Debug, Default)]
pub struct Lints(pub Vec<TokenStream>);

impl Lints {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// These, and then `inner`, which therefore win.
    pub fn and(&self, inner: &Self) -> Self {
        Self([&self.0[..], &inner.0[..]].concat())
    }
}

impl ToTokens for Lints {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        let lints = &self.0;
        tokens.extend(quote!(#(#[#lints])*));
    }
}
