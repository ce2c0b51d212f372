//! Prints specs as Rust.

use crate::spec::{
    Block, BlockKind, Choice, Constraint, Count, Elements, Entry, Item, Iteration, Listing, Loop,
    Module, Moment, Mount, OwnPhases, Param, ParamKind, Period, PhaseForm, PhaseItem, Place, Side,
    Spec, Style, Subject, System,
};

/// Pieces of source that several of the schedules must have.
pub const FEATURES: &[&str] = &[
    "order = Startup",
    "order = Shutdown",
    " repeat ",
    " every Duration",
    " steps",
    "#[scale(",
    "maybe_panic",
    "restarts",
    "after = [",
    "#[before(",
    "#[order(",
    "#[except(",
    "group! {",
    "} else {",
    "enter state.",
    "exit state.",
    "#[each(",
    "-> Result<",
    "#[clock]",
    "#[state]",
    " as usize % 2]",
    "outputs: [q",
    "join: rayon::join",
    "join: backwards",
    "#[next(state.next)]",
    "#[next(next_turn)]",
    "next_turn }) if ",
    "enter { s",
    "exit { s",
    "(x)] ",
    "(z)] ",
    "= inbox",
    "Option<Turn>",
    "= u",
    "#[fused]",
    "#[fused(steps)]",
    "simd: widest",
    "in state.units {",
    ".iter_mut() {",
    ".each_mut() {",
    ".filter(",
    "for part in",
    "for i in 0..",
    ".copied() {",
    "}) | Scene::B(",
    "n @ 0..500 =>",
    "if let n @",
    "[.., n]",
    "ORIGIN =>",
    "% 3 { \n        0 =>",
    "(mail)] ",
    "(n)] ",
    "(i)] ",
    ".len() as u64",
    "[[Own",
    "] repeat ",
    " repeat state.",
    "before Own",
    "time.substep()",
    "(state = game)",
    "(state = unit",
    ": { phases: [[",
];

/// The lines before a module and before a fused loop, each with a number, and after such a loop.
pub const MODULE_BEGINS: &str = "// schedule ";
pub const LOOP_BEGINS: &str = "// loop ";
pub const LOOP_ENDS: &str = "// end";

const FIELD_NAMES: [&str; 4] = ["a", "b", "c", "d"];

pub fn program(specs: &[Spec]) -> String {
    let mut program = String::from("#![allow(dead_code, unused, unreachable_patterns)]\n");
    program += include_str!("driver.rs");
    program += include_str!("debugged.rs");
    program += &format!("mod shared {{\n{}}}\n", include_str!("shared.rs"));
    for (number, spec) in specs.iter().enumerate() {
        program += &format!("{MODULE_BEGINS}{number}\nmod m{number} {{\n{}}}\n", module(spec));
    }
    let row = |(number, spec): (usize, &Spec)| {
        format!("(m{number}::new, m{number}::Loop::PLAN, {})", spec.style == Style::OnlySteps)
    };
    let rows = list(specs.iter().enumerate().map(row));
    program
        + &format!(
            "const SCHEDULES: &[(fn(Way) -> Box<dyn Schedule>, phases::Plan, bool)] = &[{rows}];\n"
        )
}

pub fn module(spec: &Spec) -> String {
    let mut module = String::from("use super::*;\nuse phases::*;\ndefine_new!();\n");
    for (number, one) in spec.systems.iter().enumerate() {
        module += &system(number, one);
    }
    for (number, members) in spec.groups.iter().enumerate() {
        module += &format!("group! {{ pub g{number}: [{}] }}\n", list(members.iter().map(listing)));
    }
    let mut with_twin = spec.clone();
    module += &module_groups(&mut with_twin.entries, spec);
    module += &schedule("Loop", "observe: true,", spec);
    if !module.contains("#[fused") {
        return module + "type Unfused = Loop;\n";
    }
    with_twin.unfuse(&|_| true);
    flatten(&mut with_twin.entries);
    module + &schedule("Unfused", "", &with_twin)
}

fn flatten(list: &mut Vec<Entry>) {
    for mut entry in std::mem::take(list) {
        entry.lists().into_iter().for_each(flatten);
        match entry {
            Entry::Module(_, body) => list.extend(body),
            _ => list.push(entry),
        }
    }
}

/// The `group!` of each module in `list`, at any depth.
fn module_groups(list: &mut [Entry], spec: &Spec) -> String {
    let mut text = String::new();
    for entry in list {
        if let Entry::Module(module, body) = entry {
            let mut content = format!("[{}]", entries(body));
            if module.has_phases {
                content = format!("{{ phases: [{}], systems: {content} }}", own_phases(spec));
            }
            if module.has_free_names {
                content = content.replace("[state.", "[*").replace("state.", "");
            }
            text += &format!("group! {{ {}: {content} }}\n", name(Item::Module(module.number)));
        }
        let inner: String = entry.lists().into_iter().map(|one| module_groups(one, spec)).collect();
        text += &match entry {
            Entry::For(Loop { fused: Some(number), .. }, _) => marked(*number, &inner),
            _ => inner,
        };
    }
    text
}

fn module_listing(module: &Module) -> String {
    let name = name(Item::Module(module.number));
    match &module.mount {
        None => name,
        Some(Mount::Game) => format!("{name}(state = game)"),
        Some(Mount::Unit(fields)) => {
            let rebindings = fields.iter().map(|field| format!("{field} = state.{field}"));
            format!("{name}(state = unit, {})", list(rebindings))
        }
    }
}

fn schedule(name: &str, more_keys: &str, spec: &Spec) -> String {
    let entries = entries(&spec.entries);
    let all_entries = entries.clone() + &module_groups(&mut spec.entries.clone(), spec);
    let join = match (all_entries.contains("parallel"), spec.uses_threads) {
        (false, _) => "",
        (true, true) => "join: rayon::join,",
        (true, false) => "join: backwards,",
    };
    let simd = if spec.has_simd && all_entries.contains("#[fused") { "simd: widest," } else { "" };
    let whole = match &spec.entries[..] {
        [Entry::Module(module, _)] => module.clone(),
        _ => Module::default(),
    };
    let (state, prefix) = if whole.mount.is_some() { ("World", "game.") } else { ("Game", "") };
    let rate = spec.rate;
    let phases = if whole.has_phases { String::new() } else { own_phases(spec) };
    let outputs = list(spec.outputs.iter().map(|queue| format!("{prefix}q{queue}")));
    format!(
        "schedule! {{ pub struct {name} {{
    state: {state}, host: u64, target: u64, error: Failure, rate: {rate}, {more_keys} {join} {simd}
    phases: [{phases}], outputs: [{outputs}],
    systems: [{entries}],
}} }}\n"
    )
}

fn list(items: impl Iterator<Item = String>) -> String {
    items.collect::<Vec<_>>().join(", ")
}

fn side(side: Side) -> &'static str {
    match side {
        Side::Before => "before",
        Side::After => "after",
    }
}

fn name(item: Item) -> String {
    match item {
        Item::System(number) => format!("s{number}"),
        Item::Group(number) => format!("g{number}"),
        Item::Module(number) => format!("module{number}"),
    }
}

pub fn place(place: Place) -> String {
    match place {
        Place::Field(field) => FIELD_NAMES[field].into(),
        Place::Pair(half) => format!("pair.{half}"),
        Place::List(element) => format!("list[{element}]"),
        Place::ListAt(field) => format!("list[state.{} as usize % 2]", FIELD_NAMES[field]),
        Place::Queue(queue) => format!("q{queue}"),
        Place::Room(field) => ["x", "y"][field].into(),
        Place::Unit(field) => ["u", "v"][field].into(),
        Place::Turn => "z".into(),
        Place::Inbox => "inbox".into(),
        Place::Mail => "mail".into(),
        Place::Part => "part".into(),
        Place::Counter => "i".into(),
        Place::Named => "n".into(),
        Place::Held(queue) => format!("q{queue}.len() as u64"),
        Place::Time => "(time.steps() + time.substep() as u64)".into(),
    }
}

fn own_phases(spec: &Spec) -> String {
    let declaration = |OwnPhases { item, side: which, anchor }: &OwnPhases| {
        phase_item(item, &format!(" {} {anchor}", side(*which)))
    };
    list(spec.own_phases.iter().map(declaration))
}

fn phase_item(phase: &PhaseItem, anchor: &str) -> String {
    let mut text = match &phase.form {
        PhaseForm::Name(name) => name.clone(),
        PhaseForm::Brackets(items) => {
            format!("[{}]", list(items.iter().map(|inner| phase_item(inner, ""))))
        }
    };
    text += anchor;
    match phase.repeat {
        Some(Count::Constant(count)) => text += &format!(" repeat {count}"),
        Some(Count::Remainder(place)) => text += &format!(" repeat {} % 3", expression(place)),
        None => {}
    }
    match phase.every {
        Some(Period::Millis(millis)) => text += &format!(" every Duration::from_millis({millis})"),
        Some(Period::Steps(steps)) => text += &format!(" every {steps} steps"),
        None => {}
    }
    text
}

fn system(number: usize, system: &System) -> String {
    let mut options = format!("order = {}", system.phase);
    for wanted in [Side::Before, Side::After] {
        let constraints = system.constraints.iter().filter(|one| one.side == wanted);
        let names = list(constraints.map(|one| format!("{}?", name(one.other))));
        if !names.is_empty() {
            options += &format!(", {} = [{names}]", side(wanted));
        }
    }
    let params = system.params.iter().enumerate();
    let declarations = list(params.clone().map(|(at, param)| declaration(at, param)));
    let reading: String = params.clone().map(|(at, param)| reading(at, param.kind)).collect();
    let writing: String = params.map(|(at, param)| writing(at, param.kind)).collect();
    let (output, result) =
        if system.is_fallible { ("-> Result<(), Failure>", "outcome(&run)") } else { ("", "") };
    let panic = if system.may_panic { "maybe_panic(&run);" } else { "" };
    format!(
        "#[system({options})] pub fn s{number}({declarations}) {output} {{
    let mut run = Run::new({number}); {reading} {writing} log(&run.line); {panic} {result}
}}\n"
    )
}

fn declaration(position: usize, param: &Param) -> String {
    let place = param.place.map(place).unwrap_or_default();
    let from = format!("#[from({place})]");
    let each = format!("#[each({place})]");
    let (attribute, ty) = match param.kind {
        ParamKind::Copy => (&*from, "u64"),
        ParamKind::Read => (&*from, "&u64"),
        ParamKind::Write => (&*from, "&mut u64"),
        ParamKind::WholeState => ("#[state]", "&mut Game"),
        ParamKind::NextScene => ("#[from(next)]", "&mut Option<Scene>"),
        ParamKind::NextTurn => ("#[from(next_turn)]", "&mut Option<Turn>"),
        ParamKind::Host => ("#[host]", "&mut u64"),
        ParamKind::Target => ("#[target]", "&mut u64"),
        ParamKind::Clock => ("#[clock]", "&mut Clock"),
        ParamKind::Time => ("", "Time"),
        ParamKind::RealTime => ("", "RealTime"),
        ParamKind::Writer => (&*from, "EventWriter<u64>"),
        ParamKind::Reader => (&*from, "EventReader<u64>"),
        ParamKind::EachByReference => (&*each, "&u64"),
        ParamKind::EachByValue => (&*each, "u64"),
    };
    format!("{attribute} p{position}: {ty}")
}

fn reading(position: usize, kind: ParamKind) -> String {
    let code = match kind {
        ParamKind::Copy => "run.see(@);",
        ParamKind::Read | ParamKind::Write | ParamKind::Host | ParamKind::Target => "run.see(*@);",
        ParamKind::WholeState => "run.see_all(@.numbers());",
        ParamKind::Time => {
            "run.see_all([nanos(@.delta()), nanos(@.elapsed()), @.steps(), @.substep().into()]);"
        }
        ParamKind::RealTime => "run.see_all([nanos(@.delta()), nanos(@.elapsed())]);",
        ParamKind::Reader => "run.see_all(@.copied());",
        ParamKind::EachByReference => "run.see_event(*@);",
        ParamKind::EachByValue => "run.see_event(@);",
        ParamKind::Clock | ParamKind::Writer | ParamKind::NextScene | ParamKind::NextTurn => "",
    };
    code.replace('@', &format!("p{position}"))
}

fn writing(position: usize, kind: ParamKind) -> String {
    let param = format!("p{position}");
    match kind {
        ParamKind::Write => format!("*{param} = planted(run.value({position}));"),
        ParamKind::Host | ParamKind::Target => format!("*{param} = run.value({position});"),
        ParamKind::WholeState => format!(
            "if run.restarts() {{ *{param} = Game::default(); }} {param}.d = run.value({position}); if let Some(new) = run.replacement() {{ {param}.scene = scene(new); }}"
        ),
        ParamKind::NextScene => {
            format!("if let Some(new) = run.next_variant(3) {{ *{param} = Some(scene(new)); }}")
        }
        ParamKind::NextTurn => {
            format!("if let Some(new) = run.next_variant(2) {{ *{param} = Some(turn(new)); }}")
        }
        ParamKind::Writer => format!("for event in run.events() {{ {param}.send(event); }}"),
        ParamKind::Clock => {
            format!("if let Some(one) = run.control() {{ control({param}, one); }}")
        }
        _ => String::new(),
    }
}

fn listing(listing: &Listing) -> String {
    let mut text = String::new();
    if let Some(phase) = &listing.order {
        text += &format!("#[order({phase})] ");
    }
    for Constraint { side: which, other } in &listing.constraints {
        text += &format!("#[{}({}?)] ", side(*which), name(*other));
    }
    for &member in &listing.except {
        text += &format!("#[except({})] ", name(member));
    }
    text += &name(listing.item);
    if !listing.bindings.is_empty() {
        let bindings = listing.bindings.iter();
        let bindings = bindings.map(|one| format!("{} = {}", place(one.key), place(one.value)));
        text += &format!("({})", list(bindings));
    }
    text
}

fn entries(entries: &[Entry]) -> String {
    list(entries.iter().map(entry))
}

fn entry(entry: &Entry) -> String {
    match entry {
        Entry::Listing(one) => listing(one),
        Entry::Module(module, _) => module_listing(module),
        Entry::Parallel(body) => format!("parallel {{ {} }}", entries(body)),
        Entry::For(header, body) => for_loop(*header, body),
        Entry::Transition(Moment::Enter, body) => format!("enter {{ {} }}", entries(body)),
        Entry::Transition(Moment::Exit, body) => format!("exit {{ {} }}", entries(body)),
        Entry::Match { choice, arms } => match_block(*choice, arms),
        Entry::Block { block, then, otherwise } => {
            let text = format!("{} {{ {} }}", header(block), entries(then));
            if otherwise.is_empty() {
                return text;
            }
            format!("{text} else {{ {} }}", entries(otherwise))
        }
    }
}

fn header(block: &Block) -> String {
    let keyword = match block.kind {
        BlockKind::If => "if",
        BlockKind::Enter => "enter",
        BlockKind::Exit => "exit",
        BlockKind::Scale => {
            let factor =
                format!("({} % 3 * {}) as f32 / 2.0", expression(block.place), block.limit);
            return format!("#[scale({factor})] if true");
        }
    };
    format!("{keyword} {} % 3 < {}", expression(block.place), block.limit)
}

fn expression(number: Place) -> String {
    format!(
        "{}{}",
        if number.is_name() || number == Place::Time { "" } else { "state." },
        place(number)
    )
}

/// A fused loop and its modules have marks around them, by which a refusal is traced to the loop.
fn marked(number: usize, text: &str) -> String {
    format!("\n{LOOP_BEGINS}{number}\n{text}\n{LOOP_ENDS}\n")
}

fn for_loop(header: Loop, body: &[Entry]) -> String {
    let units = match body {
        [Entry::Module(Module { mount: Some(Mount::Unit(_)), .. }, _)] => "unit in state.units",
        _ => "Unit { u, v, mail, parts } in state.units",
    };
    let elements = match header.over {
        Elements::Units(Iteration::Place) => units.into(),
        Elements::Units(Iteration::IterMut) => format!("{units}.iter_mut()"),
        Elements::Units(Iteration::Unknown) => format!("{units}.each_mut()"),
        Elements::Units(Iteration::Filtered) => {
            format!("{units}.iter_mut().filter(|unit| unit.u % 3 < 2)")
        }
        Elements::Parts => "part in parts".into(),
        Elements::Range(count) => format!("i in 0..{} % 3", expression(count)),
        Elements::Copies => "i in shared::OFFSETS.iter().copied()".into(),
    };
    let text = format!("for {elements} {{ {} }}", entries(body));
    match header.fused {
        Some(number) if header.goes_through_steps => {
            marked(number, &format!("#[fused(steps)] {text}"))
        }
        Some(number) => marked(number, &format!("#[fused] {text}")),
        None => text,
    }
}

fn match_block(choice: Choice, arms: &[Vec<Entry>]) -> String {
    const ROOM: &str = "Room { x, y, inbox, turn, next_turn }";
    let (subject, patterns): (String, &[&str]) = match choice.subject {
        Subject::Scene => ("state.scene".into(), &["Scene::A(ROOM)", "Scene::B(ROOM)", "Scene::C"]),
        Subject::AnyRoom => {
            ("state.scene".into(), &["Scene::A(ROOM) | Scene::B(ROOM)", "Scene::C"])
        }
        Subject::Turn => ("turn".into(), &["Turn::P(z)", "Turn::Q"]),
        Subject::Number(number) => (expression(number), &["n @ 0..500", "n"]),
        Subject::Slice => ("state.list".into(), &["[n @ 0..500, _]", "[.., n]"]),
        Subject::Constant => ("state.pair".into(), &["ORIGIN", "(_, n)"]),
        Subject::Remainder(number) => (format!("{} % 3", expression(number)), &["0", "n"]),
        Subject::IfLet(number) => {
            let [then, otherwise] = [&arms[0], &arms[1]].map(|body| entries(body));
            let subject = expression(number);
            return format!("if let n @ 0..500 = {subject} {{ {then} }} else {{ {otherwise} }}");
        }
    };
    let mut patterns: Vec<String> = patterns.iter().map(|one| one.replace("ROOM", ROOM)).collect();
    let next = if choice.subject == Subject::Scene { "state.next" } else { "next_turn" };
    if let Some(guard) = choice.guard {
        patterns[0] += &format!(" if {} % 3 < 2", expression(guard));
        patterns[arms.len() - 1] = "_".into();
    }
    let arms = patterns.iter().zip(arms).enumerate().map(|(variant, (pattern, body))| {
        let mut marks = String::new();
        if choice.has_next {
            let name = if choice.subject == Subject::Scene { "scene" } else { "turn" };
            for moment in ["enter", "exit"] {
                marks += &format!("{moment} {{ mark: || log(\"! {moment} {name} {variant}\") }}, ");
            }
        }
        format!("\n        {pattern} => {{ {marks}{} }}", entries(body))
    });
    let attribute = if choice.has_next { format!("#[next({next})] ") } else { String::new() };
    format!("{attribute}match {subject} {{ {} }}", list(arms))
}
