//! Where fusing meets other features, the result is that of the unfused schedule.

use phases::{EventReader, EventWriter, Events, schedule, system};

#[derive(Clone, Debug, Default, PartialEq)]
struct Unit {
    team: u32,
    score: u32,
}

#[derive(Clone, Debug, PartialEq)]
enum Scene {
    A(Vec<Unit>),
    B,
}

#[derive(Clone, Debug)]
struct Game {
    is_playing: bool,
    units: Vec<Unit>,
    others: Vec<Unit>,
    scene: Scene,
    total: u32,
    orders: Events<u32>,
}

#[system(order = Input)]
fn double(unit: &mut Unit) {
    unit.score *= 2;
}

#[system(order = Animation)]
fn increase(unit: &mut Unit) {
    unit.score += 1;
}

/// Plays two frames of a list with and without its `#[fused]`, which the list writes as `#[$fused]`.
/// Returns the state.
macro_rules! played {
    ($dollar:tt $name:ident => $($list:tt)*) => {{
        macro_rules! play {
            ($dollar $name:meta) => {{
                schedule! { struct Loop { state: Game, systems: [$($list)*] } }
                let units = vec![Unit { team: 0, score: 1 }, Unit { team: 1, score: 2 }];
                let mut game = Game { is_playing: false, others: units.clone(), scene: Scene::A(units.clone()), units, total: 0, orders: Events::new() };
                let mut run = Loop::new();
                run.tick(&mut game);
                game.is_playing = true;
                run.tick(&mut game);
                game
            }};
        }
        let (fused, unfused) = (play!(fused), play!(allow()));
        assert_eq!(format!("{fused:?}"), format!("{unfused:?}"));
        fused
    }};
}

fn scores(units: &[Unit]) -> Vec<u32> {
    units.iter().map(|unit| unit.score).collect()
}

#[test]
fn a_reader_that_is_off_skips_what_the_other_arm_sends_before_its_phase() {
    #[system]
    fn command(orders: EventWriter<u32>) {
        orders.send(100);
    }
    #[system(order = Animation)]
    fn obey(unit: &mut Unit, orders: EventReader<u32>) {
        unit.score += orders.sum::<u32>();
    }
    let game = played!($fused => if state.is_playing { #[$fused] for unit in state.units { double, obey } } else { command });
    assert_eq!(scores(&game.units), [2, 4]);
}

#[test]
fn another_loop_keeps_its_order_when_a_system_that_it_waits_for_moves() {
    #[system(order = Animation)]
    fn sum(unit: &Unit, total: &mut u32) {
        *total += unit.score;
    }
    #[system(order = Animation)]
    fn share(unit: &mut Unit, total: u32) {
        unit.score = total;
    }
    let game = played!($fused =>
        for unit in state.units { sum, share },
        #[$fused] for unit in state.others { double, #[before(share)] increase },
    );
    assert_eq!([scores(&game.units), scores(&game.others)], [[4, 7], [7, 11]]);
}

#[test]
fn a_filter_may_look_at_a_field_that_no_earlier_phase_changes() {
    #[system(order = Input)]
    fn triple(#[from(unit.score)] score: &mut u32) {
        *score *= 3;
    }
    let game = played!($fused => #[$fused] for unit in state.units.iter_mut().filter(|unit| unit.team == 1) { triple, increase });
    assert_eq!(scores(&game.units), [1, 22]);
}

#[test]
fn an_unknown_iterator_of_references_and_a_numbered_one_are_fused() {
    let game = played!($fused =>
        #[$fused] for unit in state.units.iter_mut().map(std::convert::identity) { double, increase },
        #[$fused] for (_, unit) in state.others.iter_mut().enumerate() { double, increase },
    );
    assert_eq!([scores(&game.units), scores(&game.others)], [[7, 11]; 2]);
}

#[test]
fn a_loop_is_fused_in_an_arm_beside_a_variant_of_one_letter() {
    let game = played!($fused =>
        match state.scene { Scene::B => {}, Scene::A(units) => { #[$fused] for unit in units { double, increase } } },
    );
    assert_ne!(game.scene, Scene::B);
    assert!(matches!(game.scene, Scene::A(units) if scores(&units) == [7, 11]));
}
