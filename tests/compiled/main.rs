//! Tests that run the compiler on a program and look at what it makes.

mod expansion;
mod forks;
mod lints;
mod machine_code;
mod manual;
mod scale;
#[path = "../support/snapshot.rs"]
mod snapshot;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// A package that depends on `phases` with its default features, and has a binary for each test.
fn package() -> &'static Path {
    static FOLDER: OnceLock<PathBuf> = OnceLock::new();
    FOLDER.get_or_init(|| {
        let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("programs");
        std::fs::create_dir_all(folder.join("src/bin")).unwrap();
        let manifest = format!(
            "[workspace]\n[package]\nname = 'programs'\nedition = '2024'\n[dependencies]\nphases.path = {ROOT:?}\nrayon = '1'\n"
        );
        std::fs::write(folder.join("Cargo.toml"), manifest).unwrap();
        std::fs::copy(Path::new(ROOT).join("Cargo.lock"), folder.join("Cargo.lock")).unwrap();
        folder
    })
}

/// Runs `cargo COMMAND --bin NAME REST` on `source`, and returns its output and its messages.
fn cargo(command: &str, name: &str, source: &str, rest: &[&str]) -> (String, String) {
    std::fs::write(package().join(format!("src/bin/{name}.rs")), source).unwrap();
    let output = Command::new(env!("CARGO"))
        .args([
            command,
            "--quiet",
            "--offline",
            "--color=never",
            "--target-dir=target",
            "--bin",
            name,
        ])
        .args(rest)
        .current_dir(package())
        // Lets stable rustc print that one binary's expansion, as `cargo expand` does.
        .env("RUSTC_BOOTSTRAP", "expansion")
        .output()
        .unwrap();
    let [out, messages] =
        [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    assert!(output.status.success(), "{messages}");
    (out, messages)
}

fn read(file: &str) -> String {
    std::fs::read_to_string(Path::new(ROOT).join(file)).unwrap().replace("\r\n", "\n")
}

/// A page's first code block in that language.
fn code_block<'a>(page: &'a str, language: &str) -> &'a str {
    page.split("```")
        .skip(1)
        .step_by(2)
        .find_map(|block| block.strip_prefix(language)?.strip_prefix('\n'))
        .unwrap()
}
