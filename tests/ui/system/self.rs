use phases::system;

#[derive(Default)]
struct Game {
    score: u32,
}

impl Game {
    #[system]
    fn count(&mut self) {
        self.score += 1;
    }
}

fn main() {
    Game::default().count();
}
