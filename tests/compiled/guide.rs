//! Writes what `phases::guide` needs beside the pages of `docs/`: its contents, links and pictures.
//! `scripts/links.py` checks the result in the built documentation.

use std::collections::BTreeSet;
use std::path::Path;

use base64::prelude::{BASE64_STANDARD, Engine};

use crate::{ROOT, read, snapshot};

const NOTICE: &str =
    "<!-- `SNAPSHOTS=overwrite cargo test --test compiled guide` writes this file. -->\n\n";

/// The names of the pages, without `.md`.
fn pages() -> BTreeSet<String> {
    let files = std::fs::read_dir(Path::new(ROOT).join("docs")).unwrap();
    let names = files.map(|file| file.unwrap().file_name().into_string().unwrap());
    names.filter_map(|name| Some(name.strip_suffix(".md")?.to_owned())).collect()
}

/// Each `[label]: path` at the end of a page.
fn definitions() -> BTreeSet<(String, String)> {
    let mut all = BTreeSet::new();
    for page in pages() {
        for line in read(&format!("docs/{page}.md")).lines() {
            if let Some((label, path)) =
                line.strip_prefix('[').and_then(|rest| rest.split_once("]: "))
            {
                all.insert((label.to_owned(), path.to_owned()));
            }
        }
    }
    all
}

#[test]
fn the_contents_are_the_readmes_and_have_every_page() {
    let readme = read("README.md");
    let (_, manual) = readme.split_once("\n## Manual\n").unwrap();
    let rows: Vec<&str> = manual.lines().filter(|line| line.starts_with('|')).collect();
    let table = rows.join("\n") + "\n";
    for page in pages() {
        assert!(table.contains(&format!("(docs/{page}.md)")), "the README does not list {page}.md");
    }
    let contents = table.replace("(docs/", "(crate::guide::").replace(".md)", ")");
    snapshot::check("src/guide/contents.md", &format!("{NOTICE}{contents}"));
}

#[test]
fn the_code_of_every_page_is_tested() {
    let lists = read("tests/manual.rs") + &read("tests/engine-docs/src/lib.rs");
    for page in pages() {
        let is_listed =
            lists.contains(&format!("    {page},")) || lists.contains(&format!("/{page}.md"));
        assert!(is_listed, "tests/manual.rs does not list {page}");
    }
}

#[test]
fn each_link_between_pages_leads_to_a_module() {
    let mut links = NOTICE.to_owned();
    for (label, path) in definitions() {
        if path.contains(".md") {
            assert_eq!(label, path.replace(".md", ""), "a label is its path without `.md`");
            links += &format!("[{label}]: crate::guide::{label}\n");
        }
    }
    snapshot::check("src/guide/links.md", &links);
}

/// rustdoc copies no files, so a picture has to be in its page.
#[test]
fn each_picture_is_embedded() {
    let mut pictures = NOTICE.to_owned();
    for (label, path) in definitions() {
        let (kind, bytes) = match path.rsplit_once('.') {
            Some((_, "png")) => ("png", std::fs::read(format!("{ROOT}/docs/{path}")).unwrap()),
            Some((_, "svg")) => ("svg+xml", read(&format!("docs/{path}")).into_bytes()),
            _ => continue,
        };
        pictures +=
            &format!("[{label}]: data:image/{kind};base64,{}\n", BASE64_STANDARD.encode(bytes));
    }
    snapshot::check("src/guide/pictures.md", &pictures);
}
