//! The outer schedule: in each of its steps, ggrs says what the simulation is to save, load and tick.

use std::collections::BTreeMap;
use std::net::SocketAddr;

use ggrs::{GgrsError, GgrsRequest, P2PSession, PlayerType, SessionBuilder, SessionState};
use phases::{Clock, schedule, system};

use crate::duel::{self, HEIGHT, Snapshot, WIDTH};
use crate::socket::Socket;

#[derive(Debug)]
pub struct Config;

impl ggrs::Config for Config {
    type Input = u8;
    type InputPredictor = ggrs::PredictRepeatLast;
    type State = Snapshot;
    type Address = SocketAddr;
}

pub type Session = P2PSession<Config>;

#[derive(Default)]
pub struct Match {
    pub now: Snapshot,
    pub rollbacks: u32,
    /// By frame. A rollback overwrites those that were guesses.
    pub checksums: BTreeMap<i32, u64>,
}

impl Match {
    pub fn obey(&mut self, request: GgrsRequest<Config>) {
        match request {
            GgrsRequest::SaveGameState { cell, frame } => {
                let checksum = self.now.checksum();
                cell.save(frame, Some(self.now.clone()), Some(checksum.into()));
                self.checksums.insert(frame, checksum);
            }
            GgrsRequest::LoadGameState { cell, .. } => {
                self.now = cell.load().expect("every save has its state");
                self.rollbacks += 1;
            }
            GgrsRequest::AdvanceFrame { inputs } => self.now.advance([inputs[0].0, inputs[1].0]),
        }
    }
}

pub fn connect(player: usize, socket: Socket, other: SocketAddr) -> Result<Session, GgrsError> {
    SessionBuilder::new()
        .add_player(PlayerType::Local, player)?
        .add_player(PlayerType::Remote(other), 1 - player)?
        .start_p2p_session(socket)
}

schedule! {
    pub struct Netplay {
        state: Match,
        host: Session,
        target: String,
        error: Box<dyn std::error::Error>,
        systems: [poll, advance, draw],
    }
}

/// A peer that is ahead slows down a little, so that the other is not the only one to roll back.
#[system(order = Input)]
fn poll(
    #[host] session: &mut Session,
    #[clock] clock: &mut Clock,
) -> Result<(), phases::ClockError> {
    session.poll_remote_clients();
    clock.set_scale(if session.frames_ahead() > 1 { 0.9 } else { 1.0 })
}

#[system(order = Movement)]
fn advance(#[state] game: &mut Match, #[host] session: &mut Session) -> Result<(), GgrsError> {
    if session.current_state() != SessionState::Running {
        return Ok(());
    }
    for player in session.local_player_handles() {
        session.add_local_input(player, duel::script(player, session.current_frame()))?;
    }
    match session.advance_frame() {
        Err(GgrsError::PredictionThreshold) => {}
        requests => requests?.into_iter().for_each(|request| game.obey(request)),
    }
    Ok(())
}

#[system(order = Render)]
fn draw(now: &Snapshot, rollbacks: u32, #[target] screen: &mut String) {
    let [left, right] = &now.duel.ships;
    let mut rows = [[' '; WIDTH as usize / 100 + 1]; HEIGHT as usize / 100 + 1];
    let shots = now.duel.shots.iter().map(|shot| (shot.x, shot.y, '-'));
    for (x, y, letter) in shots.chain([(0, left.y, '>'), (WIDTH, right.y, '<')]) {
        rows[y as usize / 100][x as usize / 100] = letter;
    }
    *screen = rows.iter().map(|row| format!("|{}|\n", String::from_iter(row))).collect();
    *screen += &format!(
        " {} : {}   frame {}, {rollbacks} rollbacks",
        left.score,
        right.score,
        now.frame()
    );
}
