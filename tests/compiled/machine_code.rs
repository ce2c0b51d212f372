//! No dynamic dispatch, and vector instructions, by the optimized LLVM IR.

use std::collections::{BTreeMap, BTreeSet};

use crate::programs::{Libraries, expect_success, scratch};
use crate::{DEFAULT, read};

const PROBES: &str = r#"
#[unsafe(no_mangle)]
#[inline(never)]
pub fn scheduled_frame(run: &mut GameLoop, game: &mut Game, target: &mut (Sum, Sum), elapsed: Duration) {
    run.frame(game, target, elapsed);
    run.tick(game);
}

#[unsafe(no_mangle)]
#[inline(never)]
pub fn boxed_frame(systems: &mut [Box<dyn FnMut(&mut Game)>], game: &mut Game) {
    #[inline(never)]
    fn run(systems: &mut [Box<dyn FnMut(&mut Game)>], game: &mut Game) {
        systems.iter_mut().for_each(|system| system(game));
    }
    run(systems, game);
}

fn main() {
    std::hint::black_box((scheduled_frame as fn(_, _, _, _), boxed_frame as fn(_, _)));
}
"#;

/// What each defined function calls: `@name`, or `%value` for an indirect call.
fn callees(ir: &str) -> BTreeMap<&str, Vec<&str>> {
    /// The first name with an argument list behind it.
    fn called(line: &str) -> Option<&str> {
        line.match_indices(['@', '%']).find_map(|(at, _)| {
            let name = &line[at..];
            let is_part = |letter: char| letter.is_alphanumeric() || "@%_.$-".contains(letter);
            let end = if name[1..].starts_with('"') {
                name[2..].find('"')? + 3
            } else {
                name.find(|l| !is_part(l))?
            };
            name[end..].starts_with('(').then(|| &name[..end])
        })
    }
    let functions = ir.split("\ndefine ").skip(1).map(|function| {
        let (head, body) = function.split_once("\n}").unwrap().0.split_once('\n').unwrap();
        let calls = body.lines().filter(|line| {
            !line.starts_with(';') && (line.contains(" call ") || line.contains(" invoke "))
        });
        (
            called(head).unwrap(),
            calls
                .filter(|line| !line.contains(" asm "))
                .map(|line| called(line).expect(line))
                .collect(),
        )
    });
    functions.collect()
}

/// All calls that `root` leads to, through every function that the IR defines.
fn reached<'a>(callees: &BTreeMap<&'a str, Vec<&'a str>>, root: &str) -> BTreeSet<&'a str> {
    let (mut seen, mut open) = (BTreeSet::new(), callees[root].clone());
    while let Some(name) = open.pop() {
        if seen.insert(name) {
            open.extend(callees.get(name).into_iter().flatten());
        }
    }
    seen
}

fn optimized_ir(libraries: &Libraries, name: &str, source: &str) -> String {
    let options = ["-Copt-level=3", "-Ccodegen-units=1", "--emit=llvm-ir"];
    expect_success(libraries.command("rustc", name, source).args(options));
    std::fs::read_to_string(scratch(&format!("{name}.ll"))).unwrap()
}

#[test]
fn a_fused_loop_over_columns_is_one_loop_of_vector_instructions() {
    let source = read("tests/expand/loops.rs").replace(
        "fn main() {}",
        "#[unsafe(no_mangle)] #[inline(never)]
        pub fn step(run: &mut GameLoop, game: &mut Game) { run.tick(game); }
        fn main() { std::hint::black_box(step as fn(_, _)); }",
    );
    let ir = optimized_ir(&DEFAULT, "vectors", &source);
    let function = ir.split("\ndefine ").find(|function| function.contains("@step(")).unwrap();
    let is_vector = |block: &&str| {
        block.lines().any(|line| line.contains("store <") && line.contains("x float>"))
    };
    let blocks: Vec<&str> = function.split("\n\n").filter(is_vector).collect();
    assert_eq!(blocks.len(), 1, "{function}");
    // `pull` subtracts, `integrate` adds and `bounce` takes the magnitude.
    for instruction in ["fsub <", "fadd <", "@llvm.fabs.v"] {
        assert!(blocks[0].contains(instruction), "no `{instruction}` in {}", blocks[0]);
    }
}

#[test]
#[cfg(all(feature = "simd", target_arch = "x86_64"))]
fn the_manuals_fast_loop_has_wide_vectors_in_a_build_for_the_default_target() {
    let page = read("docs/loops.md");
    let source = crate::code_block(page.split_once("## The fast layout").unwrap().1, "rust");
    // The optimizer must not know the number of steps.
    let source = source.replace("0.05)", "std::hint::black_box(0.05))");
    let widest_sum = |name: &str, source: &str| {
        let ir = optimized_ir(&crate::programs::WITH_SIMD, name, source);
        [16, 8, 4].into_iter().find(|lanes| ir.contains(&format!("fadd <{lanes} x float>")))
    };
    assert_eq!(widest_sum("narrow", &source.replace("simd: widest,", "")), Some(4));
    assert!(widest_sum("wide", &source) >= Some(8));
}

#[test]
fn a_frame_with_everything_has_no_indirect_call_and_a_boxed_one_has() {
    let source = read("tests/expand/composed.rs").replace("fn main() {}", PROBES);
    let ir = optimized_ir(&DEFAULT, "machine_code", &source);
    let callees = callees(&ir);
    let indirect =
        |root| reached(&callees, root).iter().filter(|name| name.starts_with('%')).count();
    assert!(
        reached(&callees, "@scheduled_frame").iter().any(|name| name.contains("take_in_adjusted")),
        "this is the frame"
    );
    assert_eq!(indirect("@scheduled_frame"), 0);
    assert_eq!(indirect("@boxed_frame"), 1);
}
