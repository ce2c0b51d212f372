//! What the manual quotes is what the library prints.

use crate::{cargo, code_block, read};

#[test]
fn the_plan_page_shows_its_programs_output() {
    let page = read("docs/inspecting.md");
    let (out, _) = cargo("run", "plan_page", code_block(&page, "rust"), &[]);
    assert_eq!(out, code_block(&page, "text").to_owned() + code_block(&page, "mermaid"));
}

#[test]
fn the_errors_page_has_the_headlines_of_its_cases() {
    let page = read("docs/errors.md");
    let rows: Vec<&str> =
        page.lines().filter_map(|line| Some(line.split_once("](../")?.1)).collect();
    assert!(rows.len() > 40);
    for row in rows {
        let (case, rest) = row.split_once(".rs) | ").unwrap();
        let output = read(&format!("{case}.stderr"));
        assert_eq!(
            rest.split(" | ").next(),
            output.lines().next().unwrap().split_once(": ").map(|parts| parts.1)
        );
    }
}
