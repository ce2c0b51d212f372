use syn::{Expr, ImplItem, Item, Stmt};

use crate::programs::expect_success;
use crate::{DEFAULT, code_block, read, snapshot};

/// The expansion as `cargo expand` prints it.
fn expand(source: &str) -> syn::File {
    let mut rustc = DEFAULT.command("rustc", "expansion", source);
    // This lets a stable rustc print an expansion, as `cargo expand` does.
    rustc.env("RUSTC_BOOTSTRAP", "1").arg("-Zunpretty=expanded");
    syn::parse_file(&expect_success(&mut rustc).stdout).unwrap()
}

/// The generated methods of those names, without their attributes.
fn methods(file: &syn::File, names: &[&str]) -> String {
    fn in_block(block: &syn::Block, found: &mut Vec<syn::ImplItemFn>) {
        for statement in &block.stmts {
            match statement {
                Stmt::Item(item) => in_item(item, found),
                Stmt::Expr(Expr::Block(inner), _) => in_block(&inner.block, found),
                _ => {}
            }
        }
    }
    fn in_item(item: &Item, found: &mut Vec<syn::ImplItemFn>) {
        match item {
            Item::Const(item) => {
                if let Expr::Block(inner) = &*item.expr {
                    in_block(&inner.block, found);
                }
            }
            Item::Impl(item) => found.extend(item.items.iter().filter_map(|item| match item {
                ImplItem::Fn(method) => Some(method.clone()),
                _ => None,
            })),
            _ => {}
        }
    }
    let mut found = Vec::new();
    file.items.iter().for_each(|item| in_item(item, &mut found));
    found.retain(|method| names.iter().any(|name| method.sig.ident.to_string().starts_with(name)));
    let items = found
        .into_iter()
        .map(|syn::ImplItemFn { sig, block, .. }| syn::parse_quote!(#sig #block))
        .collect();
    prettyplease::unparse(&syn::File { items, attrs: Vec::new(), ..file.clone() })
}

/// The hashes in companions' names depend on the compiler and on where the file lies.
fn without_hashes(text: &str) -> String {
    let mut parts = text.split("__phases_");
    parts.next().unwrap().to_owned()
        + &parts.map(|part| format!("__phases_{:#<16}{}", "", &part[16..])).collect::<String>()
}

#[rustversion::attr(
    not(stable(1.95)),
    ignore = "the snapshots are printed as Rust 1.95 prints them"
)]
#[test]
fn expansions_match_their_snapshots_and_the_readme() {
    let plain = read("tests/expand/plain.rs");
    let whole = prettyplease::unparse(&expand(&plain));
    assert_eq!(
        whole,
        prettyplease::unparse(&expand(&plain)),
        "the names are the same in every build"
    );
    let ours = &whole[whole.find("#[inline]").unwrap()..];
    snapshot::check("tests/expand/plain.expanded", &without_hashes(ours));

    for name in ["events", "composed", "scenes", "loops"] {
        let file = expand(&read(&format!("tests/expand/{name}.rs")));
        snapshot::check(
            &format!("tests/expand/{name}.expanded"),
            &methods(&file, &["update", "render", "shutdown", "__change", "__enter", "__exit"]),
        );
    }

    let readme = read("README.md");
    assert_eq!(
        code_block(&readme, "text"),
        methods(&expand(code_block(&readme, "rust")), &["update", "render"])
    );
}
