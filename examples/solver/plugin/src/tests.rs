use phases::schedule;

use crate::{Body, Other, Vec2, Wall, World, vec2};

schedule! { struct Physics { state: World, outputs: [collisions], systems: [crate::all] } }

fn run(world: &mut World, steps: u32) {
    let mut physics = Physics::new();
    (0..steps).for_each(|_| _ = physics.tick(world));
}

fn with_floor(normal: Vec2) -> World {
    World { walls: vec![Wall { point: Vec2::ZERO, normal }], ..World::default() }
}

#[test]
fn a_rope_stretches_less_with_more_substeps() {
    let stretches = [1, 2, 4, 8, 16, 32].map(|substeps| {
        let mut world = World { substeps, ..World::default() };
        world.add(Body::new(Vec2::ZERO, 0.1, f32::INFINITY));
        for link in 1..=20 {
            let mass = if link == 20 { 30.0 } else { 1.0 };
            world.add(Body::new(vec2(0.0, -0.3 * link as f32), 0.1, mass));
            world.tie(link - 1, link);
        }
        let samples = (0..120).map(|_| {
            run(&mut world, 1);
            world.stretch()
        });
        samples.sum::<f32>() / 120.0
    });
    assert!(stretches.windows(2).all(|pair| pair[1] < pair[0] / 2.0), "{stretches:?}");
    assert!(stretches[0] > 0.1 && stretches[5] < 0.001, "{stretches:?}");
}

#[test]
fn a_stack_comes_to_rest_and_each_touch_is_reported_once() {
    let mut world = with_floor(Vec2::Y);
    (0..4).for_each(|level| {
        _ = world.add(Body::new(vec2(0.0, 0.505 + 1.005 * level as f32), 0.5, 1.0))
    });
    run(&mut world, 300);
    for (level, body) in world.bodies.iter().enumerate() {
        assert!((body.position.y - 0.5 - level as f32).abs() < 0.005, "{body:?}");
    }
    let mut pairs = Vec::from_iter(world.collisions.drain().map(|one| (one.body, one.other)));
    pairs.sort();
    let above = |body: usize| (body, Other::Body(body + 1));
    assert_eq!(pairs, [above(0), (0, Other::Wall(0)), above(1), above(2)]);
}

#[test]
fn a_collision_keeps_the_momentum_and_bounces() {
    let mut world = World { gravity: Vec2::ZERO, ..World::default() };
    world.add(Body::new(Vec2::ZERO, 0.5, 3.0));
    world.add(Body::new(vec2(2.0, 0.0), 0.5, 1.0));
    world.bodies[0].velocity.x = 4.0;
    run(&mut world, 30);
    let [heavy, light] = [0, 1].map(|body| world.bodies[body].velocity.x);
    assert!((heavy - 2.75).abs() < 0.02 && (light - 3.75).abs() < 0.02, "{heavy} {light}");
    assert!((world.collisions.drain().next().unwrap().speed - 4.0).abs() < 0.02);
}

/// A disc that rolls gains two thirds of the speed of one that slides.
#[test]
fn a_disc_rolls_down_a_slope() {
    let normal = Vec2::from_angle(-0.3).rotate(Vec2::Y);
    let mut world = with_floor(normal);
    world.add(Body::new(normal * 0.5, 0.5, 2.0));
    run(&mut world, 60);
    let disc = &world.bodies[0];
    assert!((disc.velocity.length() - 9.81 * 0.3_f32.sin() * 2.0 / 3.0).abs() < 0.03, "{disc:?}");
    assert!((disc.spin * disc.radius + disc.velocity.length()).abs() < 0.03, "{disc:?}");
}
