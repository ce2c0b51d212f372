//! Makes the schedules of one seed, compiles them as one program, and runs scripts on them.

use std::collections::BTreeSet;
use std::fmt::Write;

use fastrand::Rng;

use crate::interpreter::{self, WrongRule};
use crate::programs::{self, WITH_SERDE};
use crate::shared::{Action, Way};
use crate::spec::{Spec, Style};
use crate::{grow, modules, script, source};

const STYLES: [(Style, usize); 5] = [
    (Style::Broad, 13),
    (Style::Scenes, 6),
    (Style::OnlySteps, 2),
    (Style::Loops, 26),
    (Style::Substeps, 20),
];
pub const SCRIPTS_PER_SCHEDULE: usize = 4;

/// One schedule, driven by one script.
pub struct Case {
    pub spec: Spec,
    /// The same as it was compiled, perhaps split into modules.
    pub written: Spec,
    pub script: Vec<Action>,
    /// What the compiled schedule logged, for each of `Way::ALL`.
    traces: Vec<Vec<String>>,
    /// What the plan says that fusing did.
    pub fusings: String,
    /// What `debugged.rs` says of the debugger.
    pub verdicts: Vec<String>,
}

impl Case {
    pub fn trace(&self, way: Way) -> &[String] {
        &self.traces[way as usize]
    }
}

/// A schedule with its scripts.
struct Trial {
    spec: Spec,
    scripts: [Vec<Action>; SCRIPTS_PER_SCHEDULE],
    /// What the interpreter logs for each script, by the right rules.
    traces: [Vec<String>; SCRIPTS_PER_SCHEDULE],
}

fn trial(rng: &mut Rng, style: Style) -> Trial {
    let spec = grow::spec(rng, style);
    let scripts = std::array::from_fn(|_| script::random(&spec, rng));
    let traces =
        scripts.each_ref().map(|script| interpreter::run(&spec, script, Way::Unfused, None));
    Trial { spec, scripts, traces }
}

fn depends_on(rule: WrongRule, trial: &Trial) -> bool {
    let run = |script: &[Action]| interpreter::run(&trial.spec, script, Way::Unfused, Some(rule));
    trial.scripts.iter().zip(&trial.traces).any(|(script, trace)| run(script) != *trace)
}

/// Some rules matter in few schedules. Odd and even seeds each search for half of those.
fn trials(seed: u64) -> Vec<Trial> {
    let mut rng = Rng::with_seed(seed);
    let styles = STYLES.into_iter().flat_map(|(style, count)| std::iter::repeat_n(style, count));
    let mut trials: Vec<Trial> = styles.map(|style| trial(&mut rng, style)).collect();
    for &rule in WrongRule::ALL.iter().skip(seed as usize % 2).step_by(2) {
        if !trials.iter().any(|trial| depends_on(rule, trial)) {
            let styles = [Style::Scenes, Style::Loops, Style::Scenes, Style::Broad].repeat(100);
            let mut others = styles.into_iter().map(|style| trial(&mut rng, style));
            trials.extend(others.find(|trial| depends_on(rule, trial)));
        }
    }
    trials
}

pub fn cases(seed: u64) -> Vec<Case> {
    let (specs, scripts): (Vec<Spec>, Vec<_>) =
        trials(seed).into_iter().map(|trial| (trial.spec, trial.scripts)).unzip();
    let mut rng = Rng::with_seed(!seed);
    let maybe_split =
        |spec: &Spec| if rng.bool() { modules::split(spec, &mut rng) } else { spec.clone() };
    let mut written: Vec<Spec> = specs.iter().map(maybe_split).collect();
    let name = format!("random_{seed}");
    compile(&name, &mut written);

    let mut cases = Vec::new();
    let mut input = String::new();
    for (number, (spec, scripts)) in specs.iter().zip(scripts).enumerate() {
        for script in scripts {
            let actions: Vec<String> = script.iter().map(|action| format!("{action:?}")).collect();
            writeln!(input, "{number} {}", actions.join(";")).unwrap();
            let (spec, written) = (spec.clone(), written[number].clone());
            let (traces, fusings, verdicts) = Default::default();
            cases.push(Case { spec, written, script, traces, fusings, verdicts });
        }
    }
    let scripts = programs::scratch(&format!("{name}.txt"));
    std::fs::write(&scripts, input).unwrap();
    let program = programs::scratch(&name);
    let output = programs::expect_success(std::process::Command::new(&program).arg(scripts)).stdout;
    std::fs::remove_file(program).unwrap();

    let parts: Vec<&str> = output.split_terminator("\n\n").collect();
    assert_eq!(parts.len(), cases.len() * (Way::ALL.len() + 2));
    for (case, parts) in cases.iter_mut().zip(parts.chunks(Way::ALL.len() + 2)) {
        case.fusings = parts[0].into();
        case.traces =
            parts[1..].iter().map(|trace| trace.lines().map(String::from).collect()).collect();
        case.verdicts = case.traces.pop().unwrap();
    }
    cases
}

/// Compiles the program, after taking `steps` or `#[fused]` off the loops that the macro refuses to fuse. Any
/// other error fails the test.
fn compile(name: &str, specs: &mut [Spec]) {
    loop {
        let program = source::program(specs);
        let rustc = |emit: &str| {
            let mut rustc = WITH_SERDE.command("rustc", name, &program);
            programs::output_of(rustc.args([emit, "--error-format=short"]))
        };
        // For `dep-info`, rustc stops once the macros have run, so a refusal comes sooner.
        let Err(messages) = rustc("--emit=dep-info").and_then(|_| rustc("--emit=link")) else {
            return;
        };
        let lines: Vec<&str> = program.lines().collect();
        let prefix = format!("{name}.rs:");
        let errors: Vec<&str> =
            messages.lines().filter_map(|one| one.strip_prefix(&prefix)).collect();
        assert!(!errors.is_empty(), "{messages}");
        let mut refused = BTreeSet::new();
        for error in errors {
            let line: usize = error.split(':').next().unwrap().parse().unwrap();
            assert!(error.contains("cannot be fused"), "{name}.rs:{error}\n{}", lines[line - 1]);
            refused.insert(enclosing(&lines[..line]));
        }
        for (schedule, fused_loop) in refused {
            if !specs[schedule].keep_to_one_step(fused_loop) {
                specs[schedule].unfuse(&|number| number == fused_loop);
            }
        }
    }
}

/// The numbers of the schedule and of the innermost fused loop that are open after `lines`.
fn enclosing(lines: &[&str]) -> (usize, usize) {
    let mut schedule = 0;
    let mut open_loops = Vec::new();
    for &line in lines {
        if let Some(number) = line.strip_prefix(source::MODULE_BEGINS) {
            schedule = number.parse().unwrap();
        } else if let Some(number) = line.strip_prefix(source::LOOP_BEGINS) {
            open_loops.push(number.parse().unwrap());
        } else if line == source::LOOP_ENDS {
            open_loops.pop();
        }
    }
    (schedule, open_loops.pop().unwrap())
}
