use mine::rules::{self, Game};
use phases::schedule;

schedule! { struct GameLoop { state: Game, systems: [#[order(Render)] rules::cart] } }

fn main() {}
