//! The simulation: two ships face each other across an arena and trade shots. It is all integers,
//! so every machine gets the same result.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::time::Duration;

use phases::{EventWriter, Events, Observer, Time, schedule, system};
use serde::{Deserialize, Serialize};

/// Bits of a player's input.
pub const UP: u8 = 1;
pub const DOWN: u8 = 2;
pub const FIRE: u8 = 4;

/// In hundredths of a character cell.
pub const WIDTH: i32 = 4000;
pub const HEIGHT: i32 = 900;

#[derive(Clone, Debug, Default, Hash, Serialize, Deserialize)]
pub struct Ship {
    pub y: i32,
    pub score: u32,
    reload: u8,
}

#[derive(Clone, Debug, Hash, Serialize, Deserialize)]
pub struct Shot {
    pub x: i32,
    pub y: i32,
    by: usize,
}

#[derive(Clone, Debug, Default, Hash, Serialize, Deserialize)]
pub struct Duel {
    pub ships: [Ship; 2],
    pub shots: Vec<Shot>,
    /// Who scored. The referee looks only four times a second, so these cross snapshots.
    pub hits: Events<usize>,
    sounds: Events<Sound>,
}

/// A hit's sound. When a step runs again and has the same hit, it gives an equal one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Sound {
    pub step: u64,
    pub by: usize,
}

/// What a step is lent.
#[derive(Clone, Copy, Default)]
pub struct Inputs {
    pub keys: [u8; 2],
    /// A planted bug: this is a setting of one machine, which the other never hears of.
    pub aim_assist: bool,
}

schedule! {
    pub struct Rules {
        state: Duel,
        host: Inputs,
        target: String,
        observe: true,
        outputs: [sounds],
        phases: [Referee before PhysicsUpdate every Duration::from_millis(250)],
        systems: [
            steer::<0>(ship = ships[0], input = host.keys[0]),
            steer::<1>(ship = ships[1], input = host.keys[1]),
            fly,
            home_in(is_on = host.aim_assist),
            strike,
            award,
            draw,
        ],
    }
}

#[system(order = PhysicsUpdate)]
fn steer<const PLAYER: usize>(ship: &mut Ship, shots: &mut Vec<Shot>, #[host] input: &u8) {
    let direction = i32::from(input & DOWN != 0) - i32::from(input & UP != 0);
    ship.y = (ship.y + direction * 12).clamp(0, HEIGHT);
    ship.reload = ship.reload.saturating_sub(1);
    if input & FIRE != 0 && ship.reload == 0 {
        shots.push(Shot { x: WIDTH * PLAYER as i32, y: ship.y, by: PLAYER });
        ship.reload = 15;
    }
}

#[system(order = Movement)]
fn fly(shots: &mut [Shot]) {
    for shot in shots {
        shot.x += [70, -70][shot.by];
    }
}

#[system(order = Movement, after = fly)]
fn home_in(shots: &mut [Shot], ships: &[Ship; 2], #[host] is_on: &bool) {
    for shot in shots.iter_mut().filter(|shot| *is_on && shot.by == 1 && shot.x < 300) {
        shot.y += (ships[0].y - shot.y).signum();
    }
}

#[system(order = Collision)]
fn strike(
    shots: &mut Vec<Shot>,
    ships: &[Ship; 2],
    hits: EventWriter<usize>,
    sounds: EventWriter<Sound>,
    time: Time,
) {
    for shot in shots.extract_if(.., |shot| !(0..=WIDTH).contains(&shot.x)) {
        if (shot.y - ships[1 - shot.by].y).abs() <= 150 {
            hits.send(shot.by);
            sounds.send(Sound { step: time.steps(), by: shot.by });
        }
    }
}

#[system(order = Referee)]
fn award(#[each(hits)] by: usize, ships: &mut [Ship; 2]) {
    ships[by].score += 1;
}

#[system(order = Render)]
fn draw(ships: &[Ship; 2], shots: &[Shot], #[target] screen: &mut String) {
    let [left, right] = ships;
    let mut rows = [[' '; WIDTH as usize / 100 + 1]; HEIGHT as usize / 100 + 1];
    let shots = shots.iter().map(|shot| (shot.x, shot.y, '-'));
    for (x, y, letter) in shots.chain([(0, left.y, '>'), (WIDTH, right.y, '<')]) {
        rows[y as usize / 100][x as usize / 100] = letter;
    }
    *screen = rows.iter().map(|row| format!("|{}|\n", String::from_iter(row))).collect();
    *screen += &format!(" {} : {}", left.score, right.score);
}

/// The state and the schedule, which together are the whole simulation.
#[derive(Clone, Debug, Default, Hash)]
pub struct Snapshot {
    pub duel: Duel,
    rules: Rules,
}

impl Snapshot {
    /// Runs a step and takes its sounds out, so that no snapshot holds any.
    pub fn advance(
        &mut self,
        mut inputs: Inputs,
        observer: &mut impl Observer<Duel>,
    ) -> Vec<Sound> {
        self.rules.tick_with(&mut self.duel, &mut inputs, observer);
        self.duel.sounds.drain().collect()
    }

    pub fn draw(&self, screen: &mut String) {
        self.rules.render(&self.duel, screen);
    }

    pub fn frame(&self) -> u64 {
        self.rules.clock().steps()
    }

    /// The same for peers that run the same build.
    pub fn checksum(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        self.hash(&mut hasher);
        hasher.finish()
    }

    /// The mistake of saving the state and not the schedule.
    #[cfg(test)]
    pub fn load_only_the_state(&mut self, saved: Self) {
        self.duel = saved.duel;
    }
}

/// What a scripted player does in a frame: something new every fifth of a second.
pub fn script(player: usize, frame: i32) -> u8 {
    let seed = (frame as u32 / 12 * 2 + player as u32).wrapping_mul(0x9e37_79b9);
    ((seed ^ seed >> 15).wrapping_mul(0x85eb_ca6b) >> 29) as u8
}
