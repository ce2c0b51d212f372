//! Compiles and runs programs that tests write.
//!
//! cargo builds the libraries once. The programs go straight to rustc, because cargo locks its target
//! folder, and would compile only one at a time.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

/// The repository.
pub const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/..");
const SCRATCH: &str = env!("CARGO_TARGET_TMPDIR");

/// The arguments with which rustc finds some libraries.
pub struct Libraries(Vec<OsString>);

/// `phases` with its default features, `fixture_plugin` and `rayon`.
pub static DEFAULT: LazyLock<Libraries> = LazyLock::new(|| Libraries::build("default", ""));

/// The same with the `serde` feature, and `fastrand`, `phases_debug`, `serde` and `serde_json`.
pub static WITH_SERDE: LazyLock<Libraries> = LazyLock::new(|| {
    let debugger = Path::new(ROOT).join("phases-debug");
    let more = format!(
        "phases.features = ['serde']\nfastrand = '2'\nserde_json = '1'\n\
         serde = {{ version = '1', features = ['derive'] }}\n\
         phases-debug = {{ path = {debugger:?}, default-features = false }}\n"
    );
    Libraries::build("with_serde", &more)
});

/// The same as the first, and the crates that the manual recommends for fast loops.
pub static WITH_SIMD: LazyLock<Libraries> =
    LazyLock::new(|| Libraries::build("with_simd", "fearless_simd = '1'\nsoa-rs = '1'\n"));

/// What a command printed.
#[derive(Debug)]
pub struct Printed {
    pub stdout: String,
    pub stderr: String,
}

/// A path for a file that a test writes.
pub fn scratch(file: &str) -> PathBuf {
    Path::new(SCRATCH).join(file)
}

/// `Err` with its error output if the command fails.
pub fn output_of(command: &mut Command) -> Result<Printed, String> {
    let output = command.output().unwrap();
    let [stdout, stderr] =
        [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    if output.status.success() { Ok(Printed { stdout, stderr }) } else { Err(stderr) }
}

/// What a command prints, which must succeed.
pub fn expect_success(command: &mut Command) -> Printed {
    output_of(command).unwrap_or_else(|messages| panic!("{messages}"))
}

impl Libraries {
    fn build(name: &str, more_dependencies: &str) -> Self {
        let plugin = Path::new(ROOT).join("tests/fixtures/plugin");
        // serde turns on syn's default features. With those in every set, the macros are built once.
        let manifest = format!(
            "[workspace]\n[profile.dev]\ndebug = false\nincremental = false\n\
             [build-dependencies.syn]\nversion = '3'\n\
             [package]\nname = '{name}'\nedition = '2024'\n[lib]\npath = 'lib.rs'\n[dependencies]\n\
             fixture-plugin.path = {plugin:?}\nrayon = '1'\nphases.path = {ROOT:?}\n{more_dependencies}"
        );
        let folder = scratch(name);
        std::fs::create_dir_all(&folder).unwrap();
        std::fs::write(folder.join("Cargo.toml"), &manifest).unwrap();
        std::fs::write(folder.join("lib.rs"), "").unwrap();
        std::fs::copy(Path::new(ROOT).join("Cargo.lock"), folder.join("Cargo.lock")).unwrap();

        let mut cargo = Command::new(env!("CARGO"));
        cargo.args(["build", "--offline", "--message-format=json-render-diagnostics"]);
        cargo.arg("--target-dir").arg(scratch("libraries")).current_dir(folder);
        let mut arguments = vec!["-L".into(), scratch("libraries/debug/deps").into()];
        for line in expect_success(&mut cargo).stdout.lines() {
            let report: serde_json::Value = serde_json::from_str(line).unwrap();
            let library = report["target"]["name"].as_str().unwrap_or_default();
            let is_offered = manifest
                .replace('-', "_")
                .lines()
                .any(|line| line.split([' ', '.']).next() == Some(library));
            if report["reason"] == "compiler-artifact" && is_offered {
                let file = report["filenames"][0].as_str().unwrap();
                arguments.extend(["--extern".into(), format!("{library}={file}").into()]);
            }
        }
        Self(arguments)
    }

    /// A call of `rustc` or `rustdoc` on `source`, as the crate `name`.
    pub fn command(&self, tool: &str, name: &str, source: &str) -> Command {
        let file = format!("{name}.rs");
        std::fs::write(scratch(&file), source).unwrap();
        let mut command = Command::new(Path::new(env!("CARGO")).with_file_name(tool));
        command.args([&file, "--edition=2024"]).args(&self.0).current_dir(SCRATCH);
        command
            .env("CARGO_PKG_NAME", "programs")
            .env("CARGO_CRATE_NAME", name)
            .env("CARGO_BIN_NAME", name);
        command
    }

    /// The compiler's warnings, or else its errors.
    pub fn check(&self, name: &str, source: &str) -> Result<String, String> {
        let mut rustc = self.command("rustc", name, source);
        output_of(rustc.arg("--emit=metadata")).map(|printed| printed.stderr)
    }

    /// Compiles a program, which must give no warning, and returns the command that starts it.
    pub fn program(&self, name: &str, source: &str, rustc_arguments: &[&str]) -> Command {
        let compiled = expect_success(self.command("rustc", name, source).args(rustc_arguments));
        assert_eq!(compiled.stderr, "");
        Command::new(scratch(name))
    }

    /// Compiles and runs a program, and returns its output.
    pub fn run(&self, name: &str, source: &str) -> String {
        expect_success(&mut self.program(name, source, &[])).stdout
    }
}
