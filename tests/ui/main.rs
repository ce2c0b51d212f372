//! One mistake per file in the folders here, with the compiler's output beside it.
//!
//! After a change, `TRYBUILD=overwrite cargo test --all-features --test ui` rewrites the outputs.
//! Read them: they are the user interface.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::Command;

fn cases() -> Vec<PathBuf> {
    let mut cases = Vec::new();
    for entry in std::fs::read_dir(".").unwrap() {
        let topic = PathBuf::from(entry.unwrap().file_name());
        if topic.is_dir() && (cfg!(feature = "hecs") || !topic.ends_with("hecs")) {
            cases.extend(std::fs::read_dir(topic).unwrap().map(|file| file.unwrap().path()));
        }
    }
    cases.retain(|file| file.extension().is_some_and(|extension| extension == "rs"));
    cases.sort();
    cases
}

#[rustversion::attr(not(stable(1.95)), ignore = "the outputs are worded as Rust 1.95 words them")]
#[test]
fn each_mistake_gives_its_error() {
    let tests = trybuild::TestCases::new();
    cases().into_iter().for_each(|case| tests.compile_fail(case));
}

/// Holds for every compiler, whatever its words.
#[rustversion::attr(stable(1.95), ignore = "the exact outputs are compared, which shows more")]
#[test]
fn each_mistake_fails_to_compile() {
    let here = Path::new(env!("CARGO_MANIFEST_DIR"));
    let root = here.join("../..");
    let plugin = root.join("tests/fixtures/plugin");
    let mut manifest = format!(
        "[workspace]\n[package]\nname = 'mistakes'\nedition = '2024'\n[dependencies]\n\
         fixture-plugin.path = {plugin:?}\nrayon = '1'\nphases.path = {root:?}\n"
    );
    if cfg!(feature = "hecs") {
        manifest += "phases.features = ['hecs']\nhecs-macros = '0.11'\n";
        manifest += "hecs = { version = '0.11', default-features = false }\n";
    }
    // A program that compiles shows that the cases do not fail for a reason that they share.
    manifest +=
        &format!("[[bin]]\nname = 'control'\npath = {:?}\n", root.join("examples/breakout.rs"));
    let name = |case: &Path| case.with_extension("").to_str().unwrap().replace(['/', '\\'], "-");
    for case in cases() {
        manifest += &format!("[[bin]]\nname = '{}'\npath = {:?}\n", name(&case), here.join(&case));
    }
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("mistakes");
    std::fs::create_dir_all(&folder).unwrap();
    std::fs::write(folder.join("Cargo.toml"), manifest).unwrap();
    std::fs::copy(root.join("Cargo.lock"), folder.join("Cargo.lock")).unwrap();

    let output = Command::new(env!("CARGO"))
        .args(["check", "--offline", "--bins", "--keep-going", "--color=never"])
        .current_dir(folder)
        .output()
        .unwrap();
    let messages = String::from_utf8(output.stderr).unwrap();
    let failures = messages.split("error: could not compile `mistakes` (bin \"").skip(1);
    let refused: BTreeSet<String> =
        failures.map(|rest| rest.split('"').next().unwrap().to_owned()).collect();
    assert_eq!(refused, cases().iter().map(|case| name(case)).collect(), "{messages}");
}
