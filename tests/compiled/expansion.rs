use syn::{ImplItem, Item, Stmt};

use crate::programs::expect_success;
use crate::{DEFAULT, code_block, read, snapshot};

/// The expansion as `cargo expand` prints it.
fn expand(source: &str) -> syn::File {
    expand_as("expansion", source)
}

fn expand_as(name: &str, source: &str) -> syn::File {
    let mut rustc = DEFAULT.command("rustc", name, source);
    // This lets a stable rustc print an expansion, as `cargo expand` does.
    rustc.env("RUSTC_BOOTSTRAP", "1").arg("-Zunpretty=expanded");
    syn::parse_file(&expect_success(&mut rustc).stdout).unwrap()
}

/// The generated methods of those names, without their attributes.
fn methods(file: &syn::File, names: &[&str]) -> String {
    let frames = file
        .items
        .iter()
        .filter_map(|item| if let Item::Fn(frame) = item { Some(frame) } else { None });
    let mut found = Vec::new();
    for statement in frames.flat_map(|frame| &frame.block.stmts) {
        let Stmt::Item(Item::Impl(members)) = statement else { continue };
        found.extend(members.items.iter().filter_map(|item| match item {
            ImplItem::Fn(method) => Some(method.clone()),
            _ => None,
        }));
    }
    found.retain(|method| names.iter().any(|name| method.sig.ident.to_string().starts_with(name)));
    let items = found
        .into_iter()
        .map(|syn::ImplItemFn { sig, block, .. }| syn::parse_quote!(#sig #block))
        .collect();
    prettyplease::unparse(&syn::File { items, attrs: Vec::new(), ..file.clone() })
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
    // All that `cargo expand GameLoop` picks out.
    let mut file = expand(&plain);
    file.attrs.clear();
    file.items.retain(|item| match item {
        Item::Struct(item) => item.ident == "GameLoop",
        Item::Fn(item) => item.sig.ident == "GameLoop",
        _ => false,
    });
    snapshot::check("tests/expand/plain.expanded", &prettyplease::unparse(&file));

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
        methods(&expand(code_block(&readme, "rust")), &["update"])
    );
}

#[test]
fn an_update_of_many_scenes_takes_few_characters_for_each_listing() {
    const SCENES: usize = 10;
    for (queues, most) in [(["keys"; 3], 200), (["keys", "clicks", "hits"], 210)] {
        let (mut variants, mut systems, mut arms) = (String::new(), String::new(), String::new());
        for scene in 0..SCENES {
            variants += &format!("Room{scene}, ");
            for (number, queue) in queues.iter().enumerate() {
                systems += &format!(
                    "#[system] fn read_{scene}_{number}({queue}: EventReader<u8>, score: &mut u32) {{}}"
                );
            }
            arms += &format!(
                "Scene::Room{scene} => {{ read_{scene}_0, read_{scene}_1, read_{scene}_2 }},"
            );
        }
        let source = format!(
            "use phases::*; enum Scene {{ {variants} }} {systems} fn main() {{}}
            struct Game {{ scene: Scene, next: Option<Scene>, score: u32, keys: Events<u8>, clicks: Events<u8>, hits: Events<u8> }}
            schedule! {{ struct GameLoop {{ state: Game, systems: [#[next(state.next)] match state.scene {{ {arms} }}] }} }}"
        );
        let update = methods(&expand_as("many_scenes", &source), &["update"]);
        let characters = update.chars().filter(|letter| !letter.is_whitespace()).count();
        assert!(
            update.contains("read_9_2(") && characters <= most * 3 * SCENES,
            "{characters}: {update}"
        );
    }
}
