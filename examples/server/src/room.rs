//! The game in one room: boats on a river. Nothing here knows of sockets or of tokio.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use phases::{EventWriter, Events, Refusal, Time, Timeline, Timer, system};
use serde::{Deserialize, Serialize};

use crate::protocol::{Command, Reply};

pub const MOST_PLAYERS: usize = 16;
/// The most commands that may wait for one player. A client that sends more is flooding.
pub const MOST_WAITING: usize = 64;
/// How many steps a command may be early or late.
pub const WINDOW: u64 = 600;
/// How long a seat is kept for a player who was in the save.
pub const TIME_TO_RETURN: Duration = Duration::from_secs(60);

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Room {
    pub players: BTreeMap<String, Player>,
    pub arrivals: Events<Arrival>,
    pub letters: Events<Letter>,
    /// A planted bug: the room panics in this step.
    pub breaks_at: Option<u64>,
    /// Only the second version has it, so a save of the first may not.
    #[serde(default)]
    pub commands_received: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Player {
    name: String,
    pub position: i64,
    speed: i8,
    /// Each player has their own, so that one cannot crowd out the others.
    pub commands: Timeline<Waiting>,
    /// The steps of the commands that have acted, as far back as `WINDOW`.
    done: BTreeSet<u64>,
    /// Runs from a restart of the server until the player joins again.
    #[serde(default)]
    absence: Option<Timer>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Waiting {
    command: Command,
    arrived: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Arrival {
    Joined(String),
    Sent(String, Command),
    Left(String),
    /// The server has started, so no player of the room is connected.
    Restart,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Letter {
    /// `None` for everybody.
    pub to: Option<String>,
    pub reply: Reply,
}

#[system(order = Input)]
pub fn admit(
    #[each(arrivals)] arrival: &Arrival,
    players: &mut BTreeMap<String, Player>,
    letters: EventWriter<Letter>,
    time: Time,
) {
    let (name, reply) = match arrival {
        Arrival::Joined(name) => (name, Some(join(name, players, time.steps()))),
        Arrival::Sent(name, command) => {
            (name, players.get_mut(name).and_then(|player| player.keep(*command, time.steps())))
        }
        Arrival::Left(name) => return drop(players.remove(name)),
        Arrival::Restart => return players.values_mut().for_each(Player::await_return),
    };
    let Some(reply) = reply else { return };
    if matches!(reply, Reply::Closed { .. }) {
        players.remove(name);
    }
    letters.send(Letter { to: Some(name.clone()), reply });
}

fn join(name: &str, players: &mut BTreeMap<String, Player>, next_step: u64) -> Reply {
    if !players.contains_key(name) && players.len() == MOST_PLAYERS {
        return Reply::Closed { reason: "the room is full".into() };
    }
    players.entry(name.into()).or_insert_with(|| Player::new(name, next_step)).absence = None;
    Reply::Welcome { next_step }
}

impl Player {
    fn new(name: &str, next_step: u64) -> Self {
        let mut commands = Timeline::new().with_max_len(MOST_WAITING).with_max_ahead(WINDOW);
        commands.set_now(next_step);
        let done = BTreeSet::new();
        Self { name: name.into(), position: 0, speed: 0, commands, done, absence: None }
    }

    fn await_return(&mut self) {
        self.absence.get_or_insert(Timer::once(TIME_TO_RETURN));
    }

    /// Keeps a command for its step, or returns why not.
    fn keep(&mut self, command: Command, next_step: u64) -> Option<Reply> {
        let step = command.step;
        if step < next_step.saturating_sub(WINDOW) {
            return Some(Reply::Refused { step, reason: "that step is long past".into() });
        }
        let refused = self.commands.push(step, Waiting { command, arrived: next_step }).err()?;
        let reason = refused.to_string();
        Some(match refused.reason() {
            Refusal::Full { .. } => Reply::Closed { reason },
            _ => Reply::Refused { step, reason },
        })
    }
}

#[system(order = PostUpdate)]
pub fn free_seats(players: &mut BTreeMap<String, Player>, time: Time) {
    players.retain(|_, player| player.absence.as_mut().is_none_or(|timer| timer.tick(time) == 0));
}

#[system(order = PhysicsUpdate)]
pub fn obey(player: &mut Player, letters: EventWriter<Letter>, time: Time) {
    for Waiting { command, arrived } in player.commands.due(time) {
        if player.done.insert(command.step) {
            player.speed = command.speed;
            let reply = Reply::Done { step: command.step, arrived, acted: time.steps() };
            letters.send(Letter { to: Some(player.name.clone()), reply });
        }
    }
    player.done.retain(|&step| step >= time.steps().saturating_sub(WINDOW));
}

#[system(order = Movement)]
pub fn sail(player: &mut Player) {
    player.position = player.position.saturating_add(player.speed.into());
}

#[system(order = Collision)]
pub fn break_down(breaks_at: Option<u64>, time: Time) {
    assert!(breaks_at != Some(time.steps()), "this room has a planted bug");
}

#[system(order = Broadcast)]
pub fn broadcast(players: &BTreeMap<String, Player>, letters: EventWriter<Letter>, time: Time) {
    if !players.is_empty() {
        let positions = players.iter().map(|(name, one)| (name.clone(), one.position)).collect();
        letters.send(Letter { to: None, reply: Reply::Boats { step: time.steps(), positions } });
    }
}

#[system(order = Shutdown)]
pub fn say_goodbye(letters: EventWriter<Letter>) {
    let reason = "the server is shutting down".into();
    letters.send(Letter { to: None, reply: Reply::Closed { reason } });
}

#[system]
pub fn count_commands(#[each(arrivals)] arrival: &Arrival, commands_received: &mut u64) {
    *commands_received += u64::from(matches!(arrival, Arrival::Sent(..)));
}

#[system]
pub fn drift(player: &mut Player) {
    player.position = player.position.saturating_sub(1);
}
