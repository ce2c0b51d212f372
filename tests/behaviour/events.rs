use std::time::Duration;

use phases::{Clock, EventReader, EventWriter, Events, FixedEvents, schedule, system};

use crate::ms;

#[derive(Default)]
struct Game {
    keys: Events<u32>,
    in_steps: Vec<Vec<u32>>,
    in_frames: Vec<Vec<u32>>,
    playing: bool,
    sent: u32,
}

#[system(order = Movement)]
fn read_in_step(keys: EventReader<u32>, in_steps: &mut Vec<Vec<u32>>) {
    in_steps.push(keys.copied().collect());
}

#[system(order = PostUpdate)]
fn read_in_frame(keys: EventReader<u32>, in_frames: &mut Vec<Vec<u32>>) {
    in_frames.push(keys.copied().collect());
}

#[system(order = Input)]
fn send(keys: EventWriter<u32>, sent: &mut u32) {
    keys.send(*sent);
    *sent += 1;
}

schedule! { struct Stepped { state: Game, rate: 30, systems: [read_in_step] } }
schedule! { struct Framed { state: Game, systems: [read_in_frame] } }

#[test]
fn a_press_reaches_exactly_one_step_at_any_rates() {
    schedule! { struct Loop { state: Game, rate: 30, systems: [send, read_in_step] } }
    let (mut run, mut game) = (Loop::new(), Game::default());
    for _ in 0..100 {
        run.update(&mut game, 1.0 / 120.0);
    }
    assert_eq!((game.in_steps.len(), game.in_steps.concat()), (25, (0..100).collect()));

    let (mut run, mut game) = (Loop::new(), Game::default());
    run.clock_mut().set_rate(60).unwrap();
    run.update(&mut game, ms(50));
    assert_eq!(game.in_steps, [vec![0], vec![], vec![]]);
}

#[test]
fn an_event_waits_eight_frames_or_a_whole_pause_for_its_step() {
    let (mut run, mut game) = (Stepped::new(), Game::default());
    run.tick(&mut game);
    game.keys.send(7);
    let steps = [(); 8].map(|()| run.update(&mut game, 1.0 / 240.0).steps);
    assert_eq!((steps, &game.in_steps[1][..]), ([0, 0, 0, 0, 0, 0, 0, 1], &[7][..]));

    game.keys.send(8);
    run.update(&mut game, ms(0));
    run.clock_mut().pause();
    (0..100).for_each(|_| _ = run.update(&mut game, ms(50)));
    run.clock_mut().resume();
    run.update(&mut game, ms(34));
    assert_eq!(game.in_steps[2..], [[8]]);
}

#[test]
fn callbacks_see_their_steps_contacts_and_the_frame_sees_all() {
    #[system(order = OnCollision)]
    fn on_contact(
        #[each(keys)] contact: &u32,
        in_steps: &mut Vec<Vec<u32>>,
        #[clock] clock: &Clock,
    ) {
        in_steps.push(vec![clock.steps() as u32, *contact]);
    }
    schedule! {
        struct Loop {
            state: Game,
            systems: [read_in_frame, on_contact, #[order(Collision)] send],
        }
    }
    let mut game = Game::default();
    Loop::new().update(&mut game, ms(50));
    assert_eq!(game.in_steps, [[1, 0], [2, 1], [3, 2]]);
    assert_eq!(game.in_frames, [[0, 1, 2]]);
    assert!(game.keys.is_empty());
}

#[test]
fn a_menus_queue_does_not_grow_during_a_pause() {
    schedule! {
        struct Loop {
            state: Game,
            systems: [send, read_in_frame, if state.playing { read_in_step }],
        }
    }
    let (mut run, mut game) = (Loop::new(), Game::default());
    run.clock_mut().pause();
    for _ in 0..3600 {
        run.update(&mut game, ms(16));
        assert!(game.keys.is_empty() && game.keys.capacity() <= 4);
    }
    assert_eq!(game.in_frames.concat(), (0..3600).collect::<Vec<_>>());
}

#[test]
fn a_click_while_its_reader_is_off_is_never_acted_on() {
    schedule! {
        struct Loop {
            state: Game,
            phases: [Think after Movement every ms(100), Plan after Update every ms(300)],
            systems: [
                if state.playing { read_in_step, read_in_frame, #[order(Think)] read_in_step, #[order(Plan)] read_in_frame },
            ],
        }
    }
    for frame in [ms(0), ms(1), ms(7), ms(17), ms(50), ms(250)] {
        let (mut run, mut game) = (Loop::new(), Game::default());
        game.keys.send(1);
        run.update(&mut game, frame);
        game.playing = true;
        game.keys.send(2);
        (0..30).for_each(|_| _ = run.update(&mut game, ms(17)));
        assert_eq!(
            (game.in_steps.concat(), game.in_frames.concat()),
            (vec![2, 2], vec![2, 2]),
            "{frame:?}"
        );
    }
}

#[test]
fn a_reader_under_enter_waits_for_a_step_that_will_fire_and_otherwise_skips() {
    schedule! { struct Loop { state: Game, systems: [enter state.playing { read_in_step }] } }
    let (mut run, mut game) = (Loop::new(), Game::default());
    for (key, playing, frame) in
        [(1, false, 1), (2, true, 1), (3, true, 17), (4, true, 1), (5, true, 17)]
    {
        game.keys.send(key);
        game.playing = playing;
        run.update(&mut game, ms(frame));
    }
    assert_eq!((game.in_steps, game.keys.len()), (vec![vec![2, 3]], 0));
}

#[test]
fn replacing_the_state_keeps_the_cursors_right() {
    let (mut run, mut game) = (Framed::new(), Game::default());
    game.keys.extend(0..5);
    run.tick(&mut game);
    game = Game::default();
    game.keys.extend(5..8);
    run.tick(&mut game);
    assert_eq!(game.in_frames, [[5, 6, 7]]);
}

#[test]
fn events_that_a_reader_does_not_look_at_count_as_read() {
    #[system]
    fn first_only(keys: EventReader<u32>, in_frames: &mut Vec<Vec<u32>>) {
        in_frames.push(keys.next().into_iter().copied().collect());
    }
    schedule! { struct Loop { state: Game, systems: [first_only] } }
    let (mut run, mut game) = (Loop::new(), Game::default());
    game.keys.extend([1, 2]);
    run.tick(&mut game);
    run.tick(&mut game);
    assert_eq!(game.in_frames, [vec![1], vec![]]);
}

#[test]
fn a_callback_by_value_may_send_to_its_queue_or_replace_the_state() {
    #[system]
    fn echo(#[each(keys)] key: u32, #[state] game: &mut Game) {
        if key == 0 {
            *game = Game::default();
        }
        game.in_frames.push(vec![key]);
        game.keys.send(key + 10);
    }
    schedule! { struct Loop { state: Game, systems: [echo] } }
    let (mut run, mut game) = (Loop::new(), Game::default());
    game.keys.extend([1, 2]);
    run.tick(&mut game);
    assert_eq!(game.in_frames.concat(), [1, 2], "what it sends waits for its next run");
    game.keys.extend([0, 3]);
    run.tick(&mut game);
    run.tick(&mut game);
    assert_eq!(game.in_frames.concat(), [0, 10]);
}

#[test]
fn the_host_drains_an_output_and_takes_nothing_from_its_readers() {
    schedule! { struct Alone { state: Game, outputs: [keys], systems: [send] } }
    let mut game = Game::default();
    Alone::new().tick(&mut game);
    assert!(game.keys.drain().eq([0]) && game.keys.is_empty());

    schedule! {
        struct Shared {
            state: Game,
            outputs: [keys],
            systems: [send, read_in_step, read_in_frame],
        }
    }
    let (mut run, mut game, mut drained) = (Shared::new(), Game::default(), Vec::new());
    for frame in [1, 1, 40, 1, 17] {
        run.update(&mut game, ms(frame));
        drained.extend(game.keys.drain());
    }
    assert_eq!([drained, game.in_steps.concat(), game.in_frames.concat()], [[0, 1, 2, 3, 4]; 3]);
}

#[test]
fn a_second_schedule_panics_unless_the_queue_was_cleared() {
    let mut game = Game::default();
    Stepped::new().tick(&mut game);
    game.keys.clear();
    Framed::new().tick(&mut game);
    let panic = std::panic::catch_unwind(move || Stepped::new().tick(&mut game)).unwrap_err();
    let message = panic.downcast_ref::<String>().unwrap();
    assert!(
        message.contains("events::Stepped`") && message.contains("events::Framed`"),
        "{message}"
    );
}

#[test]
fn a_full_fixed_queue_gives_the_event_back() {
    #[derive(Default)]
    struct Small {
        keys: FixedEvents<u32, 3, 1>,
        in_steps: Vec<Vec<u32>>,
        refused: Vec<u32>,
    }
    #[system]
    fn flood(keys: EventWriter<u32>, refused: &mut Vec<u32>) {
        refused.extend([1, 2].into_iter().filter_map(|key| keys.send(key)));
    }
    schedule! { struct Loop { state: Small, systems: [flood, read_in_step] } }
    let (mut run, mut game) = (Loop::new(), Small::default());
    run.update(&mut game, Duration::ZERO);
    run.update(&mut game, Duration::ZERO);
    assert!(game.keys.is_full() && game.keys.send(9) == Some(9));
    run.tick(&mut game);
    run.tick(&mut game);
    assert_eq!((game.in_steps, game.refused), (vec![vec![1, 2, 1], vec![1, 2]], vec![2, 1, 2]));
}

#[test]
fn freed_and_drained_events_are_dropped() {
    let token = std::rc::Rc::new(());
    let mut queue = FixedEvents::<_, 4>::new();
    assert!((0..3).all(|_| queue.send(token.clone()).is_none()));
    assert_eq!(queue.drain().take(1).count(), 1);
    assert_eq!((std::rc::Rc::strong_count(&token), queue), (1, FixedEvents::new()));
}
