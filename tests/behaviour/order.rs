use phases::{Time, schedule, system};

use crate::{Logged, loggers, ms};

#[derive(Clone, Debug, Default, PartialEq)]
struct Scene {
    speed: f32,
    x: f32,
    camera: f32,
}

const WALL: f32 = 12.0;

#[system(order = Input)]
fn input(speed: &mut f32) {
    *speed = 300.0;
}

#[system(order = Movement)]
fn physics(x: &mut f32, speed: f32, time: Time) {
    *x += speed * time.delta_secs();
}

#[system(order = Collision)]
fn collide(x: &mut f32) {
    *x = x.min(WALL);
}

#[system(order = BeforeRender)]
fn follow(camera: &mut f32, x: f32) {
    *camera = x;
}

#[system(order = Render)]
fn draw(x: f32, camera: f32, #[target] pictures: &mut Vec<(f32, f32)>) {
    pictures.push((x.round(), x - camera));
}

#[test]
fn all_24_list_orders_draw_the_same_pictures() {
    let mut films = Vec::new();
    macro_rules! permute {
        ([$($chosen:ident)*] [] []) => {{
            schedule! {
                struct Loop {
                    state: Scene,
                    target: Vec<(f32, f32)>,
                    systems: [$($chosen),*],
                }
            }
            let (mut run, mut scene, mut pictures) = (Loop::new(), Scene::default(), Vec::new());
            for _ in 0..4 {
                run.frame(&mut scene, &mut pictures, ms(17));
            }
            films.push(pictures.iter().map(|picture| picture.0).collect::<Vec<_>>());
        }};
        ($chosen:tt $passed:tt []) => {};
        ([$($chosen:ident)*] [$($passed:ident)*] [$next:ident $($rest:ident)*]) => {
            permute!([$($chosen)* $next] [] [$($passed)* $($rest)*]);
            permute!([$($chosen)*] [$($passed)* $next] [$($rest)*]);
        };
    }
    permute!([] [] [input physics collide draw]);
    assert_eq!(films, vec![vec![5.0, 10.0, WALL, WALL]; 24]);
}

schedule! {
    struct Follow {
        state: Scene,
        target: Vec<(f32, f32)>,
        systems: [draw, follow, physics, input],
    }
}

#[test]
fn a_camera_in_before_render_does_not_lag() {
    let (mut run, mut scene, mut pictures) = (Follow::new(), Scene::default(), Vec::new());
    for frame in [17, 3, 50, 9, 21] {
        run.frame(&mut scene, &mut pictures, ms(frame));
    }
    assert_eq!(pictures, [(5.0, 0.0), (5.0, 0.0), (20.0, 0.0), (20.0, 0.0), (30.0, 0.0)]);
}

#[test]
fn drawing_any_number_of_times_changes_nothing() {
    let after = |draws: usize| {
        let (mut run, mut scene, mut pictures) = (Follow::new(), Scene::default(), Vec::new());
        run.tick(&mut scene);
        (0..draws).for_each(|_| run.render(&scene, &mut pictures));
        assert_eq!(pictures, vec![(5.0, 0.0); draws]);
        (run, scene)
    };
    assert_eq!([after(1), after(4)], [after(0), after(0)]);
}

#[test]
fn ties_keep_list_order() {
    #[system]
    fn double(#[state] value: &mut u32) {
        *value *= 2;
    }
    #[system]
    fn add_one(#[state] value: &mut u32) {
        *value += 1;
    }
    schedule! { struct Forward { state: u32, systems: [add_one, double] } }
    schedule! { struct Backward { state: u32, systems: [double, add_one] } }
    let (mut forward, mut backward) = (1, 1);
    Forward::new().tick(&mut forward);
    Backward::new().tick(&mut backward);
    assert_eq!((forward, backward), (4, 3));
}

#[test]
fn every_phase_runs_in_its_place_and_as_often_as_it_should() {
    loggers!(
        start(order = Startup),
        keys(order = Input),
        rules,
        animate(order = Animation),
        push(order = Forces),
        sync(order = BeforeMovement),
        pull(order = PhysicsUpdate),
        go(order = Movement),
        hit(order = Collision),
        react(order = OnCollision),
        limit(order = PostPhysicsUpdate),
        copy(order = PostUpdate),
        cull(order = BeforeRender),
        save(order = Shutdown),
    );
    schedule! {
        struct Loop {
            state: Logged,
            systems: [
                save,
                cull,
                copy,
                limit,
                react,
                hit,
                go,
                pull,
                sync,
                push,
                animate,
                rules,
                keys,
                start,
            ],
        }
    }
    let (mut run, mut game) = (Loop::new(), Logged::default());
    let (early, step) = ("keys rules animate push sync", "pull go hit react limit");
    run.update(&mut game, ms(34));
    assert_eq!(game.ran(), format!("start {early} {step} {step} copy cull"));
    run.update(&mut game, ms(1));
    assert_eq!(game.ran(), format!("{early} copy cull"));
    run.shutdown(&mut game);
    run.shutdown(&mut game);
    assert_eq!(game.ran(), "save");
}

#[test]
fn constraints_move_systems_only_as_far_as_they_must() {
    loggers!(
        a,
        b(after = e),
        c,
        d,
        e(after = [c, missing?]),
        f(before = a),
        early(order = Input, before = a)
    );
    schedule! { struct Loop { state: Logged, systems: [a, b, #[after(f)] d, c, e, f, early] } }
    let mut game = Logged::default();
    Loop::new().tick(&mut game);
    assert_eq!(game.ran(), "early f a c e b d");
}

#[test]
fn explicit_order_accepts_indirect_constraints_exclusive_arms_and_disjoint_fields() {
    loggers!(a, b(after = a), c(after = b), d(after = b));
    #[system]
    fn reads(_on: bool, _mode: &u8) {}
    #[system]
    fn reads_too(_on: bool) {}
    schedule! {
        struct Loop {
            state: Logged,
            explicit_order: true,
            systems: [reads, if state.on { c } else { d }, b, a, reads_too],
        }
    }
    let mut game = Logged::default();
    Loop::new().tick(&mut game);
    assert_eq!(game.ran(), "a b d");
}
