// A part of the generated program: tries `phases-debug` on a schedule, with and without a planted bug.

use phases_debug::{Comparison, Recorder, check};

/// No system writes this by itself.
const WRONG: u64 = 777_777;

/// How many more numbers are written before the wrong one. Only a system with a number to write counts.
static WRITES_LEFT: Mutex<Option<u32>> = Mutex::new(None);

/// The clock's steps have been set since a method last ended.
static HAS_JUMPED: Mutex<bool> = Mutex::new(false);

fn planted(value: u64) -> u64 {
    let mut left = WRITES_LEFT.lock().unwrap();
    let is_due = *left == Some(0);
    *left = left.and_then(|count| count.checked_sub(1));
    if is_due { WRONG } else { value }
}

/// Where a run has put the wrong number, as found without `phases-debug`.
#[derive(Debug)]
struct Bug {
    run: SystemRun,
    /// The run was of one call, so nothing else of it can differ.
    is_one_call: bool,
    path: String,
}

/// The path of the wrong number in a state.
fn path_of_wrong(value: &serde_json::Value) -> Option<String> {
    match value {
        serde_json::Value::Array(items) => items
            .iter()
            .enumerate()
            .find_map(|(at, item)| Some(format!("[{at}]{}", path_of_wrong(item)?))),
        serde_json::Value::Object(fields) => fields
            .iter()
            .find_map(|(name, field)| Some(format!(".{name}{}", path_of_wrong(field)?))),
        _ => (value == WRONG).then(String::new),
    }
}

impl Watch {
    /// Notes the bug, if the run that has just ended planted it.
    fn look_for_bug(&mut self, run: SystemRun, calls: usize, game: &Game) {
        if self.awaits_bug && WRITES_LEFT.lock().unwrap().is_none() {
            self.awaits_bug = false;
            let path = path_of_wrong(&serde_json::to_value(game).unwrap());
            self.bug =
                path.map(|path| Bug { run, is_one_call: calls == 1, path: path[1..].into() });
        }
    }
}

/// Follows a script with `recorder` watching. The result has the bug, if one was planted in the state.
fn recorded(
    new: fn(Way) -> Box<dyn Schedule>,
    script: impl IntoIterator<Item = Action>,
    bug_after: Option<u32>,
    recorder: &mut Recorder<Game>,
) -> Watch {
    *WRITES_LEFT.lock().unwrap() = bug_after;
    *HAS_JUMPED.lock().unwrap() = false;
    let watch = Watch {
        recorder: Some(std::mem::take(recorder)),
        awaits_bug: bug_after.is_some(),
        ..Watch::default()
    };
    let mut watch = play(new(Way::Observed), Way::Observed, &Vec::from_iter(script), watch);
    *recorder = watch.recorder.take().unwrap();
    *WRITES_LEFT.lock().unwrap() = None;
    TRACE.lock().unwrap().clear();
    watch
}

/// A line for each verdict. That of a wrong one begins with `wrong`.
fn verdicts(
    new: fn(Way) -> Box<dyn Schedule>,
    script: &[Action],
    has_only_steps: bool,
) -> Vec<String> {
    let (recorder, length) = (Recorder::new(), Duration::from_millis(400));
    let script = &script[..script.len().min(40)];
    let follow =
        |recorder: &mut Recorder<Game>, _| drop(recorded(new, script.to_vec(), None, recorder));
    let update = |elapsed: Duration| Action::Update(elapsed.as_millis() as u64);
    let mut outcomes = vec![
        check::deterministic(&recorder, length, follow),
        check::rendering_changes_nothing(&recorder, length, follow),
        check::survives_saving(
            &recorder,
            length,
            || (new(Way::Observed), Game::default(), 0),
            |(run, game, host), elapsed, recorder| {
                let watch = Watch { recorder: Some(std::mem::take(recorder)), ..Watch::default() };
                TRACE.lock().unwrap().clear();
                let mut caller =
                    Caller { world: World { game: game.clone() }, host: *host, target: 0, watch };
                log_result(|| run.call(update(elapsed), true, &mut caller));
                (*game, *host, *recorder) =
                    (caller.world.game, caller.host, caller.watch.recorder.unwrap());
            },
            |(run, game, host)| {
                serde_json::to_value(game).map(|game| (run.snapshot(), game, *host))
            },
            |(run, game, host)| {
                let mut run = run.snapshot();
                run.save_and_load();
                serde_json::from_value(game.clone()).map(|game| (run, game, *host))
            },
        ),
    ];
    if has_only_steps {
        let by_frames = |recorder: &mut Recorder<Game>, frames: check::Frames| {
            recorded(new, frames.map(update), None, recorder);
        };
        outcomes.push(check::frame_rate_independent(&recorder, length * 3, by_frames));
    }
    let mut lines = Vec::from_iter(outcomes.into_iter().map(|outcome| {
        match outcome.map_err(|one| one.to_string()) {
            Ok(()) => "passed".into(),
            Err(why)
                if why.starts_with("no render system ran")
                    || why.contains("no system to compare") =>
            {
                why
            }
            Err(why) => format!("wrong: {why}"),
        }
    }));

    // A difference in a frame that is undone is none to `diff`.
    let goes_back = |action: &Action| {
        matches!(action, Action::Restore | Action::Clock(Control::SetSteps(_) | Control::Replace))
    };
    let record = |bug_after: Option<u32>| {
        let mut recorder = Recorder::new();
        let watch = recorded(
            new,
            script.iter().copied().filter(|one| !goes_back(one)),
            bug_after,
            &mut recorder,
        );
        (recorder.finish(), watch)
    };
    let (plain, Watch { seems_rolled_back, .. }) = record(None);
    lines.push(match plain.compare(&record(None).0) {
        Comparison::Same { .. } => "same".into(),
        other => format!("wrong: {other:?}"),
    });
    for bug_after in [0, 3, 11, 40] {
        let (faulty, watch) = record(Some(bug_after));
        let Some(bug) = watch.bug.filter(|_| !seems_rolled_back && !watch.seems_rolled_back) else {
            continue;
        };
        let found = plain.first_difference(&faulty);
        let is_right = found.as_ref().is_some_and(|found| {
            let is_of_run = |name: &str| bug.run.systems().any(|one| one.name() == name);
            let is_exact = found.path() == bug.path && !found.system().contains('+');
            found.steps() == bug.run.steps()
                && found.system().split(" + ").all(is_of_run)
                && (is_exact || !bug.is_one_call)
        });
        lines.push(match (is_right, bug.is_one_call) {
            (true, true) => "named exactly".into(),
            (true, false) => "named the run".into(),
            (false, _) => format!("wrong: {found:?}, and not {bug:?}"),
        });
    }
    TRACE.lock().unwrap().clear();
    lines
}
