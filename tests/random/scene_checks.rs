//! What must hold of scenes in any trace. Each scene logs `! enter scene 1` and `! exit scene 1`.

use crate::batch::{Case, SCRIPTS_PER_SCHEDULE};
use crate::layout::Layout;
use crate::shared::Way;
use crate::spec::{Moment, Style, Subject};
use crate::{CASES, source};

/// What the marks so far say.
#[derive(Clone, Copy, Default)]
struct Entered {
    scene: Option<usize>,
    turn: Option<usize>,
    /// The scene was replaced, so it need not exit.
    may_be_gone: bool,
}

/// The scene that every listing of a system stands in, if there is one.
fn home(layout: &Layout, system: usize) -> Option<usize> {
    let mut homes = layout.calls.iter().filter(|call| call.system == system).map(|call| {
        let outermost =
            call.arms.first().filter(|arm| arm.choice().is_some_and(|one| one.has_next))?;
        let runs_after_it =
            call.moment == Some(Moment::Exit) || call.arms.iter().any(|arm| arm.is_exit());
        call.variant(Subject::Scene)
            .filter(|&variant| variant == outermost.position && !runs_after_it)
    });
    let first = homes.next()??;
    homes.all(|other| other == Some(first)).then_some(first)
}

/// Returns how many changes and calls it has checked.
fn check(case: &Case) -> usize {
    let layout = Layout::new(&case.spec, None).unwrap();
    let mut now = Entered::default();
    let mut snapshot = now;
    let mut checked = 0;
    for line in case.trace(Way::Unfused) {
        let words: Vec<&str> = line.split(' ').collect();
        let holds = match words[..] {
            ["!", "enter", "scene", variant] => {
                let has_left = now.scene.is_none() || now.may_be_gone;
                now = Entered { scene: variant.parse().ok(), ..Entered::default() };
                has_left
            }
            ["!", "exit", "scene", variant] => {
                now.scene.take() == variant.parse().ok() && (now.turn.is_none() || now.may_be_gone)
            }
            ["!", "enter", "turn", variant] => {
                let old = now.turn.replace(variant.parse().unwrap());
                now.scene.is_some() && (old.is_none() || now.may_be_gone)
            }
            ["!", "exit", "turn", variant] => now.turn.take() == variant.parse().ok(),
            [system, "saw", ..] => match home(&layout, system[1..].parse().unwrap()) {
                Some(scene) => now.scene == Some(scene),
                None => {
                    now.may_be_gone |= line.ends_with("replaces the scene");
                    continue;
                }
            },
            _ => {
                match words[0] {
                    "Snapshot" => snapshot = now,
                    "Restore" => now = snapshot,
                    _ => {}
                }
                continue;
            }
        };
        assert!(holds, "at `{line}` of\n{}", source::module(&case.spec));
        now.may_be_gone |= line.ends_with("replaces the scene");
        checked += 1;
    }
    checked
}

#[test]
fn enter_and_exit_pair_up_and_nothing_runs_outside_them() {
    let checked: usize = CASES.iter().map(check).sum();
    assert!(checked > 5000, "{checked}");
}

#[test]
fn changes_in_steps_fall_on_the_same_step_at_every_frame_rate() {
    let mut changes = 0;
    for cases in
        CASES.chunks(SCRIPTS_PER_SCHEDULE).filter(|cases| cases[0].spec.style == Style::OnlySteps)
    {
        let runs = cases.iter().map(|case| {
            let is_of_steps = |line: &&String| line.starts_with('!') || line.contains(" saw");
            crate::sort_parallel_lines(
                &case.spec,
                case.trace(Way::Unfused).iter().filter(is_of_steps).cloned().collect(),
            )
        });
        let runs: Vec<Vec<String>> = runs.collect();
        // The scripts differ in length, and a parallel stretch may be cut by the end of one.
        let shared = runs
            .iter()
            .map(|run| run.iter().rposition(|line| line.starts_with('!')).unwrap())
            .min()
            .unwrap();
        for run in &runs {
            if let Some(at) = (0..shared).find(|&at| run[at] != runs[0][at]) {
                let context = &run[at.saturating_sub(60)..=at];
                panic!("{}{context:#?} and not {}", source::module(&cases[0].spec), runs[0][at]);
            }
        }
        changes += runs[0][..shared].iter().filter(|line| line.starts_with("! exit")).count();
    }
    assert!(changes > 10, "{changes}");
}
