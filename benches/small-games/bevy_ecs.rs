use bevy_ecs::prelude::*;

#[derive(Resource, Default)]
struct Ball(f32, f32);

#[derive(Resource, Default)]
struct Score(u32);

#[derive(Message)]
struct Bounce;

fn fall(mut ball: ResMut<Ball>) {
    ball.1 -= 9.8 / 60.0;
    ball.0 += ball.1 / 60.0;
}

fn bounce(mut ball: ResMut<Ball>, mut bounces: MessageWriter<Bounce>) {
    if ball.0 < 0.0 {
        *ball = Ball(0.0, 5.0);
        bounces.write(Bounce);
    }
}

fn count(mut bounces: MessageReader<Bounce>, mut score: ResMut<Score>) {
    score.0 += bounces.read().count() as u32;
}

fn draw(ball: Res<Ball>, score: Res<Score>) {
    println!("{} {}", ball.0, score.0);
}

fn main() {
    let (mut world, mut schedule) = (World::new(), Schedule::default());
    world.init_resource::<Ball>();
    world.init_resource::<Score>();
    world.init_resource::<Messages<Bounce>>();
    schedule.add_systems((fall, bounce, count, draw).chain());
    for _ in 0..100 {
        schedule.run(&mut world);
        world.resource_mut::<Messages<Bounce>>().update();
    }
}
