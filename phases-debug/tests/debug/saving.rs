use std::convert::Infallible;
use std::sync::atomic::{AtomicU32, Ordering};

use phases::{EventWriter, Events, Time, schedule, system};
use phases_debug::Recorder;
use phases_debug::check::{self, Failure};
use serde::{Deserialize, Serialize};

use crate::ms;

#[derive(Clone, Default, Serialize, Deserialize)]
struct Game {
    x: f64,
    score: u32,
    player: Player,
    coins: Events<u32>,
    #[serde(skip)]
    streak: u32,
    /// Is made anew in every step.
    #[serde(skip)]
    cache: f64,
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct Player {
    name: String,
    jumps: u32,
    #[serde(skip)]
    footing: u32,
}

#[system(order = Movement)]
fn walk(x: &mut f64, cache: &mut f64, coins: EventWriter<u32>, time: Time) {
    *cache = time.delta_secs_f64();
    *x += *cache;
    coins.send(1);
}

#[system(order = Input)]
fn collect(#[each(coins)] coin: u32, score: &mut u32) {
    *score += coin;
}

/// The outcome for the game with these entries added. `$change` may spoil the state and the schedule
/// after they have been through JSON.
macro_rules! outcome {
    ([$($entries:tt)*], $recorder:expr, $change:expr) => {{
        schedule! { struct Loop { state: Game, observe: true, systems: [walk, collect, $($entries)*] } }
        let change: fn(&mut Game, &mut Loop) = $change;
        check::survives_saving(
            &$recorder,
            ms(1000),
            || (Game { player: Player { name: "Ann".into(), ..Player::default() }, ..Game::default() }, Loop::new()),
            |(game, run), elapsed, recorder| _ = run.update_with(game, elapsed, recorder),
            serde_json::to_string,
            |text| serde_json::from_str(text).map(|(mut game, mut run)| {
                change(&mut game, &mut run);
                (game, run)
            }),
        )
    }};
}

fn culprit(failure: &Failure) -> (Option<&str>, Option<&str>) {
    (failure.path(), failure.system())
}

#[test]
fn a_skipped_field_that_does_not_matter_passes() {
    outcome!([], Recorder::new(), |_, _| {}).unwrap();
}

#[test]
fn a_skipped_field_that_matters_is_named() {
    #[system(order = OnCollision)]
    fn bonus(streak: &mut u32, score: &mut u32) {
        *streak += 1;
        *score += u32::from(*streak == 9);
    }
    let failure = outcome!([bonus], Recorder::new(), |_, _| {}).unwrap_err();
    assert_eq!(culprit(&failure), (Some("streak"), Some("bonus")));
    assert_eq!(
        failure.to_string(),
        "the game does not survive saving: step 8, OnCollision, bonus: score is 8 here and 7 there; \
         it takes streak, which the recorded state leaves out"
    );
}

#[test]
fn one_inside_a_parameter_is_named_by_a_view() {
    #[system(order = OnCollision)]
    fn jump(player: &mut Player) {
        player.footing += 1;
        player.jumps += u32::from(player.footing == 9);
    }
    let failure = outcome!([jump], Recorder::new(), |_, _| {}).unwrap_err();
    assert_eq!(culprit(&failure), (Some("player.jumps"), Some("jump")));
    assert!(failure.to_string().contains("look for a skipped field inside what it takes"));

    let view =
        Recorder::with_fields(|game: &Game, fields| fields.add("footing", &game.player.footing));
    let failure = outcome!([jump], view, |_, _| {}).unwrap_err();
    assert_eq!(culprit(&failure), (Some("footing"), Some("jump")));
}

#[test]
fn a_float_that_json_has_changed_is_named() {
    // As a writer that keeps fifteen digits does.
    let failure = outcome!([], Recorder::new(), |game, _| {
        game.x = serde_json::from_str(&format!("{:.14e}", game.x)).unwrap();
    });
    assert_eq!(
        failure.unwrap_err().to_string(),
        "the game does not survive saving: before frame 2, x is 0.016666666666666666, and 0.0166666666666667 \
         after loading; the first result to differ is that of step 1, Movement, walk: x is \
         0.03333333333333333 here and 0.03333333333333337 there"
    );
}

#[test]
fn a_lost_field_fails_even_if_no_system_uses_it() {
    let failure = outcome!([], Recorder::new(), |game, _| game.player.name.clear()).unwrap_err();
    assert_eq!(culprit(&failure), (Some("player.name"), None));
}

#[test]
fn lost_events_and_a_lost_schedule_fail() {
    let failure = outcome!([], Recorder::new(), |game, _| game.coins = Events::new()).unwrap_err();
    assert_eq!(culprit(&failure), (Some("coins[0]"), Some("collect")));
    let failure = outcome!([], Recorder::new(), |_, run| *run = Loop::new()).unwrap_err();
    assert!(failure.to_string().contains("save the schedule too"), "{failure}");
}

#[test]
fn the_save_is_not_blamed_for_a_game_that_is_not_deterministic() {
    #[system(order = OnCollision)]
    fn roll(score: &mut u32) {
        static NEXT: AtomicU32 = AtomicU32::new(0);
        *score = NEXT.fetch_add(1, Ordering::Relaxed);
    }
    let failure = outcome!([roll], Recorder::new(), |_, _| {}).unwrap_err();
    assert!(
        failure.to_string().starts_with("the game is not deterministic: step 0, OnCollision, roll")
    );
}

#[test]
fn an_error_of_the_users_functions_is_passed_on() {
    let outcome = check::survives_saving(
        &Recorder::new(),
        ms(100),
        crate::Idle::<u8>::new,
        |run, elapsed, recorder| _ = run.update_with(&mut 0, elapsed, recorder),
        |_| Ok::<_, Infallible>("?"),
        |text| serde_json::from_str(text),
    );
    let message = outcome.unwrap_err().to_string();
    assert!(message.contains("after frame 0, loading failed: expected value"), "{message}");
}
