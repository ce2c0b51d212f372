use phases::schedule;

/// A system and its companion, as an earlier version of `#[system]` wrote them.
mod plugin {
    pub fn fall(_speed: &mut f32) {}

    macro_rules! companion {
        ([$next:tt $($rest:tt)*] $($facts:tt)*) => {
            $next! { [$($rest)*] $($facts)* (system "plugin plugin " id fall () () (field_mut speed)) }
        };
    }
    pub(crate) use companion as fall;
}

struct Game {
    speed: f32,
}

schedule! {
    struct GameLoop { state: Game, systems: [plugin::fall] }
}

fn main() {}
