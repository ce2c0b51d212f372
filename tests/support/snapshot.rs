use std::path::Path;

/// Compares `text` with a file of the repository, or rewrites that if `SNAPSHOTS=overwrite`.
pub fn check(file: &str, text: &str) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(file);
    if std::env::var("SNAPSHOTS").is_ok_and(|mode| mode == "overwrite") {
        std::fs::write(&path, text).unwrap();
    }
    let stored = std::fs::read_to_string(&path).unwrap().replace("\r\n", "\n");
    assert!(
        stored == text,
        "{file} is out of date; rerun with SNAPSHOTS=overwrite and read the diff. Got:\n{text}"
    );
}
