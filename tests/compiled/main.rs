//! Tests that run the compiler on a program and look at what it makes.

mod capacity;
mod expansion;
mod forks;
mod fusion;
mod guide;
mod lints;
mod machine_code;
mod manual;
mod nesting;
#[path = "../support/programs.rs"]
#[expect(dead_code, reason = "other tests use the rest")]
mod programs;
mod scale;
#[path = "../support/snapshot.rs"]
mod snapshot;
mod tutorial;

use std::path::Path;

use programs::{DEFAULT, ROOT};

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
