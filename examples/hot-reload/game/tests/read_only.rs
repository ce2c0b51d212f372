//! Rendering must not be able to change this game. Each file in `read_only` tries, and the `.stderr`
//! beside it has the error. After a change, read what `TRYBUILD=overwrite cargo test` writes there.

#[test]
fn rendering_cannot_change_the_game() {
    trybuild::TestCases::new().compile_fail("tests/read_only/*.rs");
}
