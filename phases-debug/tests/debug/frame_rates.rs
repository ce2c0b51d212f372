//! The frame-rate check judges what steps read and write.

use phases::{Clock, EventWriter, Events, Time, schedule, system};
use phases_debug::{Recorder, check};
use serde::Serialize;

use crate::ms;

#[derive(Default, Serialize)]
struct Game {
    player: Player,
    camera: f32,
    shake: f32,
    sparks: Vec<f32>,
    sounds: Events<f32>,
}

#[derive(Default, Serialize)]
struct Player {
    x: f32,
    speed: f32,
    pose: f32,
}

#[system(order = Movement)]
fn walk(player: &mut Player, time: Time) {
    player.x += (1.0 + player.speed) * time.delta_secs();
}

/// Everything that it changes depends on the frame rate.
#[system(order = Animation)]
fn animate(#[state] game: &mut Game, time: Time) {
    game.camera += (game.player.x - game.camera) * 0.1;
    game.player.pose += time.delta_secs();
    game.shake *= 0.9;
    game.sparks.iter_mut().for_each(|life| *life -= time.delta_secs());
    game.sparks.retain(|life| *life > 0.0);
}

#[system(order = Sound)]
fn play_sound(#[each(sounds)] _volume: &f32) {}

/// The check's message for the game with these entries added, without its first words.
macro_rules! failure {
    ($($entries:tt)*) => {{
        schedule! {
            struct Loop {
                state: Game,
                observe: true,
                phases: [Sound after PostUpdate],
                systems: [walk, animate, play_sound, $($entries)*],
            }
        }
        let outcome = check::frame_rate_independent(&Recorder::new(), ms(1000), |recorder, frames| {
            let (mut game, mut run) = (Game::default(), Loop::new());
            frames.for_each(|elapsed| _ = run.update_with(&mut game, elapsed, recorder));
        });
        outcome.err().map(|failure| failure.to_string().split_once("): ").unwrap().1.to_owned())
    }};
}

#[test]
fn steps_may_start_what_frames_carry_on() {
    #[system(order = OnCollision)]
    fn hit(#[state] game: &mut Game, time: Time) {
        match time.steps() % 20 {
            3 | 7 => game.sparks.extend([0.2, 0.1]),
            9 => game.shake = 1.0,
            15 => game.sparks.clear(),
            _ => {}
        }
    }
    #[system(order = OnCollision)]
    fn tap(sounds: EventWriter<f32>, player: &Player) {
        sounds.send(player.x);
    }
    assert_eq!(failure!(hit, tap), None);
}

#[test]
fn a_step_may_not_read_a_number_that_frames_change() {
    #[system(order = Collision)]
    fn cull(_camera: f32) {}
    assert!(failure!(cull).unwrap().contains("Animation, animate: camera is "));
    assert!(
        failure!(
            #[order(Collision)]
            if state.camera < 9.0 {
                walk
            }
        )
        .unwrap()
        .contains("camera is ")
    );
}

#[test]
fn a_result_that_differs_names_the_inputs_that_did() {
    #[system(order = Update)]
    fn speed_up(player: &mut Player, time: Time) {
        player.speed += time.delta_secs();
    }
    let message = failure!(speed_up).unwrap();
    assert!(message.starts_with("step 0, Movement, walk: player.x is "), "{message}");
    assert!(
        message.contains("; it takes player.speed, which differs after step 0, Update, speed_up")
    );
}

#[test]
fn a_step_may_not_add_to_what_frames_change_or_send_it() {
    #[system(order = OnCollision)]
    fn rumble(shake: &mut f32) {
        *shake += 1.0;
    }
    assert!(failure!(rumble).unwrap().contains("animate: shake is "));
    #[system(order = OnCollision)]
    fn tap(sounds: EventWriter<f32>, player: &Player) {
        sounds.send(player.pose);
    }
    assert!(failure!(tap).unwrap().contains("OnCollision, tap: sounds["));
}

#[test]
fn a_game_may_change_its_speed_but_not_stop_at_one_rate() {
    #[system(order = PostPhysicsUpdate)]
    fn hurry(#[clock] clock: &mut Clock, time: Time) {
        clock.set_scale(if time.steps() % 40 < 20 { 1.0 } else { 6.0 }).unwrap();
    }
    assert_eq!(failure!(hurry), None);
    #[system(order = Update)]
    fn give_up(#[clock] clock: &mut Clock, time: Time) {
        if time.steps() > 20 && time.delta() > ms(40) {
            clock.pause();
        }
    }
    let message = failure!(give_up).unwrap();
    assert!(message.starts_with("with 23 fps it stops after 2"), "{message}");
}
