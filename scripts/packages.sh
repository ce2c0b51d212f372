#!/usr/bin/env bash
# Runs the README's program in projects outside the checkout: against the crates as `cargo package`
# makes them, and against this repository's last commit as a git dependency.
set -euo pipefail
cd "$(dirname "$0")/.."
repository=$PWD
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# Takes a name and the end of the manifest.
run_readme() {
  mkdir -p "$work/$1/src"
  printf '[package]\nname = "game"\nedition = "2024"\n%s\n' "$2" >"$work/$1/Cargo.toml"
  awk '/^```/ && inside { exit } inside; /^```rust$/ { inside = 1 }' README.md >"$work/$1/src/main.rs"
  (
    cd "$work/$1"
    cargo run --quiet
    crates=$(cargo tree --prefix none | cut -d ' ' -f 1 | LC_ALL=C sort -u | xargs)
    [[ $crates == 'game phases phases-core phases-macros proc-macro2 quote syn unicode-ident' ]] ||
      { echo "FAILED: the default build holds $crates" >&2 && exit 1; }
  )
  echo "ok: $1"
}

cargo package --quiet --no-verify --target-dir "$work/target" -p phases-core -p phases-macros -p phases
patches='[patch.crates-io]'
for crate in phases phases-core phases-macros; do
  mkdir "$work/$crate"
  tar -xzf "$work/target/package/$crate"-[0-9]*.crate -C "$work/$crate" --strip-components 1
  patches+=$'\n'"$crate.path = '$work/$crate'"
done

run_readme packaged $'[dependencies]\nphases = "*"\n'"$patches"
run_readme git $'[dependencies]\n'"phases.git = 'file://$repository'"
