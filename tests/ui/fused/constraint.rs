use phases::{schedule, system};

struct Body {
    position: f32,
}

struct Game {
    bodies: Vec<Body>,
}

#[system(order = PhysicsUpdate)]
fn fall(_body: &mut Body) {}

#[system(order = Movement, after = fall)]
fn collide() {}

#[system(order = Collision, after = collide)]
fn land(_body: &mut Body) {}

schedule! {
    struct GameLoop {
        state: Game,
        systems: [
            #[fused]
            for body in state.bodies { fall, land },
            collide,
        ],
    }
}

fn main() {}
