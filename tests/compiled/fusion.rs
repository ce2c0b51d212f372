//! On random accesses, whatever `#[fused]` and `parallel for` accept gives the plain loop's result.

use std::collections::BTreeSet;

use fastrand::Rng;

use crate::DEFAULT;
use crate::programs::output_of;

const CASES: usize = 140;
const PHASES: [&str; 7] =
    ["Update", "Forces", "PhysicsUpdate", "Movement", "Collision", "PostUpdate", "BeforeRender"];
const ELEMENT: [&str; 3] = ["x", "y", "z"];
const FIELDS: [&str; 4] = ["a", "b", "c", "d"];

const PRELUDE: &str = r#"#![allow(unused)]
use phases::{EventReader, EventWriter, Events, Time, schedule, system};
use rayon::prelude::*;

#[derive(Clone, Debug, Default)]
struct Item { x: f64, y: f64, z: f64 }
#[derive(Clone, Debug, Default)]
struct Game { a: f64, b: f64, c: f64, d: f64, items: Vec<Item>, hits: Events<f64>, mode: bool, next: Option<bool> }

#[system]
fn mix<const K: u8>(to: &mut f64, from: f64, time: Time) { *to = (*to * 1.7 + from + f64::from(K) + time.delta_secs_f64()).sin() }
#[system]
fn send<const K: u8>(hits: EventWriter<f64>, from: f64) { if from > 0.0 { hits.send(from); } }
#[system]
fn take<const K: u8>(hits: EventReader<f64>, to: &mut f64) { *to = hits.fold(*to, |sum, hit| (sum * 3.0 + hit).sin()) }
#[system]
fn sum<const K: u8>(items: &[Item], to: &mut f64) { *to = items.iter().fold(0.0, |sum, item| (sum + item.x - item.z).cos()) }
#[system]
fn rotate<const K: u8>(items: &mut [Item]) { items.rotate_left(1) }
#[system]
fn ask<const K: u8>(next: &mut Option<bool>, from: f64) { *next = Some(from > 0.0) }

/// Prints whether anything was moved, or could run on another thread.
macro_rules! compare {
    ($plain:ty, $changed:ty) => {{
        let items = (0..24).map(|n| Item { x: f64::from(n).sin(), y: f64::from(n).cos(), z: 0.1 }).collect();
        let mut games = [(); 2].map(|()| Game { items: Vec::clone(&items), ..Game::default() });
        let (mut plain, mut changed) = (<$plain>::new(), <$changed>::new());
        for millis in [20, 3, 40, 17, 0, 55, 9, 33, 21, 18] {
            plain.update(&mut games[0], f64::from(millis) / 1000.0);
            changed.update(&mut games[1], f64::from(millis) / 1000.0);
            // `Debug` prints a float exactly, and tells 0.0 from -0.0.
            let [first, second] = games.each_ref().map(|g| format!("{:?}", (g.a, g.b, g.c, g.d, &g.items, g.hits.iter(), g.mode)));
            assert_eq!(first, second, "{}", <$changed>::PLAN);
        }
        let plan = <$changed>::PLAN.to_string();
        println!("{} {}", plan.contains("fused into"), plan.contains("parallel for"));
    }};
}
"#;

struct Writer {
    rng: Rng,
    systems: u8,
}

impl Writer {
    fn pick(&mut self, choices: &[&'static str]) -> &'static str {
        self.rng.choice(choices).unwrap()
    }

    /// A system in a random phase. One in the loop mostly keeps to its element.
    fn system(&mut self, is_in_loop: bool) -> String {
        self.systems += 1;
        let k = self.systems;
        let mut place = |odds: u8| {
            let is_element = is_in_loop && self.rng.u8(..odds) > 0;
            self.pick(if is_element { &ELEMENT } else { &FIELDS })
        };
        let (to, from) = (place(8), place(3));
        let call = match self.rng.u8(..16) {
            0 => format!("send::<{k}>(from = {from})"),
            1 | 2 => format!("take::<{k}>(to = {to})"),
            3 if !is_in_loop => format!("sum::<{k}>(to = {to})"),
            4 if !is_in_loop => format!("rotate::<{k}>"),
            5 if !is_in_loop => format!("ask::<{k}>(from = {from})"),
            _ => format!("mix::<{k}>(to = {to}, from = {from})"),
        };
        format!("#[order({})] {call}, ", self.pick(&PHASES))
    }

    fn systems(&mut self, most: usize, is_in_loop: bool) -> String {
        (0..self.rng.usize(1..=most)).map(|_| self.system(is_in_loop)).collect()
    }

    fn loop_entry(&mut self) -> String {
        if self.rng.u8(..4) > 0 {
            return self.system(true);
        }
        let tested = self.pick(&["x", "y", "state.a"]);
        format!(
            "if {tested} > 0.0 {{ {} }} else {{ {} }}, ",
            self.systems(2, true),
            self.system(true)
        )
    }

    /// A list with `HEADER` in place of the loop's header.
    fn list(&mut self) -> String {
        self.systems = 0;
        let body: String = (0..self.rng.usize(2..6)).map(|_| self.loop_entry()).collect();
        let mut list = format!("{}HEADER {{ {body} }}, ", self.system(false));
        list = match self.rng.u8(..6) {
            0 => format!("if state.b < 0.5 {{ {list} }} else {{ {} }}, ", self.system(false)),
            1 => format!(
                "#[next(state.next)] match state.mode {{ false => {{ {list} }}, true => {{ ask::<0>(from = d) }} }}, "
            ),
            _ => list,
        };
        format!("{list}{} #[order(BeforeRender)] take::<0>(to = d)", self.systems(3, false))
    }

    /// One line, with the plain schedule and its twin.
    fn case(&mut self) -> String {
        const PLAIN: &str = "for Item { x, y, z } in state.items";
        let header = self.pick(&[
            "#[fused] for Item { x, y, z } in state.items",
            "#[fused] for Item { x, y, z } in state.items.iter_mut()",
            "#[fused] parallel for Item { x, y, z } in state.items.par_iter_mut()",
            "parallel for Item { x, y, z } in state.items.par_iter_mut()",
        ]);
        let list = self.list();
        let schedule = |name: &str, header: &str| {
            format!(
                "schedule! {{ struct {name} {{ state: Game, systems: [{}] }} }}",
                list.replace("HEADER", header)
            )
        };
        format!(
            "(|| {{ {} {} compare!(Plain, Changed) }})();",
            schedule("Plain", PLAIN),
            schedule("Changed", header)
        )
    }
}

fn program(cases: &[String]) -> String {
    format!("{PRELUDE}fn main() {{\n{}\n}}", cases.join("\n"))
}

/// The positions of the cases that the macro refuses. Any other error fails the test.
fn refused(cases: &[String]) -> BTreeSet<usize> {
    let mut rustc = DEFAULT.command("rustc", "fusion_all", &program(cases));
    let messages = output_of(rustc.args(["--emit=metadata", "--error-format=short"])).unwrap_err();
    let first_line = PRELUDE.lines().count() + 2;
    let errors = messages.lines().filter_map(|line| line.strip_prefix("fusion_all.rs:"));
    let case = |error: &str| {
        assert!(
            error.contains("cannot be fused") || error.contains("may write only to the element"),
            "{error}"
        );
        error.split(':').next().unwrap().parse::<usize>().unwrap() - first_line
    };
    errors.map(case).collect()
}

#[test]
fn fused_and_parallel_loops_equal_their_plain_twins() {
    let seed = std::env::var("SEED").map_or(1, |seed| seed.parse().unwrap());
    let mut writer = Writer { rng: Rng::with_seed(seed), systems: 0 };
    let mut cases: Vec<String> = (0..CASES).map(|_| writer.case()).collect();
    let refused = refused(&cases);
    for &position in refused.iter().rev() {
        cases.remove(position);
    }
    let out = DEFAULT.run("fusion", &program(&cases));
    let moved = out.lines().filter(|line| line.starts_with("true")).count();
    let forked = out.lines().filter(|line| line.ends_with("true")).count();
    assert_eq!(out.lines().count(), cases.len());
    assert!(
        refused.len() > 20 && moved > 20 && forked > 15,
        "{} refused, {moved} moved, {forked} forked",
        refused.len()
    );
}
