use ggrs::{GgrsError, GgrsRequest, SessionBuilder};
use phases_debug::{Comparison, Recording, check};

use super::*;
use crate::duel::{DOWN, Duel, FIRE, Inputs, Rules, Snapshot, Sound, script};
use crate::netplay::Config;

fn scripted(frame: i32) -> Inputs {
    Inputs { keys: [script(0, frame), script(1, frame)], aim_assist: false }
}

fn sync_test(mut obey: impl FnMut(&mut Match, GgrsRequest<Config>)) -> Result<Match, GgrsError> {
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
    let mut peers = two_peers().unwrap();
    play(&mut peers, 300, 10, |_| {}).unwrap();
    let mut local = Snapshot::default();
    (0..300).for_each(|frame| _ = local.advance(scripted(frame), &mut ()));
    assert!(peers.iter().any(|peer| peer.game.rollbacks > 0));
    assert_eq!(peers.map(|peer| peer.game.checksums[&300]), [local.checksum(); 2]);
}

fn sounds_of_a_local_game(frames: i32) -> Vec<Sound> {
    let mut local = Snapshot::default();
    (0..frames).flat_map(|frame| local.advance(scripted(frame), &mut ())).collect()
}

/// The sync test rolls back in every frame, to before each hit and to after it.
#[test]
fn each_sound_is_played_once() {
    let expected = sounds_of_a_local_game(1000);
    assert!(expected.len() > 5);
    assert_eq!(sync_test(Match::obey).unwrap().speaker.played, expected);
}

#[test]
fn peers_that_guess_wrong_still_play_each_true_sound_once() {
    let mut peers = two_peers().unwrap();
    play(&mut peers, 600, 10, |_| {}).unwrap();
    for sound in sounds_of_a_local_game(600) {
        for peer in &peers {
            assert_eq!(peer.game.speaker.played.iter().filter(|&&one| one == sound).count(), 1);
        }
    }
}

/// How the game ended, and what comparing the peers' files finds.
fn recorded_game(desync: bool) -> (Result<(), Box<dyn Error>>, Comparison) {
    let folder = tempfile::tempdir().unwrap();
    let outcome = run(Options { desync, record: Some(folder.path().into()) }, false);
    let load = |name: &str| Recording::load(folder.path().join(name)).unwrap();
    (outcome, load("first.recording").compare(&load("second.recording")))
}

#[test]
fn a_desync_is_noticed_and_the_recordings_name_its_cause_as_the_manual_shows() {
    let (outcome, Comparison::Different(difference)) = recorded_game(true) else { panic!() };
    assert!(format!("{:#}", outcome.unwrap_err()).contains("games differ at frame"));
    assert_eq!(difference.system(), "home_in");
    let page = include_str!("../../../docs/debugging.md");
    assert!(page.contains(&difference.to_string()), "{difference}");
}

#[test]
fn the_recordings_of_correct_peers_agree_despite_their_wrong_guesses() {
    let (outcome, comparison) = recorded_game(false);
    outcome.unwrap();
    assert!(matches!(comparison, Comparison::Same { steps: 600.., .. }), "{comparison:?}");
}

#[test]
fn the_duel_passes_the_four_checks() -> Result<(), check::Failure> {
    let inputs = || Inputs { keys: [FIRE, FIRE | DOWN], aim_assist: false };
    let play = |recorder: &mut Recorder<Duel>, frames: check::Frames| {
        let mut duel = Duel::default();
        let mut rules = Rules::new();
        for elapsed in frames {
            rules.frame_with(&mut duel, &mut inputs(), &mut String::new(), elapsed, recorder);
        }
        assert!(duel.ships[1].score > 0);
    };
    let length = Duration::from_secs(3);
    check::deterministic(&Recorder::new(), length, play)?;
    check::frame_rate_independent(&Recorder::new(), length, play)?;
    check::rendering_changes_nothing(&Recorder::new(), length, play)?;
    check::survives_saving(
        &Recorder::new(),
        length,
        || (Duel::default(), Rules::new()),
        |(duel, rules), elapsed, recorder| {
            _ = rules.update_with(duel, &mut inputs(), elapsed, recorder)
        },
        postcard::to_allocvec,
        |bytes| postcard::from_bytes(bytes),
    )
}

#[test]
fn a_peer_that_goes_away_is_noticed() {
    let mut peers = two_peers().unwrap();
    play(&mut peers, 30, 10, |_| {}).unwrap();
    let error = play(&mut peers[..1], 300, 10, |_| {}).unwrap_err();
    assert!(format!("{error:#}").contains("the other peer has gone"), "{error:#}");
    assert!(peers[0].game.is_interrupted);
}
