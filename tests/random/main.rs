//! Random schedules, compiled and run, against a plain interpreter of the manual's rules.
//!
//! | Module | Job |
//! |---|---|
//! | `spec` | a schedule as data |
//! | `grow` | makes a random spec |
//! | `script` | makes a random list of things for the caller to do |
//! | `source` | prints specs as a program, with `driver.rs` as its `main` |
//! | `layout`, `validity`, `clock`, `queue`, `interpreter` | the manual's rules |
//! | `scene_checks` | what must hold of scenes in any trace, whatever the interpreter says |
//! | `shared` | what the systems compute, which the program and the interpreter both use |
//!
//! Both sides write a trace, with a line for each call of a system and for each result that the
//! caller sees. `SEED=7 cargo test --test random` tries other schedules.

mod clock;
mod grow;
mod interpreter;
mod layout;
#[path = "../support/programs.rs"]
#[expect(dead_code, reason = "other tests use the rest")]
mod programs;
mod queue;
mod scene_checks;
mod script;
mod shared;
mod source;
mod spec;
mod validity;

use std::fmt::Write;
use std::sync::LazyLock;

use interpreter::WrongRule;
use shared::Action;
use spec::Spec;

const SCHEDULES: usize = 40;
const SCRIPTS_PER_SCHEDULE: usize = 6;

/// One schedule, driven by one script.
struct Case {
    spec: Spec,
    script: Vec<Action>,
    /// The trace of the compiled schedule.
    trace: Vec<String>,
}

static CASES: LazyLock<Vec<Case>> = LazyLock::new(compile_and_run);

fn compile_and_run() -> Vec<Case> {
    let seed = std::env::var("SEED").map_or(1, |seed| seed.parse().unwrap());
    let mut rng = fastrand::Rng::with_seed(seed);
    let specs: Vec<Spec> =
        (0..SCHEDULES).map(|number| grow::spec(&mut rng, number % 10 == 9)).collect();

    let mut cases = Vec::new();
    let mut input = String::new();
    for (number, spec) in specs.iter().enumerate() {
        for _ in 0..SCRIPTS_PER_SCHEDULE {
            let script = script::random(spec, &mut rng);
            let actions: Vec<String> = script.iter().map(|action| format!("{action:?}")).collect();
            writeln!(input, "{number} {}", actions.join(";")).unwrap();
            cases.push(Case { spec: spec.clone(), script, trace: Vec::new() });
        }
    }
    let file = programs::scratch("scripts.txt");
    std::fs::write(&file, input).unwrap();

    let program = source::program(&specs);
    let output =
        programs::expect_success(programs::WITH_SERDE.program("random", &program, &[]).arg(file))
            .stdout;
    let traces: Vec<&str> = output.split_terminator("\n\n").collect();
    assert_eq!(traces.len(), cases.len());
    for (case, trace) in cases.iter_mut().zip(traces) {
        case.trace = trace.lines().map(String::from).collect();
    }
    cases
}

/// Systems of a `parallel` block may run in any order, so each stretch of their lines is sorted.
/// The lines hold what each system saw, so a fork that changes a result still shows.
fn sort_parallel_lines(spec: &Spec, mut trace: Vec<String>) -> Vec<String> {
    let layout = layout::Layout::new(spec, None).unwrap();
    let names: Vec<String> = layout
        .calls
        .iter()
        .filter(|call| call.is_parallel)
        .map(|call| format!("s{} ", call.system))
        .collect();
    let is_parallel = |line: &String| names.iter().any(|name| line.starts_with(name));
    for stretch in trace.chunk_by_mut(|first, second| is_parallel(first) && is_parallel(second)) {
        stretch.sort();
    }
    trace
}

/// Describes the first line at which the interpreter and the compiled schedule disagree.
fn disagreement(case: &Case, wrong_rule: Option<WrongRule>) -> Option<String> {
    let expected = interpreter::run(&case.spec, &case.script, wrong_rule);
    let expected = sort_parallel_lines(&case.spec, expected);
    let unmarked = case.trace.iter().filter(|line| !line.starts_with('!')).cloned().collect();
    let actual = sort_parallel_lines(&case.spec, unmarked);
    let longest = expected.len().max(actual.len());
    let line = (0..longest).find(|&line| expected.get(line) != actual.get(line))?;
    Some(format!(
        "{}\nafter\n{}\nthe interpreter has {:?}\nand the schedule has {:?}",
        source::module(&case.spec),
        expected[line.saturating_sub(12)..line].join("\n"),
        expected.get(line),
        actual.get(line),
    ))
}

#[test]
fn compiled_schedules_follow_the_manual() {
    for case in CASES.iter() {
        if let Some(report) = disagreement(case, None) {
            panic!("{report}");
        }
    }
}

#[test]
fn each_wrong_rule_is_noticed() {
    for &rule in WrongRule::ALL {
        let is_noticed = CASES.iter().any(|case| disagreement(case, Some(rule)).is_some());
        assert!(is_noticed, "no schedule tells {rule:?} from the manual's rule");
    }
}

#[test]
fn the_schedules_use_every_feature() {
    let modules = CASES.iter().step_by(SCRIPTS_PER_SCHEDULE).map(|case| source::module(&case.spec));
    let modules: Vec<String> = modules.collect();
    for feature in source::FEATURES {
        let count = modules.iter().filter(|module| module.contains(feature)).count();
        assert!(count >= 3, "only {count} schedules have `{feature}`");
    }
}
