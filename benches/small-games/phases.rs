use phases::{EventReader, EventWriter, Events, Time, schedule, system};

#[derive(Default)]
struct Game {
    ball: (f32, f32),
    bounces: Events<f32>,
    score: u32,
}

#[system(order = Movement)]
fn fall(ball: &mut (f32, f32), time: Time) {
    ball.1 -= 9.8 * time.delta_secs();
    ball.0 += ball.1 * time.delta_secs();
}

#[system(order = Collision)]
fn bounce(ball: &mut (f32, f32), bounces: EventWriter<f32>) {
    if ball.0 < 0.0 {
        *ball = (0.0, 5.0);
        bounces.send(ball.1);
    }
}

#[system(order = PostUpdate)]
fn count(bounces: EventReader<f32>, score: &mut u32) {
    *score += bounces.count() as u32;
}

#[system(order = Render)]
fn draw(ball: (f32, f32), score: u32) {
    println!("{} {score}", ball.0);
}

schedule! { struct GameLoop { state: Game, systems: [fall, bounce, count, draw] } }

fn main() {
    let (mut game, mut game_loop) = (Game::default(), GameLoop::new());
    for _ in 0..100 {
        game_loop.frame(&mut game, 1.0 / 60.0);
    }
}
