//! Seeded tests of the stages together, with a table standing in for the companions.

use std::collections::BTreeMap;

use fastrand::Rng;
use proc_macro2::Group;

use super::*;
use crate::ir::{If, Local, Note, Statement, Test};
use crate::model::{ConditionKind, ListingKind};

fn tokens(source: &str) -> TokenStream {
    source.parse().unwrap()
}

#[derive(Clone, Default)]
struct Library(BTreeMap<String, TokenStream>);

impl Library {
    fn system(&mut self, options: TokenStream, item: TokenStream) {
        let mut errors = Errors::default();
        if let Some(function) = parse::free_function(options, item, &mut errors) {
            let name = &function.system.name;
            let facts = if errors.is_empty() {
                gather::system_facts(&name.ident, &function.system)
            } else {
                Kind::Broken.facts()
            };
            self.0.insert(name.text.clone(), facts);
        }
    }

    fn methods(&mut self, item: TokenStream) {
        let Some(variant) = parse::variants(item).ok().and_then(|mut all| all.pop()) else {
            return;
        };
        let mut errors = Errors::default();
        if let Some(methods) = parse::methods(&TokenStream::new(), &variant.item, &mut errors)
            && let Some(name) = &methods.name
        {
            let systems: Vec<&System> = methods.systems().map(|one| &one.system).collect();
            self.0
                .insert(name.text.clone(), gather::methods_facts(&name.ident, name, &systems, &[]));
        }
    }

    fn group(&mut self, source: TokenStream) {
        let mut errors = Errors::default();
        if let Some(group) = parse::group(source, &mut errors) {
            let facts = if errors.is_empty() {
                gather::group_facts(&group.name.ident, &group)
            } else {
                Kind::Unknown.facts()
            };
            self.0.insert(group.name.text.clone(), facts);
        }
    }

    fn gather(
        &self,
        source: &TokenStream,
        errors: &mut Errors,
    ) -> Option<(Schedule, Nodes, Vec<TokenTree>)> {
        let (schedule, listings) = parse::schedule(source.clone(), errors)?;
        let mut facts = Vec::new();
        loop {
            match gather::tree(listings.clone(), gather::flatten(facts.clone()), errors) {
                Gathered::Done(nodes) => return Some((schedule, nodes, facts)),
                Gathered::Waiting(listings) => facts.extend(listings.iter().flat_map(|listing| {
                    let name = match listing.kind {
                        ListingKind::Item => listing.path.last(),
                        ListingKind::Method => listing.path.qualifiers().last().unwrap(),
                        ListingKind::Closure(_) | ListingKind::Marker => return quote!((present)),
                    };
                    self.0.get(&name.text).cloned().unwrap_or(quote!((missing)))
                })),
            }
        }
    }

    fn plan<R>(
        &self,
        keys: &str,
        list: &str,
        look: impl FnOnce(&Resolved<'_>, &Program, Vec<String>) -> R,
    ) -> R {
        let mut errors = Errors::default();
        let source = tokens(&format!("struct Loop {{ state: Game, {keys} systems: [{list}] }}"));
        let (schedule, nodes, _) = self.gather(&source, &mut errors).unwrap();
        let (resolved, program, _) = compile(&schedule, &nodes, &mut errors);
        look(
            &resolved,
            &program,
            errors.mistakes().iter().map(|mistake| mistake.message()).collect(),
        )
    }
}

fn library(count: usize, mut system: impl FnMut(usize) -> (String, &'static str)) -> Library {
    let mut library = Library::default();
    for number in 0..count {
        let (options, params) = system(number);
        library.system(tokens(&options), tokens(&format!("fn s{number}({params}) {{}}")));
    }
    library
}

fn list(numbers: impl IntoIterator<Item = usize>) -> String {
    numbers.into_iter().map(|number| format!("s{number},")).collect()
}

#[test]
fn without_constraints_the_order_is_a_stable_sort_by_phase() {
    const PHASES: [&str; 15] = [
        "Startup",
        "Input",
        "Update",
        "Animation",
        "Forces",
        "BeforeMovement",
        "PhysicsUpdate",
        "Movement",
        "Collision",
        "OnCollision",
        "PostPhysicsUpdate",
        "PostUpdate",
        "BeforeRender",
        "Render",
        "Shutdown",
    ];
    let mut rng = Rng::with_seed(1);
    for _ in 0..100 {
        let phases: Vec<usize> = (0..rng.usize(..60)).map(|_| rng.usize(..PHASES.len())).collect();
        let library =
            library(phases.len(), |number| (format!("order = {}", PHASES[phases[number]]), ""));
        let mut numbers: Vec<usize> = (0..phases.len()).collect();
        rng.shuffle(&mut numbers);
        library.plan("", &list(numbers.clone()), |plan, _, errors| {
            numbers.sort_by_key(|&number| phases[number]);
            let planned: String =
                plan.calls.iter().map(|call| format!("{},", call.listing.label)).collect();
            assert_eq!((planned, errors), (list(numbers), vec![]));
        });
    }
}

#[test]
fn a_chain_of_ten_thousand_is_planned_with_explicit_order() {
    let library =
        library(10_000, |number| (format!("after = s{}?", number + 1), "score: &mut u32"));
    library.plan("explicit_order: true,", &list(0..10_000), |plan, _, errors| {
        assert_eq!(
            (&*plan.calls.iter().next().unwrap().listing.label, plan.calls.len(), errors),
            ("s9999", 10_000, vec![])
        );
    });
}

#[test]
fn each_limit_is_one_error() {
    let mut library = library(600, |_| (String::new(), ""));
    library.group(tokens(&format!("many: [{}]", list(0..600))));
    let phases: String = (0..257).map(|number| format!("P{number} after Update,")).collect();
    for (keys, list, expected) in [
        (String::new(), "s0,".repeat(20_001), "at most 20000 systems"),
        (String::new(), "many,".repeat(40), "at most 20000 systems"),
        (format!("phases: [{phases}],"), "s0".into(), "at most 256 phases"),
        (String::new(), "many, if a { #[after(many)] many }".into(), "more than 250000 pairs"),
        ("join: join,".into(), "parallel { many }".into(), "at most 256 systems"),
        ("join: join,".into(), "parallel { if state.on { many } }".into(), "at most 256 systems"),
    ] {
        library.plan(&keys, &list, |_, _, errors| {
            assert!(matches!(&errors[..], [only] if only.contains(expected)), "{errors:?}")
        });
    }
}

/// A list of nested blocks over the systems `next..`.
fn random_blocks(
    rng: &mut Rng,
    depth: usize,
    next: &mut usize,
    kinds: &mut Vec<ConditionKind>,
) -> String {
    let entry = |_| {
        if depth == 0 || rng.bool() {
            *next += 1;
            return format!("s{},", *next - 1);
        }
        let kind =
            [ConditionKind::If, ConditionKind::If, ConditionKind::Enter, ConditionKind::Exit]
                [rng.usize(..4)];
        kinds.push(kind);
        let block = format!(
            "{} c{} {{ {} }}",
            kind.word(),
            kinds.len(),
            random_blocks(rng, depth - 1, next, kinds)
        );
        if kind == ConditionKind::If && rng.bool() {
            format!("{block} else {{ {} }}", random_blocks(rng, depth - 1, next, kinds))
        } else {
            block
        }
    };
    (0..3).map(entry).collect()
}

#[derive(Debug, PartialEq)]
enum Happened {
    Ran { call: usize },
    Skipped { slot: usize },
}

/// One run of a phase, in which a condition's value depends on how many systems have run.
#[derive(Default)]
struct Machine {
    seed: u64,
    trace: Vec<Happened>,
    checked: BTreeMap<usize, bool>,
    locals: BTreeMap<Local, bool>,
    remembered: BTreeMap<usize, bool>,
}

impl Machine {
    fn condition(&self, block: usize) -> bool {
        let ran = self.trace.iter().filter(|one| matches!(one, Happened::Ran { .. })).count();
        Rng::with_seed(self.seed * 1_000_003 + (block * 1009 + ran) as u64).u8(..3) > 0
    }

    fn edge(&mut self, kind: ConditionKind, key: usize, now: bool) -> bool {
        let before = self.remembered.insert(key, now).unwrap_or(false);
        before != now && now == (kind == ConditionKind::Enter)
    }

    /// The manual's rules, applied call by call.
    fn by_the_rules(&mut self, plan: &Resolved<'_>, kinds: &[ConditionKind]) {
        let mut slots = 0..;
        for (number, call) in plan.calls.iter().enumerate() {
            let mut inside = true;
            for arm in &call.arms {
                let block = arm.block.index();
                let kind = kinds[block];
                let now = inside && self.condition(block);
                let value = match self.checked.get(&block) {
                    Some(&value) => value,
                    None if kind == ConditionKind::If => now,
                    None => self.edge(kind, block, now),
                };
                self.checked.insert(block, value);
                inside = if arm.is_first() { value } else { inside && !value };
            }
            let slot = call.read_queues().next().and_then(|_| slots.next());
            if inside {
                self.trace.push(Happened::Ran { call: number });
            } else if let Some(slot) = slot {
                self.trace.push(Happened::Skipped { slot });
            }
        }
    }

    fn by_the_statements(&mut self, steps: &[Statement]) {
        for step in steps {
            match step {
                Statement::Call(invocation) => {
                    self.trace.push(Happened::Ran { call: invocation.call.index() })
                }
                Statement::Queue(skip) => {
                    let slots = (skip.reader.slot.index()..).take(skip.count);
                    self.trace.extend(slots.map(|slot| Happened::Skipped { slot }));
                }
                Statement::If(If { test, then, otherwise, .. }) => {
                    let arm = if self.test(test) { then } else { otherwise };
                    self.by_the_statements(arm);
                }
                Statement::Note(Note::Forget(flag)) => {
                    _ = self.remembered.insert(flag.index(), false)
                }
                Statement::Declare(local) => _ = self.locals.insert(local.clone(), false),
                Statement::Set(local) => {
                    assert_eq!(self.locals.insert(local.clone(), true), Some(false))
                }
                Statement::Phase(run) => self.by_the_statements(&run.body),
                Statement::BeginFrame(_) | Statement::Steps(_) => {}
                _ => unreachable!(),
            }
        }
    }

    fn test(&mut self, test: &Test) -> bool {
        match test {
            Test::Condition(block, _) => self.condition(block.index()),
            Test::IsSet(local) => self.locals[local],
            Test::Edge { block, kind, flag, condition, .. } => {
                let now = condition.is_some() && self.condition(block.index());
                self.edge(*kind, flag.index(), now)
            }
            _ => unreachable!(),
        }
    }
}

#[test]
fn random_blocks_and_constraints_run_by_the_rules() {
    let mut rng = Rng::with_seed(2);
    for _ in 0..200 {
        let (mut count, mut kinds) = (0, Vec::new());
        let list = random_blocks(&mut rng, 3, &mut count, &mut kinds);
        let library = library(count, |number| {
            let options = if rng.u8(..5) == 0 {
                format!("after = s{}?", number + rng.usize(1..12))
            } else {
                String::new()
            };
            (options, if rng.bool() { "keys: EventReader<Key>" } else { "" })
        });
        library.plan("", &list, |plan, program, errors| {
            assert_eq!(errors, [""; 0]);
            let (mut model, mut planned) = (Machine::default(), Machine::default());
            for seed in 0..12 {
                model = Machine { seed, remembered: model.remembered, ..Machine::default() };
                planned = Machine { seed, remembered: planned.remembered, ..Machine::default() };
                model.by_the_rules(plan, &kinds);
                planned.by_the_statements(&program.plain.update);
                assert_eq!(planned.trace, model.trace, "{list}");
            }
        });
    }
}

const SYSTEMS: [(&str, &str); 5] = [
    (
        "order = Solve, before = [b, m::c?], after = x?",
        "pub fn a<T: Copy>(_x: &mut T, #[from(y.0.1[2])] (p, q): (u8, u8), t: Time)",
    ),
    (
        "order = Solve",
        "fn b(hits: EventWriter<u8>, #[host] h: &mut H, #[clock] c: &mut Clock) -> Result<(), E>",
    ),
    ("", "pub(crate) fn c(#[each(hits)] hit: u8, #[state] r#game: &mut G, real: RealTime)"),
    (
        "order = Render",
        "#[inline] fn print(#[trusted] x: &X, y: u8, #[target] t: &mut T, w: WorldView, a: Alpha)",
    ),
    ("order = Think", "fn e(hits: EventReader<u8>, _type: &[u8], _0: u8)"),
];
const METHODS: &str = "impl<T> M<T> { const C: u8 = 1; #[cfg(all())] #[system(after = Self::n)] fn m(&mut self, y: u8) {}
    #[cfg_attr(all(), system)] pub fn n(#[from(z)] &self) {} fn o() {} }";
const GROUP: &str = "/** doc */ pub(super) all: [a(x = z.1), #[cfg(test)] #[after(a)] m::b, #[order(Input)] crate::c]";
const SCHEDULE: &str = "
    #[doc = \"x\"] pub struct Loop<'a, T: Copy, const N: usize> where T: Send {
        state: Game<'a, T>, host: impl Host + Send, target: Canvas<'_>, error: Box<dyn Error>, rate: 2 * N, max_steps: 10,
        explicit_order: false, outputs: [sounds], join: rayon::join, profile: [timings, scopes],
        phases: [Solve after Movement repeat 8, Think before Solve every Duration::from_millis(100), Send after Solve every 3 steps, Shadows before Render],
        systems: [
            #[except(c)] all(z = world.bodies[state.i], h = host.audio), #[order(Shadows)] print(t = target.pass),
            #[trusted] if state.mode == Mode::A { print, a::<u8> } else if let Some(1) = state.f(0) { e } else { enter !state.on { c } },
            parallel { a(x = k), exit state.on { e(hits = sounds) } },
            #[fused] for (k, B { x, .. }) in state.items { #[order(Animation)] a, #[order(Forces)] #[scale(*x * state.speed)] a, e },
            parallel for x in state.list.par_iter_mut() { if x > 1 { a, e } },
            #[next(state.next)] match &mut state.scene {
                #[cfg(all())] S::A(L { x, hits, turn: (t, ..), .. }) => {
                    enter { a, f: |x: &mut u8, #[host] h: &H| *x = 1 }, exit { M::m(self = x) }, e, #[again] e, print,
                    match t { [x, .., 1] | [x @ 2] if x > 0 => a, _ => {} }
                }
                _ => match state.f() { Some(y) => { M, print } },
            },
        ],
    }";

/// Deletes, repeats, replaces, swaps or wraps one token, at any depth.
fn mutate(input: TokenStream, rng: &mut Rng) -> TokenStream {
    let spare = tokens(
        "_ __ _1x _é self Self crate super r#fn fn if else for in match => | @ .. enter parallel state host target repeat every before struct mut \
         Startup Render Main Loop a all 0 1.5 1e9 99999999999 'a' \"\\n\" , : ; . = # ? ! & < > $ () [] {} [0] (a) {a}",
    );
    let spare = rng.choice(spare.into_iter().collect::<Vec<_>>()).unwrap();
    let mut all: Vec<TokenTree> = input.into_iter().collect();
    let weights: Vec<usize> = all.iter().map(|token| token.to_string().len() / 6 + 1).collect();
    let mut pick = rng.usize(..weights.iter().sum::<usize>().max(1));
    let Some(at) = weights
        .iter()
        .position(|&weight| pick.checked_sub(weight).map(|left| pick = left).is_none())
    else {
        return spare.into();
    };
    match (rng.u8(..5), all[at].clone()) {
        (_, TokenTree::Group(group)) if rng.u8(..10) > 0 => {
            all[at] = Group::new(group.delimiter(), mutate(group.stream(), rng)).into()
        }
        (0, _) => drop(all.remove(at)),
        (1, token) => all.insert(at, if rng.bool() { token } else { spare }),
        (2, _) => all.swap(at, at.saturating_sub(1)),
        // As a macro passes on a fragment.
        (3, token @ (TokenTree::Ident(_) | TokenTree::Literal(_))) => {
            all[at] = Group::new(proc_macro2::Delimiter::None, token.into()).into()
        }
        _ => all[at] = spare,
    }
    all.into_iter().collect()
}

/// A closure's body, and a header that ends in a dot, may be half typed.
fn is_passed_on_unchecked(schedule: &TokenStream) -> bool {
    let text = schedule.to_string();
    let ends_in_dot = ["state . {", "state . )", "state . =>"].iter().any(|end| text.contains(end));
    ends_in_dot || !text.contains("H | * x = 1 }")
}

#[test]
fn mutated_input_gives_an_error_or_valid_code_and_never_a_panic() {
    std::thread::scope(|threads| {
        for seed in [3, 4] {
            threads.spawn(move || expand_mutated_inputs(seed));
        }
    });
}

fn expand_mutated_inputs(seed: u64) {
    let mut rng = Rng::with_seed(seed);
    let (mut refused, rounds) = (0, 250);
    for round in 0..rounds {
        let mut inputs: Vec<TokenStream> =
            SYSTEMS.iter().flat_map(|(options, item)| [tokens(options), tokens(item)]).collect();
        inputs.extend([tokens(METHODS), tokens(GROUP), tokens(SCHEDULE)]);
        let at = rng.usize(..inputs.len() * 2).min(inputs.len() - 1);
        for _ in 0..if round == 0 { 0 } else { rng.usize(1..3) } {
            inputs[at] = mutate(inputs[at].clone(), &mut rng);
        }
        let [systems @ .., methods, members, source] = &inputs[..] else { unreachable!() };

        let (mut library, mut code) = (Library::default(), group(quote!(phases #members)));
        library.group(members.clone());
        library.methods(methods.clone());
        code.extend(system(TokenStream::new(), methods.clone()));
        for (options, signature) in systems.chunks(2).map(|pair| (&pair[0], &pair[1])) {
            library.system(options.clone(), quote!(#signature {}));
            code.extend(system(options.clone(), quote!(#signature {})));
        }
        let facts = library
            .gather(source, &mut Errors::default())
            .map(|gathered| gathered.2)
            .unwrap_or_default();
        code.extend(begin(Site::InBlock, quote!(phases #source)));
        code.extend(resume(quote!({ phases in_place 1 {#source} } #(#facts)*)));

        // `profile: timings` leaves two errors of its own in branches that `std` discards.
        let text = code.to_string();
        let is_refused =
            text.matches("compile_error").count() > 2 * text.matches("if_system_clock").count();
        // Bodies, and the items of an `impl`, are passed on as they are.
        let is_rust =
            syn::parse2::<syn::Item>(methods.clone()).is_ok() && !is_passed_on_unchecked(source);
        let invalid = syn::parse2::<syn::File>(code).err().filter(|_| !is_refused && is_rust);
        assert!(invalid.is_none(), "round {round}: {invalid:?} from {:?}", inputs[at].to_string());
        assert!(round > 0 || !is_refused, "{text}");
        refused += usize::from(is_refused);
    }
    assert!(
        (rounds / 2..rounds * 19 / 20).contains(&refused),
        "both outcomes are tried: {refused}"
    );
}
