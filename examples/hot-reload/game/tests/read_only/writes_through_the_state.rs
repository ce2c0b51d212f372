use mine::rules::Game;
use phases::system;

#[system(order = Render)]
fn draw_purse(#[state] game: &Game) {
    game.gold += 1;
}

fn main() {}
