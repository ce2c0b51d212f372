#!/usr/bin/env bash
# Checks what `.ci/run` cannot afford to. Give the names of checks to run only those.
#   window   the platformer and the rope bridge, with real keys
#   recipes  the manual's programs for macroquad and winit, with real keys
#   browser  the manual's WebAssembly game, in Chromium
#   targets  the builds for WebAssembly and for a microcontroller
#   lowest   the lowest versions of dependencies that the manifests allow
#   msrv     the oldest Rust that each feature supports
#
# It needs Python, the Debian packages
#   xvfb xauth xdotool libgl1 libglx-mesa0 libgl1-mesa-dri libx11-6 libx11-xcb1 libxcursor1 libxi6
#   libxkbcommon0 libxkbcommon-x11-0 chromium python3-xlib qemu-system-arm
# and micromamba, with which it installs the old versions of Rust under target/.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/common.sh

# Runs a function of this file on a screen of its own.
on_a_screen() {
  timeout 120 xvfb-run -a -s '-screen 0 1280x720x24' bash -euc "$(declare -f); $(printf '%q ' "$@")"
}

# Waits for a window whose title matches, gives it the keyboard, and prints its number.
focus() {
  local window
  window=$(timeout 40 xdotool search --sync --onlyvisible --limit 1 --name "$1") || fail "no window has the title \`$1\`"
  xdotool windowfocus --sync "$window"
  echo "$window"
}

# Does what a window's close button does. With no window manager, the message must be sent by hand.
close() {
  /usr/bin/python3 - "$1" <<'END'
import sys
from Xlib import display, protocol

server = display.Display()
window = server.create_resource_object("window", int(sys.argv[1]))
data = (32, [server.intern_atom("WM_DELETE_WINDOW"), 0, 0, 0, 0])
window.send_event(protocol.event.ClientMessage(window=window, client_type=server.intern_atom("WM_PROTOCOLS"), data=data))
server.sync()
END
}

# Prints the game's closing line.
play_platformer() {
  target/debug/platformer --record target/platformer.recording &
  local game=$! window
  window=$(focus 'Dusk Run')
  sleep 2
  xdotool key space sleep 1
  for _ in 1 2 3; do xdotool key space sleep 1.3; done
  # At 15 Hz most frames run no step.
  xdotool key l
  for _ in 1 2 3; do xdotool key space sleep 1.3; done
  xdotool keydown Right sleep 1 keyup Right
  close "$window"
  wait "$game"
}

# Prints the game's closing line.
play_bridge() {
  target/debug/bridge &
  local game=$!
  focus 'Rope bridge' >/dev/null
  xdotool sleep 1 key Up sleep 0.3 key Up sleep 0.3 key Down sleep 0.3 key space sleep 1 key Escape
  wait "$game"
}

window() {
  cargo build --locked -p platformer -p bridge
  local ending
  ending=$(on_a_screen play_bridge)
  echo "$ending"
  [[ $ending == *' substeps=16 bodies=52 '* ]] || fail 'the keys did not reach the bridge'

  rm -f target/platformer.recording
  ending=$(on_a_screen play_platformer)
  echo "$ending"
  [[ -s target/platformer.recording ]] || fail 'closing the window saved no recording'
  [[ $ending == *' jumps=6 '* ]] || fail 'six presses in the game were not six jumps'
  [[ $ending =~ \ x=([0-9]+) ]] && ((BASH_REMATCH[1] >= 7)) || fail 'the player did not run'

  rm -f target/platformer.png
  on_a_screen target/debug/platformer --screenshot target/platformer.png --steps 445
  [[ $(head -c 4 target/platformer.png | tail -c 3) == PNG ]] || fail 'no screenshot'
  cargo build --locked --release -p platformer
  on_a_screen target/release/platformer --check
  [[ $(DISPLAY= target/debug/platformer 2>&1 || true) == *--headless* ]] || fail 'no advice without a display'
}

# Takes a folder under target/, and the rest of its manifest, which ends in the dependencies.
new_project() {
  mkdir -p "$1/src/bin"
  printf '[workspace]\n[package]\nname = "%s"\nedition = "2024"\n%s\nphases.path = "../.."\n' "${1##*/}" "$2" >"$1/Cargo.toml"
  cp Cargo.lock "$1"
}

play_macroquad() {
  target/debug/macroquad &
  local game=$! window
  window=$(focus '^Hop$')
  xdotool sleep 2 key space sleep 0.5 key space sleep 0.5 key space sleep 0.5
  close "$window"
  wait "$game"
}

play_winit() {
  target/debug/winit &
  trap "kill $!" EXIT
  local window title
  window=$(focus '^Presses: 0,')
  # The last key is held until it repeats.
  xdotool sleep 1 key a key b keydown c sleep 1.5 keyup c
  # A key goes down while nothing has the focus, and winit makes up a press when it comes back.
  xdotool windowfocus 0 sleep 0.5 keydown Shift_L sleep 0.5 windowfocus --sync "$window" sleep 0.5 keyup Shift_L
  # Another is released while the window has lost the focus.
  xdotool keydown d sleep 0.2 windowfocus 0 sleep 0.5 keyup d sleep 0.5
  title=$(xdotool getwindowname "$window")
  [[ $title == 'Presses: 4, held: 0' ]] || fail "after four presses, the title is \`$title\`"
}

recipes() {
  local folder=target/recipes engine
  new_project $folder "[dependencies]"$'\n'"$(grep -E '^(macroquad|softbuffer|winit) ' tests/engine-docs/Cargo.toml)"
  for engine in macroquad winit; do
    code_block docs/engines.md "## $engine" rust >$folder/src/bin/$engine.rs
  done
  cargo build --manifest-path $folder/Cargo.toml --target-dir target
  [[ $(on_a_screen play_macroquad) == '3 hops' ]] || fail 'three presses were not three hops'
  on_a_screen play_winit
}

# Runs cargo of the oldest supported Rust, or of the version in RUST.
old_cargo() {
  local version=${RUST:-$(sed -n 's/^rust-version = "\(.*\)"/\1/p' Cargo.toml)}.0
  local prefix=$PWD/target/rust-$version
  [[ -x $prefix/bin/cargo ]] || micromamba create -y -q -p "$prefix" -c conda-forge \
    "rust=$version" "rust-src=$version" "rust-std-wasm32-unknown-unknown=$version"
  [[ $("$prefix/bin/rustc" -V) == "rustc $version"* ]] || fail "$prefix is not Rust $version"
  PATH=$prefix/bin:$PATH CARGO_TARGET_DIR=target/old CARGO_TARGET_X86_64_UNKNOWN_LINUX_GNU_LINKER=cc cargo "$@"
}

# Takes the folder to serve.
play_in_chromium() {
  local port title caught
  exec 3< <(exec python3 -u -m http.server 0 --bind 127.0.0.1 --directory "$1" 2>/dev/null)
  local server=$!
  read -r _ _ _ _ _ port _ <&3
  # Chromium's sandbox does not start as root, as in a container. The page is our own.
  local as_root=()
  ((EUID != 0)) || as_root=(--no-sandbox)
  chromium "${as_root[@]}" --user-data-dir="$1/profile" --no-first-run --disable-background-networking \
    --disable-component-update --app="http://127.0.0.1:$port/" &>"$1/chromium.log" &
  trap "kill $server $!" EXIT

  # Only steps catch an apple, and only keys move the basket.
  focus '^Basket 0, caught [1-9]' >/dev/null
  xdotool sleep 1 key Right key Right key Right key Left
  title=$(xdotool getwindowname "$(focus '^Basket 2,')")
  caught=${title##* }
  xdotool getwindowname "$(focus "^Basket 2, caught $((caught + 1))\$")"
}

browser() {
  local folder=target/orchard version
  new_project $folder "$(code_block docs/web.md '# In a browser' toml)"
  code_block docs/web.md '# In a browser' rust >$folder/src/lib.rs
  code_block docs/web.md '# In a browser' html >$folder/index.html
  # conda-forge's Rust comes with the target, so this needs no rustup.
  old_cargo build --release --target wasm32-unknown-unknown --manifest-path $folder/Cargo.toml
  version=$(cargo pkgid --manifest-path $folder/Cargo.toml wasm-bindgen | cut -d @ -f 2)
  cargo install --quiet --debug --root target/tools wasm-bindgen-cli --bin wasm-bindgen --version "$version"
  target/tools/bin/wasm-bindgen --target web --out-dir $folder/pkg target/old/wasm32-unknown-unknown/release/orchard.wasm
  rm -rf $folder/profile
  on_a_screen play_in_chromium $folder
}

# Takes a piece of the expected error, and a library that must not build for WebAssembly.
refused_on_the_web() {
  local folder=target/web-library messages
  new_project $folder '[dependencies]'
  echo "$2" >"$folder/src/lib.rs"
  messages=$(old_cargo build --manifest-path "$folder/Cargo.toml" --target wasm32-unknown-unknown 2>&1 || true)
  [[ $messages == *"$1"* ]] || fail "no error \`$1\` on the web, but: $messages"
}

targets() {
  old_cargo build --locked -p phases -p fixture-engine --target wasm32-unknown-unknown
  refused_on_the_web 'needs a system clock, and this target has none' \
    'phases::schedule! { pub struct Loop { state: (), profile: timings, systems: [] } }'
  refused_on_the_web '`Runner` needs a system clock' \
    '#[inline(never)] pub fn run() { phases::Runner::new(60).unwrap().run(|_| std::ops::ControlFlow::Break(())) }'

  # conda-forge has no core library for this target, so it is built from source.
  local linker
  linker=$(rustc --print target-libdir)/../bin/rust-lld
  RUSTC_BOOTSTRAP=1 CARGO_TARGET_THUMBV7EM_NONE_EABIHF_LINKER=$linker old_cargo build --locked --release \
    -p embedded --features firmware -Zbuild-std=core --target thumbv7em-none-eabihf
  local said
  said=$(timeout 60 qemu-system-arm -machine mps2-an386 -nographic -nic none -semihosting-config enable=on,target=native \
    -kernel target/old/thumbv7em-none-eabihf/release/firmware </dev/null)
  echo "$said"
  [[ $said == 'hits 4, misses 1' ]] || fail 'the firmware played differently'
}

# Only the direct dependencies are lowered, as the others' manifests are not ours to fix.
lowest() {
  local copy=target/lowest
  mkdir -p $copy
  git archive HEAD | tar -x -C $copy
  rm $copy/Cargo.lock
  RUSTC_BOOTSTRAP=1 cargo generate-lockfile -Zdirect-minimal-versions --manifest-path $copy/Cargo.toml
  cargo check --locked --all-targets --all-features --manifest-path $copy/Cargo.toml
  cargo check --locked --all-targets --workspace --manifest-path $copy/Cargo.toml
}

msrv() {
  old_cargo test --locked --features serde
  RUST=1.89 old_cargo test --locked --features hecs --test behaviour
}

for check in ${*:-window recipes browser targets lowest msrv}; do
  case $check in
    window | recipes | browser | targets | lowest | msrv) "$check" ;;
    *) fail "unknown check \`$check\`" ;;
  esac
  echo "ok: $check"
done
