//! Each system of `Startup`, `Shutdown`, `enter { }` and `exit { }` that is due runs exactly once,
//! whichever systems fail or panic.

use std::collections::BTreeMap;

use crate::batch::Case;
use crate::layout::Layout;
use crate::phase_order::Runs;
use crate::shared::Way;
use crate::spec::{Moment, Subject};
use crate::{CASES, source};

/// The systems that stand once in the schedule, in a routine and in no other block. Each comes with the
/// name of its routine, which for a scene is the mark that it logs first.
fn routines_of_systems(layout: &Layout) -> Vec<(String, String)> {
    let is_only = |system| layout.calls.iter().filter(|call| call.system == system).count() == 1;
    let calls = layout.calls.iter().filter(|call| is_only(call.system));
    let named = calls.filter_map(|call| {
        let routine = match (call.moment, layout.phases[call.phase].runs, call.arms.len()) {
            (None, Runs::Startup, 0) => "Startup".to_owned(),
            (None, Runs::Shutdown, 0) => "Shutdown".to_owned(),
            (Some(moment), _, 1) => {
                let keyword = if moment == Moment::Enter { "enter" } else { "exit" };
                format!("! {keyword} scene {}", call.variant(Subject::Scene)?)
            }
            _ => return None,
        };
        Some((format!("s{}", call.system), routine))
    });
    named.collect()
}

/// Returns how many counts it has compared after a failure in a routine.
fn check(case: &Case) -> usize {
    let routines = routines_of_systems(&Layout::new(&case.spec, None).unwrap());
    // How often each system has run, and each routine has become due.
    let mut counts: BTreeMap<&str, usize> = BTreeMap::from([("Startup", 1)]);
    let (mut snapshot, mut action) = (counts.clone(), "");
    let (mut has_failed, mut checked) = (false, 0);
    for line in case.trace(Way::Unfused) {
        let first_word = line.split([' ', '(']).next().unwrap();
        match first_word {
            "Snapshot" => snapshot = counts.clone(),
            "Restore" => counts = snapshot.clone(),
            "Render" | "Shutdown" | "Update" | "Tick" => action = first_word,
            "!" => *counts.entry(line).or_default() += 1,
            "failure" | "panic" => has_failed = true,
            system if line.contains(" saw") => *counts.entry(system).or_default() += 1,
            _ => {}
        }
        // The systems of a scene that was replaced have nothing left to run on.
        if line.ends_with("replaces the scene") {
            break;
        }
        let has_updated = line.ends_with(" dropped");
        if has_updated {
            counts.insert("started", 1);
        }
        let has_shut_down =
            line == "done" && action == "Shutdown" && counts.contains_key("started");
        for (system, routine) in &routines {
            let count = |name: &str| counts.get(name).copied().unwrap_or(0);
            let (due, is_over) = match routine.as_str() {
                "Shutdown" => (1, has_shut_down),
                _ => (count(routine), has_updated),
            };
            let is_right = if is_over { count(system) == due } else { count(system) <= due };
            assert!(is_right, "{system} at `{line}`: {counts:?}\n{}", source::module(&case.spec));
            checked += usize::from(is_over && has_failed && due > 0);
        }
    }
    checked
}

#[test]
fn each_system_of_a_routine_runs_exactly_once() {
    let checked: usize = CASES.iter().map(check).sum();
    assert!(checked > 500, "{checked}");
}
