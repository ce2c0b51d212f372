//! What the manual quotes is what the library prints.

use std::collections::BTreeSet;
use std::path::Path;

use crate::{DEFAULT, ROOT, code_block, read};

#[test]
fn the_plan_page_shows_its_programs_output() {
    let page = read("docs/inspecting.md");
    let out =
        DEFAULT.run("plan_page", &format!("#![allow(dead_code)]\n{}", code_block(&page, "rust")));
    assert_eq!(out, code_block(&page, "text"));
}

/// The first line of each UI case's output, without `error: `.
fn headlines() -> BTreeSet<String> {
    let mut headlines = BTreeSet::new();
    let entries = std::fs::read_dir(Path::new(ROOT).join("tests/ui")).unwrap();
    for topic in entries.map(|entry| entry.unwrap().path()).filter(|path| path.is_dir()) {
        for file in std::fs::read_dir(topic).unwrap() {
            let path = file.unwrap().path();
            if path.extension().is_some_and(|extension| extension == "stderr") {
                let output = std::fs::read_to_string(path).unwrap();
                let (_, headline) = output.lines().next().unwrap().split_once(": ").unwrap();
                headlines.insert(headline.to_owned());
            }
        }
    }
    headlines
}

#[test]
fn each_message_of_the_errors_page_is_the_headline_of_a_case() {
    let page = read("docs/errors.md");
    let cells = page.lines().filter_map(|line| line.strip_prefix("| ")?.split(" | ").nth(1));
    let messages: Vec<&str> = cells.filter(|&cell| cell != "Message").collect();
    assert!(messages.len() > 10);
    let headlines = headlines();
    for message in messages {
        assert!(headlines.contains(message), "no case in tests/ui says: {message}");
    }
}

#[test]
fn the_rendering_page_shows_its_mistakes_error() {
    let page = read("docs/rendering.md");
    let source = code_block(&page, "rust,compile_fail").to_owned() + "fn main() {}";
    let messages = DEFAULT.check("rendering_page", &source).unwrap_err();
    assert!(messages.starts_with(code_block(&page, "text").trim_end()), "{messages}");
}

#[test]
fn the_readme_shows_the_error_of_its_mistake() {
    let readme = read("README.md");
    let source =
        code_block(&readme, "rust").replace("fn draw(camera: &f32", "fn draw(camera: &mut f32");
    let messages = DEFAULT.check("readme_mistake", &source).unwrap_err();
    assert!(messages.starts_with(code_block(&readme, "console").trim_end()), "{messages}");
}

#[test]
fn the_doctests_on_the_testing_page_pass() {
    let page = read("docs/testing.md");
    let source = page.split("````").nth(1).unwrap().strip_prefix("rust").unwrap();
    let mut rustdoc = DEFAULT.command("rustdoc", "testing_page", source);
    let out = crate::programs::expect_success(rustdoc.arg("--test")).stdout;
    assert_eq!(out.matches("... ok").count(), 2, "{out}");
}
