//! A `FixedEvents` with too many readers fails when code is generated, which a UI case never reaches.

fn program(room: usize) -> String {
    format!(
        "use phases::{{EventReader, FixedEvents, schedule, system}};
        #[derive(Default)]
        struct Game {{ coins: FixedEvents<u8, 4, {room}>, score: u8 }}
        #[system]
        fn add(coins: EventReader<u8>, score: &mut u8) {{ *score += coins.sum::<u8>() }}
        #[system]
        fn add_again(coins: EventReader<u8>, score: &mut u8) {{ *score += coins.sum::<u8>() }}
        schedule! {{ struct GameLoop {{ state: Game, systems: [add, add_again] }} }}
        fn main() {{
            let mut game = Game::default();
            assert_eq!(game.coins.send(3), None);
            GameLoop::new().tick(&mut game);
            print!(\"{{}}\", game.score);
        }}"
    )
}

#[test]
fn a_queue_with_just_enough_room_serves_every_reader() {
    assert_eq!(crate::DEFAULT.run("enough_room", &program(2)), "6");
}

#[test]
fn one_reader_too_many_is_an_error_that_names_the_queue_type() {
    let mut rustc = crate::DEFAULT.command("rustc", "too_little_room", &program(1));
    let errors = crate::programs::output_of(&mut rustc).unwrap_err();
    assert!(errors.contains("raise its third parameter, `READERS`"), "{errors}");
    assert!(errors.contains("FixedEvents<u8, 4, 1>"), "{errors}");
}
