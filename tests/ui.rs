//! One mistake per file in `tests/ui`, with the compiler's output beside it.
//!
//! After a change, `TRYBUILD=overwrite cargo test --all-features --test ui` rewrites the outputs.
//! Read them: they are the user interface.

#[test]
fn each_mistake_gives_its_error() {
    let cases = trybuild::TestCases::new();
    for topic in [
        "system", "schedule", "binding", "order", "group", "events", "render", "parallel",
        "foreign",
    ] {
        cases.compile_fail(format!("tests/ui/{topic}/*.rs"));
    }
    if cfg!(feature = "hecs") {
        cases.compile_fail("tests/ui/hecs/*.rs");
    }
}
