//! Random schedules, compiled and run, against a plain interpreter of the manual's rules.
//!
//! | Module | Job |
//! |---|---|
//! | `spec` | a schedule as data |
//! | `grow` | makes a random spec |
//! | `modules` | moves its entries into nested groups, and mounts some |
//! | `script` | makes a random list of things for the caller to do |
//! | `source` | prints specs as a program, with `driver.rs` as its `main`, and `debugged.rs` to try the debugger on it |
//! | `batch` | compiles and runs that program |
//! | `phase_order`, `layout`, `order`, `validity`, `clock`, `queue`, `interpreter` | the manual's rules |
//! | `scene_checks`, `routine_checks`, `queue_checks` | what must hold in any trace, whatever the interpreter says |
//! | `shared` | what the systems compute, which the program and the interpreter both use |
//!
//! Both sides write a trace, with a line for each call of a system and for each result that the
//! caller sees. Each schedule runs in every `Way`. To try other schedules:
//!
//! ```sh
//! SEEDS=100..150 cargo test --all-features --test random -- --ignored
//! ```

mod batch;
mod clock;
mod grow;
mod interpreter;
mod layout;
mod modules;
mod order;
mod phase_order;
#[path = "../support/programs.rs"]
#[expect(dead_code, reason = "other tests use the rest")]
mod programs;
mod queue;
mod queue_checks;
mod routine_checks;
mod scene_checks;
mod script;
mod shared;
mod source;
mod spec;
mod validity;

use std::sync::LazyLock;

use batch::{Case, SCRIPTS_PER_SCHEDULE};
use interpreter::WrongRule;
use layout::Layout;
use rayon::prelude::*;
use shared::Way;
use spec::Spec;

static CASES: LazyLock<Vec<Case>> = LazyLock::new(|| {
    let other_half = std::thread::spawn(|| batch::cases(2));
    batch::cases(1).into_iter().chain(other_half.join().unwrap()).collect()
});

/// Sorts each stretch of the lines that `is_free` accepts. The lines hold what each system saw, so an
/// order that changes a result still shows.
fn sort_stretches(mut trace: Vec<String>, is_free: impl Fn(&String) -> bool) -> Vec<String> {
    trace.chunk_by_mut(|first, second| is_free(first) && is_free(second)).for_each(<[_]>::sort);
    trace
}

/// The systems of a `parallel` block may run in any order.
fn sort_parallel_lines(spec: &Spec, trace: Vec<String>) -> Vec<String> {
    let layout = Layout::new(spec, None).unwrap();
    let parallel = layout.calls.iter().filter(|call| call.is_parallel);
    let names: Vec<String> = parallel.map(|call| format!("s{} ", call.system)).collect();
    sort_stretches(trace, |line| names.iter().any(|name| line.starts_with(name)))
}

/// Describes the first line at which the interpreter and the compiled schedule disagree.
fn disagreement(case: &Case, way: Way, wrong_rule: Option<WrongRule>) -> Option<String> {
    // Fusing a loop, or splitting it for an observer, changes the order within an update.
    let sorted = |trace: Vec<String>| match way {
        Way::Unfused => sort_parallel_lines(&case.spec, trace),
        _ => sort_stretches(trace, |line| line.contains(" saw")),
    };
    let expected = sorted(interpreter::run(&case.spec, &case.script, way, wrong_rule));
    let unmarked = case.trace(way).iter().filter(|line| !line.starts_with('!'));
    let actual = sorted(unmarked.cloned().collect());
    let longest = expected.len().max(actual.len());
    let line = (0..longest).find(|&line| expected.get(line) != actual.get(line))?;
    Some(format!(
        "{}\n{way:?}: after\n{}\nthe interpreter has {:?}\nand the schedule has {:?}",
        source::module(&case.written),
        expected[line.saturating_sub(12)..line].join("\n"),
        expected.get(line),
        actual.get(line),
    ))
}

fn assert_agreement(cases: &[Case]) {
    let mut reports = Vec::new();
    for schedule in cases.chunks(SCRIPTS_PER_SCHEDULE) {
        let spec = &schedule[0].spec;
        // As the manual says, a panic shows that an observed loop runs once for each system.
        let panics_in_a_loop = Layout::new(spec, None)
            .unwrap()
            .calls
            .iter()
            .any(|call| call.loop_from(0).is_some() && spec.systems[call.system].may_panic);
        let ways = Way::ALL.into_iter().filter(|&way| way != Way::Observed || !panics_in_a_loop);
        let mut runs = ways.flat_map(|way| schedule.iter().map(move |case| (case, way)));
        reports.extend(runs.find_map(|(case, way)| disagreement(case, way, None)));
    }
    if let Some(shortest) = reports.iter().min_by_key(|report| report.len()) {
        panic!("{} schedules disagree, such as:\n{shortest}", reports.len());
    }
}

#[test]
fn compiled_schedules_follow_the_manual() {
    assert_agreement(&CASES);
}

#[test]
#[ignore = "it tries the range of seeds in SEEDS, each with a batch of schedules"]
fn so_do_those_of_other_seeds() {
    let seeds = std::env::var("SEEDS").expect("set SEEDS to a range, such as 100..150");
    let (start, end) = seeds.split_once("..").unwrap();
    for seed in start.parse().unwrap()..end.parse().unwrap() {
        println!("seed {seed}");
        let cases = batch::cases(seed);
        assert_agreement(&cases);
        assert_right_verdicts(&cases);
    }
}

fn assert_right_verdicts(cases: &[Case]) {
    let report = |case: &Case| {
        let wrong = case.verdicts.iter().find(|line| line.starts_with("wrong"))?;
        Some(format!("{}\n{:?}\n{wrong}", source::module(&case.written), case.script))
    };
    let reports: Vec<String> = cases.iter().filter_map(report).collect();
    if let Some(shortest) = reports.iter().min_by_key(|report| report.len()) {
        panic!("the debugger is wrong about {} schedules, such as:\n{shortest}", reports.len());
    }
}

#[test]
fn the_debugger_passes_correct_games_and_names_planted_bugs() {
    assert_right_verdicts(&CASES);
    for (verdict, least) in
        [("passed", 250), ("same", 100), ("named exactly", 80), ("named the run", 20)]
    {
        let count =
            CASES.iter().flat_map(|case| &case.verdicts).filter(|line| *line == verdict).count();
        assert!(count >= least, "only {count} verdicts are `{verdict}`");
    }
}

#[test]
fn each_wrong_rule_is_noticed() {
    let is_missed = |&&rule: &&WrongRule| {
        CASES.iter().all(|case| disagreement(case, Way::Unfused, Some(rule)).is_none())
    };
    let missed: Vec<_> = WrongRule::ALL.par_iter().filter(is_missed).collect();
    assert!(missed.is_empty(), "no schedule tells these from the manual's rules: {missed:?}");
}

#[test]
fn the_schedules_use_every_feature() {
    let modules =
        CASES.iter().step_by(SCRIPTS_PER_SCHEDULE).map(|case| source::module(&case.written));
    let modules: Vec<String> = modules.collect();
    for feature in source::FEATURES {
        let count = modules.iter().filter(|module| module.contains(feature)).count();
        assert!(count >= 3, "only {count} schedules have `{feature}`");
    }
}

#[test]
fn several_schedules_have_each_kind_of_fusing() {
    let schedules = || CASES.iter().step_by(SCRIPTS_PER_SCHEDULE);
    for kind in [
        "through the steps",
        "through the repeats",
        r#""through the steps", "through the repeats""#,
    ] {
        let count = schedules().filter(|case| case.fusings.contains(kind)).count();
        assert!(count >= 3, "only {count} schedules are fused {kind}");
    }
    let stands_later = |case: &&Case| {
        let phases = Layout::new(&case.spec, None).unwrap().phases;
        phases.iter().enumerate().any(|(at, own)| {
            let fused_into = |later: &phase_order::Phase| {
                format!(r#"("{}", ["fused into {}""#, own.name, later.name)
            };
            phases[at + 1..].iter().any(|later| case.fusings.contains(&fused_into(later)))
        })
    };
    let count = schedules().filter(stands_later).count();
    assert!(count >= 3, "only {count} loops stand later than their first system");
    let nests_steps = |case: &&Case| {
        Layout::new(&case.spec, None).unwrap().calls.iter().any(|call| {
            let loops = call.arms.iter().filter_map(layout::Arm::as_loop);
            loops.filter(|header| header.fused.is_some() && header.goes_through_steps).count() > 1
        })
    };
    let count = schedules().filter(nests_steps).count();
    assert!(count >= 3, "only {count} schedules take an inner loop through the steps");
}

#[test]
fn fusing_and_observing_change_the_order_of_many_schedules() {
    for (way, other) in [(Way::Plain, Way::Unfused), (Way::Observed, Way::Unfused)] {
        let is_reordered = |schedule: &&[Case]| {
            let sorted =
                |case: &Case, way| sort_parallel_lines(&case.spec, case.trace(way).to_vec());
            schedule.iter().any(|case| sorted(case, way) != sorted(case, other))
        };
        let count = CASES.chunks(SCRIPTS_PER_SCHEDULE).filter(is_reordered).count();
        assert!(count >= 12, "only {count} schedules run in another order when {way:?}");
    }
}
