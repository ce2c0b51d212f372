#![allow(dead_code, reason = "these schedules are looked at, never run")]

use phases::{PhaseKind, Plan, schedule, system};

use crate::ms;

#[derive(Default)]
struct Game {
    body: (f32, f32),
    camera: f32,
    name: &'static str,
}

#[system(order = Movement)]
fn fall(#[from(body.0)] _height: &mut f32) {}

#[system(order = PhysicsUpdate)]
fn spring(#[from(body.0)] _height: f32, #[from(body.1)] _speed: &mut f32) {}

#[system]
fn follow(_camera: &mut f32, _body: &(f32, f32)) {}

#[system(order = Render, after = sky?)]
fn draw(_camera: f32, #[target] _screen: &mut String) {}

#[system(order = Render)]
fn sky(#[target] _screen: &mut String) {}

fn lags(plan: Plan) -> Vec<String> {
    plan.lags().map(|lag| lag.to_string()).collect()
}

#[test]
fn a_camera_is_marked_in_update_and_not_in_before_render() {
    schedule! { struct Early { state: Game, systems: [fall, follow] } }
    schedule! { struct Late { state: Game, systems: [fall, #[order(BeforeRender)] follow] } }
    assert_eq!(
        lags(Early::PLAN),
        ["follow in Update reads body before fall in Movement writes it"]
    );
    assert!(lags(Late::PLAN).is_empty());
}

#[test]
fn lag_is_marked_within_a_step_but_not_for_shutdown_or_the_other_arm() {
    schedule! { struct Step { state: Game, systems: [fall, spring] } }
    let lag = Step::PLAN.system("spring").unwrap().lags().next().unwrap();
    assert_eq!((lag.place(), lag.writer().name(), lag.reader().index()), ("body.0", "fall", 0));

    schedule! {
        struct Apart {
            state: Game,
            systems: [
                if state.camera > 0.0 { follow } else { #[order(Update)] fall, fall },
                #[order(Shutdown)] fall,
            ],
        }
    }
    assert!(lags(Apart::PLAN).is_empty());
}

schedule! {
    struct Loop {
        state: Game,
        target: String,
        rate: 50,
        phases: [
            Solve after Movement repeat 4,
            Think before Update every ms(250),
            Empty after Input,
        ],
        systems: [
            draw, sky, #[order(Think)] follow,
            if state.name == "<b>\"a\\n\" & `#x`</b>\t]" { #[order(Solve)] fall } else { spring },
        ],
    }
}

#[test]
fn the_plan_is_data() {
    const PLAN: Plan = Loop::PLAN;
    let phases: Vec<_> = PLAN
        .phases()
        .map(|phase| (phase.name(), phase.kind(), phase.repeat(), phase.every()))
        .collect();
    let expected = [
        ("Think", PhaseKind::Frame, 1, Some(ms(250))),
        ("PhysicsUpdate", PhaseKind::Step, 1, None),
        ("Solve", PhaseKind::Step, 4, None),
        ("Render", PhaseKind::Render, 1, None),
    ];
    assert_eq!((PLAN.name(), PLAN.rate(), &phases[..]), ("Loop", 50, &expected[..]));
    let draw = PLAN.system("draw").unwrap();
    assert!(
        draw.reads().eq(["camera"])
            && draw.writes().eq(["#[target]"])
            && draw.reasons().eq(["after sky"])
    );
    assert!(PLAN.system("raw").is_none());
}

#[test]
fn the_outline_and_the_graphs_keep_text_as_text() {
    for (text, file) in [
        (Loop::PLAN.to_string(), "outline.txt"),
        (Loop::PLAN.mermaid().to_string(), "graph.mmd"),
        (Loop::PLAN.dot().to_string(), "graph.dot"),
    ] {
        crate::snapshot::check(&format!("tests/plans/{file}"), &text);
    }
}

#[test]
fn a_plan_that_is_too_wide_for_a_table_is_an_outline_of_at_most_100_columns() {
    struct Level {
        bodies: Vec<(f32, f32)>,
    }
    enum Scene {
        Title,
        Run(Level),
    }
    struct World {
        scene: Scene,
        camera: f32,
        name: &'static str,
    }
    #[system]
    fn 移動する(_body: &mut (f32, f32), _camera: f32) {}
    schedule! {
        struct Long {
            state: World,
            phases: [[Integrate, Solve repeat 2] after Movement repeat 4],
            systems: [
                match state.scene {
                    Scene::Title => {},
                    Scene::Run(Level { bodies }) => {
                        for body in bodies { follow, #[order(Integrate)] 移動する, #[order(Solve)] 移動する },
                        if state.name == "a condition may be longer than a line, 一行より長い条件もありますので折り返します, and is then wrapped"
                            || state.name == "as_is_one_word_that_is_so_long_that_no_line_of_the_page_could_hold_it_even_if_it_had_no_indent_at_all_in_front" {
                            for body in bodies { #[order(Solve)] follow },
                        },
                    },
                },
            ],
        }
    }
    let outline = Long::PLAN.to_string();
    let cells =
        |line: &str| line.chars().map(|letter| 2 - usize::from(letter.is_ascii())).sum::<usize>();
    assert_eq!(outline.lines().map(cells).max(), Some(100));
    crate::snapshot::check("tests/plans/long.txt", &outline);
}

#[test]
fn wide_letters_stay_aligned() {
    #[system]
    fn 移動する(_camera: f32) {}
    schedule! { struct Wide { state: Game, systems: [移動する] } }
    assert_eq!(
        Wide::PLAN.to_string(),
        "Phase   Runs   System    Reads\nUpdate  frame  移動する  camera\n"
    );
}

#[test]
fn what_a_condition_reads_is_a_read_and_may_lag() {
    struct Game {
        dead: bool,
        coins: u32,
    }
    #[system]
    fn die(_dead: &mut bool) {}
    #[system]
    fn earn(_coins: &mut u32) {}
    schedule! { struct Fresh { state: Game, systems: [die, if !state.dead { earn }] } }
    schedule! { struct Late { state: Game, systems: [if !state.dead { earn }, die] } }
    schedule! { struct Inside { state: Game, systems: [if !state.dead { die, earn }] } }

    let lags = |plan: phases::Plan| plan.lags().map(|lag| lag.to_string()).collect::<Vec<_>>();
    assert!(Fresh::PLAN.system("earn").unwrap().reads().eq(["dead"]));
    assert_eq!(lags(Fresh::PLAN), [""; 0]);
    let late = ["earn in Update reads dead before die in Update writes it"];
    assert_eq!(lags(Late::PLAN), late);
    assert_eq!(lags(Inside::PLAN), late);
}

#[test]
fn mermaid_finds_no_command_and_no_formula_in_a_label() {
    #[system]
    fn speak() {}
    schedule! {
        struct Talk { state: String, systems: [if *state == "direction LR $$x$$" { speak }] }
    }
    let graph = Talk::PLAN.mermaid().to_string();
    assert!(graph.contains("direction#32;LR #36;#36;x#36;#36;"), "{graph}");
}

#[test]
fn a_name_of_a_pattern_is_spelt_as_its_path_in_the_debugger() {
    struct Meters(f32);
    enum Scene {
        Land { height: Meters, pair: (f32, f32) },
        Sea { height: Meters },
        Air(u8, Option<[f32; 3]>),
    }
    #[system]
    fn lift(_x: &mut f32) {}
    schedule! {
        struct Paths {
            state: (Scene, Vec<f32>),
            systems: [
                match state.0 {
                    Scene::Land { pair: (_, x @ 1.0..), .. } => lift,
                    Scene::Land { height: Meters(x), .. } | Scene::Sea { height: Meters(x) } => lift,
                    Scene::Air(_, Some([.., x])) => lift,
                    Scene::Air(..) => {},
                },
                for x in state.1.iter_mut() { lift },
            ],
        }
    }
    let written = Vec::from_iter(Paths::PLAN.systems().flat_map(|system| system.writes()));
    assert_eq!(written, ["0.Land.pair[1]", "0.*.height", "0.Air[1][*]", "1[*]"]);
}
