//! Catch the thrown apples. The physics and the sparks come from crates that know nothing of this
//! game or of each other. A script plays, and a frame is printed every two seconds.

mod canvas;

use std::time::Duration;

use ballistics::Body;
use canvas::Canvas;
use phases::{EventReader, EventWriter, Events, Time, schedule, system};
use sparks::{Burst, Spark, Surface};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Mode {
    #[default]
    Menu,
    Playing,
    Over,
}

#[derive(Default)]
struct Round {
    apples: Vec<Body>,
    thrown: u32,
    caught: u32,
    missed: u32,
    basket: f32,
}

#[derive(Default)]
struct Game {
    mode: Mode,
    clicks: Events<()>,
    round: Round,
    landed: Events<Body>,
    bursts: Events<Burst>,
    sparks: Vec<Spark>,
    best: u32,
}

schedule! {
    struct GameLoop {
        state: Game,
        target: Canvas,
        phases: [Throw before PhysicsUpdate every Duration::from_millis(1500), Shadows before Render],
        systems: [
            enter state.mode == Mode::Playing { begin_round },
            if state.mode == Mode::Playing {
                throw,
                #[except(wind)] ballistics::all(bodies = round.apples, landings = landed),
                #[before(integrate)] chase,
                catch,
                cast_shadows,
                draw_round,
            } else if state.mode == Mode::Menu {
                wait_for_click,
                draw_menu,
            } else {
                draw_results,
            },
            exit state.mode == Mode::Playing { keep_best },
            #[before(draw_round)] sparks::all,
        ],
    }
}

#[system(order = PostUpdate)]
fn wait_for_click(clicks: EventReader<()>, mode: &mut Mode) {
    if !clicks.is_empty() {
        *mode = Mode::Playing;
    }
}

#[system]
fn begin_round(round: &mut Round) {
    *round = Round { basket: 14.0, ..Round::default() };
}

#[system(order = Throw)]
fn throw(round: &mut Round) {
    round.thrown += 1;
    // Further and further to either side.
    let speed = 8.0 + round.thrown as f32 * if round.thrown.is_multiple_of(2) { 0.9 } else { -0.7 };
    round.apples.push(Body { x: 1.0, height: 1.0, velocity: (speed, 10.0) });
}

/// The scripted player runs to where the oldest apple will come down.
#[system(order = Movement)]
fn chase(
    #[from(round.apples)] apples: &[Body],
    #[from(round.basket)] basket: &mut f32,
    time: Time,
) {
    if let Some(Body { x, height, velocity }) = apples.first() {
        let flight = (velocity.1 + (velocity.1 * velocity.1 + 19.6 * height).sqrt()) / 9.8;
        let most = 7.0 * time.delta_secs();
        *basket += (x + velocity.0 * flight - *basket).clamp(-most, most);
    }
}

#[system(order = OnCollision)]
fn catch(
    #[each(landed)] apple: &Body,
    round: &mut Round,
    bursts: EventWriter<Burst>,
    mode: &mut Mode,
) {
    if (apple.x - round.basket).abs() < 2.0 {
        round.caught += 1;
        bursts.send(Burst(apple.x, 1.0));
    } else {
        round.missed += 1;
    }
    if round.missed == 2 {
        *mode = Mode::Over;
    }
}

#[system(order = PostUpdate)]
fn keep_best(best: &mut u32, #[from(round.caught)] caught: u32) {
    *best = caught.max(*best);
}

#[system(order = Shadows)]
fn cast_shadows(round: &Round, #[target] canvas: &mut Canvas) {
    for apple in &round.apples {
        canvas.write(apple.x - 1.0, -1.0, if apple.height < 3.0 { ":::" } else { " . " });
    }
}

#[system(order = Render)]
fn draw_round(round: &Round, #[target] canvas: &mut Canvas) {
    canvas.write(round.basket - 2.0, 0.0, "\\___/");
    round.apples.iter().for_each(|apple| canvas.plot(apple.x, apple.height, '@'));
    canvas.write(20.0, 7.0, &format!("caught {}  missed {}", round.caught, round.missed));
}

#[system(order = Render)]
fn draw_menu(#[target] canvas: &mut Canvas) {
    canvas.write(9.0, 4.0, "CATCH: click to start");
}

#[system(order = Render)]
fn draw_results(best: u32, #[target] canvas: &mut Canvas) {
    canvas.write(9.0, 4.0, &format!("GAME OVER: best {best}"));
}

/// Every frame of one game, from the menu to the results.
fn play() -> Vec<String> {
    let (mut game, mut game_loop, mut frames) = (Game::default(), GameLoop::new(), Vec::new());
    while game.mode != Mode::Over {
        if frames.len() == 10 {
            game.clicks.send(());
        }
        let mut canvas = Canvas::new();
        game_loop.frame(&mut game, &mut canvas, Duration::from_millis(50));
        frames.push(canvas.to_string());
    }
    frames
}

fn main() {
    println!("{}", GameLoop::PLAN);
    let frames = play();
    frames.iter().step_by(40).chain(frames.last()).for_each(|frame| println!("{frame}"));
}

#[test]
fn a_game_goes_from_the_menu_to_the_results_with_shadows_and_sparks() {
    let frames = play();
    assert!(frames[0].contains("click to start") && !frames[20].contains("click"));
    assert!(
        frames.iter().any(|frame| frame.contains(":::"))
            && frames.iter().any(|frame| frame.contains('*'))
    );
    let caught =
        frames[frames.len() - 2].split("caught ").nth(1).unwrap().split(' ').next().unwrap();
    assert!(
        caught != "0" && frames[frames.len() - 1].contains(&format!("GAME OVER: best {caught}"))
    );
}
