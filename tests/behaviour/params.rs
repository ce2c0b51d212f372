use phases::{Time, schedule, system};

use crate::ms;

#[derive(Default)]
struct Game {
    r#type: u8,
    items: Vec<u32>,
    pair: (u32, (u32, u32)),
    paddles: [u32; 2],
    turn: usize,
    total: u32,
}

#[test]
fn parameters_bind_by_name_by_path_and_by_copy() {
    #[system]
    fn fill(items: &mut Vec<u32>, _type: &mut u8, #[from(pair.1.1)] inner: &mut u32) {
        items.extend([1, 2]);
        (*_type, *inner) = (3, 40);
    }
    #[system]
    fn sum<T: Into<u32>>(
        total: &mut u32,
        items: &[u32],
        r#type: T,
        #[from(pair.1)] (_, inner): (u32, u32),
    ) {
        *total = items.iter().sum::<u32>() + r#type.into() + inner;
    }
    #[system]
    fn keep(#[state] game: &mut Game, total: u32) {
        game.paddles[1] = total;
    }
    schedule! { struct Loop { state: Game, systems: [fill, sum, keep] } }
    let mut game = Game::default();
    Loop::new().tick(&mut game);
    assert_eq!(game.paddles, [0, 46]);
}

#[test]
fn rebinding_reaches_any_place() {
    #[system]
    fn add(to: &mut u32, amount: u32) {
        *to += amount;
    }
    #[system]
    fn whole(#[state] part: &mut (u32, u32), #[from(a.0)] first: u32) {
        part.0 = first;
    }
    const RIGHT: usize = 1;
    schedule! {
        struct Loop {
            state: Game,
            systems: [
                add(to = paddles[0], amount = total),
                add(to = paddles[RIGHT], amount = paddles[0]),
                add(to = paddles[state.turn], amount = items[0]),
                whole(part = pair.1, a = pair),
            ],
        }
    }
    let mut game =
        Game { total: 2, turn: 1, items: vec![10], pair: (7, (0, 0)), ..Game::default() };
    Loop::new().tick(&mut game);
    assert_eq!((game.paddles, game.pair), ([2, 12], (7, (7, 0))));
}

#[test]
fn the_host_and_the_target_are_lent_whole_or_in_parts() {
    #[derive(Default)]
    struct Devices {
        audio: String,
        volume: u32,
    }
    #[system]
    fn play(
        #[host] speaker: &mut String,
        #[host]
        #[from(volume)]
        volume: u32,
    ) {
        *speaker += &volume.to_string();
    }
    #[system(order = Shutdown)]
    fn close(#[host] devices: &Devices, total: &mut u32) {
        *total = devices.volume;
    }
    #[system(order = Render)]
    fn draw(#[target] pass: &mut String, total: u32) {
        *pass += &total.to_string();
    }
    schedule! {
        struct Loop {
            state: Game,
            host: Devices,
            target: (String, String),
            systems: [
                play(speaker = host.audio),
                close,
                draw(pass = target.0),
                draw(target = target.1, total = pair.0),
            ],
        }
    }
    let (mut run, mut devices) = (Loop::new(), Devices { volume: 9, ..Devices::default() });
    let (mut game, mut passes) = (Game { total: 1, ..Game::default() }, Default::default());
    run.frame(&mut game, &mut devices, &mut passes, ms(1));
    run.shutdown(&mut game, &mut devices);
    assert_eq!((&*devices.audio, passes, game.total), ("9", ("1".into(), "0".into()), 9));
}

#[test]
fn a_field_may_have_a_type_called_time() {
    struct Saved {
        time: Time,
        copy: Time,
    }
    #[system]
    fn copy(#[from(time)] stored: Time, copy: &mut Time) {
        *copy = stored;
    }
    schedule! { struct Loop { state: Saved, systems: [copy] } }
    let mut saved = Saved { time: Time::for_frame(ms(77)), copy: Time::default() };
    Loop::new().tick(&mut saved);
    assert_eq!(saved.copy.delta(), ms(77));
}

#[test]
fn a_system_is_still_a_plain_function() {
    #[system(order = Movement)]
    fn fall(speed: &mut f32, time: Time) {
        *speed -= 10.0 * time.delta_secs();
    }
    let mut speed = 0.0;
    fall(&mut speed, Time::for_step(ms(500), 0));
    assert_eq!(speed, -5.0);
}

#[test]
#[expect(clippy::just_underscores_and_digits, reason = "`_0` binds to a tuple's field")]
fn attributes_of_parameters_may_be_conditional() {
    #[cfg_attr(test, system(order = Render))]
    fn on(#[cfg_attr(test, target)] screen: &mut u32, #[cfg_attr(not(test), from(1))] _0: u32) {
        *screen += _0;
    }
    #[cfg_attr(not(test), system(order = Render))]
    fn off(#[cfg_attr(not(test), target, from(0))] screen: &mut u32) {
        *screen += 10;
    }
    schedule! { struct Loop { state: (u32, u32), target: u32, systems: [on] } }
    let mut screen = 0;
    Loop::new().render(&(1, 2), &mut screen);
    off(&mut screen);
    assert_eq!(screen, 11);
}

#[test]
fn fields_that_look_like_mistakes_can_be_rebound_to() {
    struct Pair(u32, Parts);
    struct Parts {
        host: u32,
        state: u32,
    }
    #[system]
    fn bump(count: &mut u32) {
        *count += 1;
    }
    schedule! { struct Outer { state: Pair, systems: [bump(count = 0), bump(count = 1.host)] } }
    schedule! { struct Inner { state: Parts, systems: [bump(count = host), bump(count = state.state)] } }
    let mut pair = Pair(0, Parts { host: 0, state: 0 });
    Outer::new().tick(&mut pair);
    Inner::new().tick(&mut pair.1);
    assert_eq!((pair.0, pair.1.host, pair.1.state), (1, 2, 1));
}
