use std::time::Duration;

use crate::client::Client;
use crate::connection::LONGEST_REQUEST;
use crate::protocol::{Command, Reply};
use crate::room::{Arrival, MOST_PLAYERS, MOST_WAITING, Room, TIME_TO_RETURN, WINDOW};
use crate::scripts::BROKEN_ROOM;
use crate::server::{Server, accept};
use crate::versions::{First, Second};
use crate::{Outcome, new_room, run, store};

fn closing(heard: &[Reply]) -> &str {
    let Some(Reply::Closed { reason }) = heard.last() else { panic!("{heard:?}") };
    reason
}

fn room_with(names: &[&str]) -> (Room, First) {
    let mut room = Room::default();
    room.arrivals.extend(names.iter().map(|name| Arrival::Joined(name.to_string())));
    (room, First::new())
}

fn command(name: &str, step: u64, speed: i8) -> Arrival {
    Arrival::Sent(name.into(), Command { step, speed })
}

#[tokio::test(flavor = "multi_thread")]
async fn the_scripted_clients_hear_what_they_should() {
    let Outcome { rooms, panicked, transcripts } = run::<First>(8, None).await.unwrap();
    assert_eq!(panicked, [BROKEN_ROOM]);
    for number in (0..8).filter(|&number| number != BROKEN_ROOM) {
        assert!(rooms[number].rules.clock().steps() > 120);
        let heard = &transcripts[&format!("sailor {number}")];
        let mut commands = 0;
        let mut broadcasts = Vec::new();
        for reply in heard {
            match *reply {
                Reply::Done { step, arrived, acted } => {
                    assert_eq!(acted, step.max(arrived));
                    commands += 1;
                }
                Reply::Boats { step, .. } => broadcasts.push(step),
                _ => {}
            }
        }
        assert_eq!(commands, 3, "repeats do not act");
        assert!(broadcasts.windows(2).all(|pair| pair[0] % 3 == 2 && pair[1] == pair[0] + 3));
        assert_eq!(closing(heard), "the server is shutting down");
    }
    assert!(matches!(transcripts["latecomer"][0], Reply::Welcome { next_step: 1.. }));
    assert_eq!(closing(&transcripts["dreamer"]), "the server is shutting down");
    assert!(closing(&transcripts["flooder"]).ends_with("at its limit of 64"));
    assert!(closing(&transcripts["victim"]).starts_with("the room has stopped"));
}

#[tokio::test]
async fn a_bad_request_closes_only_its_own_connection() {
    let server = Server::start(vec![new_room::<First>(0)]).await.unwrap();
    let good = Client::join(server.address, 0, "good").await.unwrap();
    let too_long = "x".repeat(LONGEST_REQUEST);
    for (room, name, expected) in
        [(7, "lost", "no room 7"), (0, "good", "name is taken"), (0, &too_long, "max line length")]
    {
        let client = Client::join(server.address, room, name).await.unwrap();
        assert!(closing(&client.heard).contains(expected), "{:?}", client.heard);
    }
    let mut babbler = Client::connect(server.address, "babbler").await.unwrap();
    babbler.line.send(&[1, 2, 3]).await.unwrap();
    assert!(closing(&babbler.listen_to_the_end().await.unwrap().1).contains("expected"));

    let (rooms, good) = tokio::join!(server.shut_down(), good.listen_to_the_end());
    assert_eq!(closing(&good.unwrap().1), "the server is shutting down");
    assert!(rooms.unwrap()[0].as_ref().unwrap().room.players.keys().eq(["good"]));
}

#[test]
fn commands_in_any_order_and_number_move_the_boat_alike() {
    let in_order = [(2, 1), (5, 3), (9, 0)];
    let jumbled = [(9, 0), (5, 3), (2, 1), (5, 3), (2, 1)];
    for commands in [&in_order[..], &jumbled] {
        let (mut room, mut rules) = room_with(&["a"]);
        room.arrivals.extend(commands.iter().map(|&(step, speed)| command("a", step, speed)));
        rules.update(&mut room, Duration::from_millis(200));
        room.arrivals.send(command("a", 5, 3));
        rules.update(&mut room, Duration::from_millis(200));
        assert_eq!(room.players["a"].position, 3 + 4 * 3);
    }
}

#[test]
fn a_room_holds_a_bounded_number_of_players_and_commands() {
    let names: Vec<String> = (0..100).map(|number| number.to_string()).collect();
    let (mut room, mut rules) = room_with(&Vec::from_iter(names.iter().map(String::as_str)));
    room.arrivals.extend((0..1000).map(|ahead| command("0", WINDOW + 1 + ahead, 1)));
    room.arrivals.extend((0..MOST_WAITING).map(|_| command("1", WINDOW, 1)));
    room.arrivals.extend((0..1000).map(|_| command("2", WINDOW, 1)));
    rules.tick(&mut room);

    assert_eq!(room.players.len(), MOST_PLAYERS - 1);
    let waiting = ["0", "1", "2"].map(|name| Some(room.players.get(name)?.commands.len()));
    assert_eq!(waiting, [Some(0), Some(MOST_WAITING), None]);
}

#[tokio::test(flavor = "multi_thread")]
async fn the_second_version_resumes_the_rooms_of_the_first() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("rooms.json");
    let first = run::<First>(3, Some(&file)).await.unwrap();
    let second = run::<Second>(3, Some(&file)).await.unwrap();

    let saved_at = first.rooms[2].rules.clock().steps();
    let saved_position = first.rooms[2].room.players["sailor 2"].position;
    let heard = &second.transcripts["sailor 2"];
    assert!(matches!(heard[0], Reply::Welcome { next_step } if next_step >= saved_at));
    let Reply::Boats { step, positions } = &heard[1] else { panic!("{heard:?}") };
    assert_eq!(step % 3, 2);
    assert_eq!(positions["sailor 2"], saved_position - (step + 1 - saved_at) as i64 / 30);
    assert_eq!(closing(heard), "the server is shutting down", "it shuts down again");
    assert_eq!(second.rooms[2].room.commands_received, 5);
}

#[tokio::test]
async fn a_save_that_does_not_load_is_left_as_it_is() {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, "[{").unwrap();
    let Err(error) = run::<First>(3, Some(file.path())).await else { panic!("it loaded") };
    assert!(error.to_string().starts_with("could not load"));
    assert_eq!(std::fs::read_to_string(&file).unwrap(), "[{");
}

#[test]
fn the_old_save_is_whole_while_the_new_one_is_being_written() {
    /// It looks at the file when it is written, and then crashes.
    struct Crash<'a>(&'a std::path::Path);
    impl serde::Serialize for Crash<'_> {
        fn serialize<S: serde::Serializer>(&self, _: S) -> Result<S::Ok, S::Error> {
            std::panic::resume_unwind(Box::new(std::fs::read_to_string(self.0).unwrap()))
        }
    }
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("rooms.json");
    store::save(&file, &7).unwrap();
    let crash = std::panic::catch_unwind(|| store::save(&file, &(vec![0; 100_000], Crash(&file))));
    assert_eq!(crash.unwrap_err().downcast_ref::<String>().unwrap(), "7");
    assert_eq!(store::load(&file).unwrap(), Some(7));
}

#[test]
fn the_seat_of_a_player_who_does_not_return_is_freed() {
    let (mut room, mut rules) = room_with(&["gone", "back"]);
    room.arrivals.extend([Arrival::Restart, Arrival::Joined("back".into())]);
    (1..TIME_TO_RETURN.as_secs() * 60).for_each(|_| _ = rules.tick(&mut room));
    assert_eq!(room.players.len(), 2);
    // Another restart does not make the wait longer.
    room.arrivals.send(Arrival::Restart);
    rules.tick(&mut room);
    assert!(room.players.keys().eq(["back"]));
}

#[tokio::test]
async fn a_missing_folder_is_refused_at_the_start() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("missing/rooms.json");
    let Err(error) = run::<First>(3, Some(&file)).await else { panic!("it ran") };
    assert!(error.to_string().starts_with("cannot save to"));
}

#[tokio::test]
async fn accepting_goes_on_after_a_failure() {
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let client = tokio::spawn(Client::join(listener.local_addr().unwrap(), 7, "next"));
    let (stream, _) = listener.accept().await.unwrap();
    let clients = futures_util::stream::iter([Err(std::io::Error::other("no file")), Ok(stream)]);
    tokio::spawn(accept(clients, [].into(), Default::default()));
    assert!(closing(&client.await.unwrap().unwrap().heard).contains("no room 7"));
}
