//! Random access patterns give the sequential result, bit for bit.

use std::fmt::Write;

const PRELUDE: &str = "#![allow(dead_code)]
use phases::{EventReader, EventWriter, Events, schedule, system};

#[derive(Clone, Debug, Default, PartialEq)]
struct Game { a: f64, b: f64, c: f64, d: f64, pair: (f64, f64), list: [f64; 2], hits: Events<f64> }

#[system]
fn mix<const K: u8>(to: &mut f64, from: f64) { *to = (*to * 1.7 + from + f64::from(K)).sin() }
#[system]
fn turn<const K: u8>(to: &mut f64) { *to = (*to + f64::from(K)).cos() }
#[system]
fn swap<const K: u8>(pair: &mut (f64, f64), d: &f64) { *pair = (pair.1 - d, pair.0) }
#[system]
fn send<const K: u8>(hits: EventWriter<f64>, from: &f64) { hits.send(*from); }
#[system]
fn take<const K: u8>(hits: EventReader<f64>, to: &mut f64) { *to = hits.fold(*to, |sum, hit| (sum * 3.0 + hit).sin()) }
#[system]
fn all<const K: u8>(#[state] game: &mut Game) { game.a -= game.list[1] }

/// Shows a wrong fork every time, where threads would show it by chance.
fn backwards(left: impl FnOnce(), right: impl FnOnce()) { right(); left() }

macro_rules! compare {
    ($($entry:tt)*) => {{
        schedule! { struct InTurn { state: Game, systems: [$($entry)*] } }
        schedule! { struct Threads { state: Game, join: rayon::join, systems: [parallel { $($entry)* }] } }
        schedule! { struct Backwards { state: Game, join: backwards, systems: [parallel { $($entry)* }] } }
        let (mut runs, mut games) = ((InTurn::new(), Threads::new(), Backwards::new()), <[Game; 3]>::default());
        for _ in 0..30 {
            runs.0.tick(&mut games[0]);
            runs.1.tick(&mut games[1]);
            runs.2.tick(&mut games[2]);
            // `Debug` prints a float exactly, and tells 0.0 from -0.0.
            let [first, rest @ ..] = games.each_ref().map(|game| format!(\"{:?}\", (game.a, game.b, game.c, game.d, game.pair, game.list, game.hits.iter())));
            assert_eq!(rest, [&*first; 2], \"{}\", Threads::PLAN);
        }
        println!(\"{}\", Threads::PLAN.systems().filter(|system| system.beside().count() > 0).count());
    }};
}
";

fn entry(rng: &mut fastrand::Rng, next: &mut u8) -> String {
    const PLACES: [&str; 8] = ["a", "b", "c", "d", "pair.0", "pair.1", "list[0]", "list[1]"];
    let (to, from) = (rng.choice(PLACES).unwrap(), rng.choice(PLACES).unwrap());
    *next += 1;
    let k = *next;
    match rng.u8(..30) {
        0 => format!("all::<{k}>,"),
        1 | 2 => format!("swap::<{k}>,"),
        3..=5 => format!("send::<{k}>(from = {from}),"),
        6..=8 => format!("take::<{k}>(to = {to}),"),
        9..=11 => format!(
            "if state.{from} > 0.3 {{ {}{} }} else {{ {} }}",
            entry(rng, next),
            entry(rng, next),
            entry(rng, next)
        ),
        12 | 13 => format!(
            "{} state.{from} > 0.0 {{ {} }}",
            if rng.bool() { "enter" } else { "exit" },
            entry(rng, next)
        ),
        14..=20 => format!("turn::<{k}>(to = {to}),"),
        _ => format!("mix::<{k}>(to = {to}, from = {from}),"),
    }
}

#[test]
fn forked_schedules_equal_their_sequential_twins() {
    let (mut rng, mut source) =
        (fastrand::Rng::with_seed(7), String::from(PRELUDE) + "fn main() {\n");
    for _ in 0..50 {
        let mut next = 0;
        let entries: String = (0..rng.usize(2..14)).map(|_| entry(&mut rng, &mut next)).collect();
        writeln!(source, "compare!({entries} take::<0>(to = d));").unwrap();
    }
    let out = crate::DEFAULT.run("forks", &(source + "}"));
    let forked: usize = out.lines().map(|count| count.parse::<usize>().unwrap()).sum();
    assert!(out.lines().count() == 50 && forked > 200, "{forked} systems ran beside others");
}
