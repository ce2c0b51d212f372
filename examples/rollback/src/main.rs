//! Two scripted peers play a duel over loopback UDP, each guessing the other's input and rolling
//! back when it guessed wrong. At the end their checksums are compared.

mod duel;
mod netplay;
mod socket;

use std::error::Error;
use std::io::IsTerminal;
use std::ops::ControlFlow;
use std::time::Duration;

use netplay::{Match, Netplay, Session};
use phases::Runner;
use socket::Socket;

struct Peer {
    game: Match,
    netplay: Netplay,
    session: Session,
    screen: String,
}

/// Plays until both peers are sure of frame `last`, with game time running `speed` times as fast
/// as real time. Calls `show` after each frame.
fn play(
    last: i32,
    speed: u32,
    mut show: impl FnMut(&[Peer; 2]),
) -> Result<[Peer; 2], Box<dyn Error>> {
    let ((first, first_address), (second, second_address)) = (Socket::open()?, Socket::open()?);
    let sessions =
        [netplay::connect(0, first, second_address)?, netplay::connect(1, second, first_address)?];
    let mut peers = sessions.map(|session| Peer {
        game: Match::default(),
        netplay: Netplay::new(),
        session,
        screen: String::new(),
    });
    let (mut waited, patience) = (Duration::ZERO, Duration::from_secs(30 + last as u64 / 30));
    let mut frame = |elapsed: Duration| -> Result<bool, Box<dyn Error>> {
        for Peer { game, netplay, session, screen } in &mut peers {
            netplay.frame(game, session, screen, elapsed * speed)?;
        }
        show(&peers);
        waited += elapsed;
        if waited > patience {
            return Err("the peers did not reach each other".into());
        }
        // A frame is sure once a later one has been saved with all inputs known.
        Ok(peers.iter().all(|peer| {
            peer.session.confirmed_frame() > last + 2 * peer.session.max_prediction() as i32
        }))
    };
    Runner::new(60 * speed)?.run(|elapsed| match frame(elapsed) {
        Ok(false) => ControlFlow::Continue(()),
        ended => ControlFlow::Break(ended),
    })?;
    Ok(peers)
}

fn main() -> Result<(), Box<dyn Error>> {
    const LAST: i32 = 600;
    let (animate, mut rewind) = (std::io::stdout().is_terminal(), String::new());
    let peers = play(LAST, if animate { 1 } else { 10 }, |[first, _]| {
        if animate {
            println!("{rewind}{}", first.screen);
            rewind = format!("\x1b[{}A", first.screen.lines().count());
        }
    })?;
    if !animate {
        println!("{}", peers[0].screen);
    }
    let [first, second] = peers.map(|peer| peer.game.checksums[&LAST]);
    println!("checksums at frame {LAST}: {first:016x} and {second:016x}");
    if first == second { Ok(()) } else { Err("the peers disagree".into()) }
}

#[cfg(test)]
mod tests {
    use ggrs::{GgrsError, GgrsRequest, SessionBuilder};

    use super::*;
    use crate::duel::{Snapshot, script};
    use crate::netplay::Config;

    fn sync_test(
        mut obey: impl FnMut(&mut Match, GgrsRequest<Config>),
    ) -> Result<Match, GgrsError> {
        let mut session =
            SessionBuilder::<Config>::new().with_check_distance(7).start_synctest_session()?;
        let mut game = Match::default();
        for frame in 0..1000 {
            (0..2).try_for_each(|player| session.add_local_input(player, script(player, frame)))?;
            session.advance_frame()?.into_iter().for_each(|request| obey(&mut game, request));
        }
        Ok(game)
    }

    #[test]
    fn the_sync_test_passes_with_events_in_flight() {
        let mut in_flight = 0;
        let game = sync_test(|game, request| {
            let is_load = matches!(request, GgrsRequest::LoadGameState { .. });
            game.obey(request);
            in_flight += usize::from(is_load && !game.now.duel.hits.is_empty());
        })
        .unwrap();
        assert!(game.now.frame() == 1000 && game.rollbacks > 990 && in_flight > 50, "{in_flight}");
        assert!(game.now.duel.ships.iter().all(|ship| ship.score > 0));
    }

    #[test]
    fn it_fails_with_state_outside_the_snapshot() {
        let result = sync_test(|game, request| match request {
            GgrsRequest::LoadGameState { cell, .. } => {
                game.now.load_only_the_state(cell.load().unwrap())
            }
            other => game.obey(other),
        });
        assert!(matches!(result, Err(GgrsError::MismatchedChecksum { .. })));
    }

    #[test]
    fn two_peers_roll_back_and_end_where_a_local_game_does() {
        let peers = play(300, 10, |_| {}).unwrap();
        let mut local = Snapshot::default();
        (0..300).for_each(|frame| local.advance([script(0, frame), script(1, frame)]));
        assert!(peers.iter().any(|peer| peer.game.rollbacks > 0));
        assert_eq!(peers.map(|peer| peer.game.checksums[&300]), [local.checksum(); 2]);
    }
}
