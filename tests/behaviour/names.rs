//! Names that could collide with the generated code's, or with macros.

use phases::{Time, schedule, system};

use crate::{Log, Logged, loggers};

mod like_macros {
    /// As the `log` crate's would be.
    macro_rules! logging {
        ($text:literal) => {
            $text
        };
    }
    use {logging as debug, logging as log};

    crate::loggers!(
        print, write, line, debug, log, test, r#move, größe, 移動, path, inline, system
    );
    phases::group! { pub all: [print, write, line, debug, log, test, r#move, größe, 移動, path, inline, system] }
    phases::group! { pub trace: [print] }

    phases::schedule! {
        pub struct Local {
            state: crate::Logged,
            systems: [print, debug, log, test, #[before(r#move)] path, r#move],
        }
    }

    #[test]
    fn the_macros_still_work() {
        use std::fmt::Write;
        let mut text = String::new();
        print!("");
        write!(text, "{}{}{}", debug!("a"), log!("b"), line!() > 0).unwrap();
        assert_eq!(text, "abtrue");
    }
}

#[test]
fn systems_may_be_named_like_macros_keywords_or_in_any_script() {
    use like_macros::{größe as size, 移動};
    schedule! {
        struct Paths {
            state: Logged,
            systems: [
                like_macros::write,
                like_macros::line,
                #[after(größe)] 移動,
                size,
                like_macros::trace,
            ],
        }
    }
    schedule! { struct Grouped { state: Logged, systems: [like_macros::all] } }
    let mut game = Logged::default();
    like_macros::Local::new().tick(&mut game);
    assert_eq!(game.ran(), "print debug log test path r#move");
    Paths::new().tick(&mut game);
    assert_eq!(game.ran(), "write line größe 移動 print");
    Grouped::new().tick(&mut game);
    assert_eq!(game.ran(), "print write line debug log test r#move größe 移動 path inline system");
}

mod spawn {
    crate::loggers!(spawn, despawn);
}

mod by_glob {
    use super::spawn::*;
    phases::schedule! { pub struct Loop { state: crate::Logged, systems: [despawn, spawn] } }
}

#[test]
fn a_system_may_be_named_like_its_module() {
    use self::spawn::spawn;
    schedule! { struct Loop { state: Logged, systems: [spawn, spawn::despawn] } }
    let mut game = Logged::default();
    Loop::new().tick(&mut game);
    by_glob::Loop::new().tick(&mut game);
    assert_eq!(game.ran(), "spawn despawn despawn spawn");
}

/// The two `update`s have the same tokens, file, line and column.
macro_rules! stamp {
    ($($module:ident in $phase:ident),*) => {$( stamp!(@one $module $phase); )*};
    (@one $module:ident $phase:ident) => {
        pub mod $module {
            #[phases::system(order = $phase)]
            pub fn update(log: &mut $crate::Log) {
                log.push(stringify!($module));
            }
        }
    };
}
stamp!(red in PostUpdate, blue in Input);

#[test]
fn public_systems_may_be_stamped_out_by_a_macro() {
    schedule! { struct Loop { state: Logged, systems: [red::update, blue::update] } }
    let mut game = Logged::default();
    Loop::new().tick(&mut game);
    assert_eq!(game.ran(), "blue red");
}

#[test]
fn systems_may_be_named_like_the_generated_variables_and_the_block_words() {
    loggers!(state, time, frame, elapsed, host, target, enter, exit, parallel, update);
    schedule! {
        struct Loop {
            state: Logged,
            host: (),
            systems: [
                state,
                time,
                frame,
                elapsed,
                host,
                target,
                enter,
                exit(log = log),
                parallel,
                update,
            ],
        }
    }
    let mut game = Logged::default();
    Loop::new().tick(&mut game, &mut ());
    assert_eq!(game.ran(), "state time frame elapsed host target enter exit parallel update");
}

#[test]
fn fields_and_parameters_may_be_named_like_the_generated_variables() {
    struct Game {
        state: u32,
        time: u32,
        clock: u32,
        target: (u32,),
    }
    #[system]
    fn add(state: &mut u32, time: u32, clock: &u32, target: (u32,), now: Time) {
        *state += time + clock + target.0 + now.steps() as u32;
    }
    #[system(order = Render)]
    fn draw(state: u32, aim: &u32, #[target] time: &mut (u32, u32)) {
        *time = (state, *aim);
    }
    schedule! {
        struct Loop {
            state: Game,
            target: (u32, u32),
            systems: [if state.state > 0 { add }, draw(aim = state.target.0)],
        }
    }
    let mut drawn = (0, 0);
    Loop::new().frame(&mut Game { state: 1, time: 2, clock: 4, target: (8,) }, &mut drawn, 0.0);
    assert_eq!(drawn, (15, 8));
}

#[test]
fn an_engine_may_re_export_and_wrap_the_macros() {
    #[fixture_engine::prelude::system]
    fn greet(log: &mut Log) {
        log.push("greet");
    }
    fixture_engine::game_loop!(Wrapped for Logged: if !state.on { greet });
    let (mut run, mut game) = (Wrapped::new(), Logged::default());
    run.tick(&mut game);
    assert_eq!((run.clock().rate(), &*game.ran()), (10, "greet"));
}

#[test]
fn a_macros_fragments_may_stand_for_any_part() {
    macro_rules! declare {
        ($vis:vis $name:ident, $ty:ty, $param:ty, $rate:expr, $system:path, $body:block, $($meta:meta)?) => {
            #[system]
            $vis fn $name(_log: $param) $body
            schedule! { $(#[$meta])? $vis struct Loop { state: $ty, rate: $rate, systems: [$name, $system] } }
        };
    }
    declare!(pub(crate) nothing, Logged, &mut Log, 2 * 3, red::update, {}, doc = "Documented.");
    let mut game = Logged::default();
    Loop::new().tick(&mut game);
    assert_eq!((Loop::PLAN.rate(), &*game.ran()), (6, "red"));
}

schedule! { #[cfg(any())] struct Unbuilt { state: Nothing, systems: [nowhere] } }
