//! A constraint that means the system beside the one that says it.

use phases::schedule;

mod fish {
    use phases::{group, system};

    #[system]
    pub fn steer() {}
    #[system(after = self::steer)]
    pub fn swim() {}
    #[system(after = steer)]
    pub fn dive() {}
    #[system(after = self::steer?)]
    pub fn drift() {}

    group! { pub movers: [swim] }
    group! { pub steering: [steer] }
}

mod bird {
    #[phases::system]
    pub fn steer() {}

    phases::group! { pub steering: [steer] }
}

macro_rules! order_of {
    ($($entries:tt)*) => {{
        schedule! { struct Loop { state: (), systems: [$($entries)*] } }
        Loop::new().tick(&mut ());
        Vec::from_iter(Loop::PLAN.systems().map(|system| system.name())).join(" ")
    }};
}

#[test]
fn self_and_an_ambiguous_name_mean_the_own_modules() {
    assert_eq!(
        order_of!(fish::swim, bird::steer, fish::steer),
        "fish::steer fish::swim bird::steer"
    );
    assert_eq!(
        order_of!(fish::dive, bird::steer, fish::steer),
        "fish::steer fish::dive bird::steer"
    );
    assert_eq!(
        order_of!(fish::movers, bird::steering, fish::steering),
        "fish::steering::steer fish::movers::swim bird::steering::steer"
    );
}

#[test]
fn self_never_means_another_modules() {
    assert_eq!(order_of!(fish::drift, bird::steer), "fish::drift bird::steer");
    assert_eq!(order_of!(fish::dive, bird::steer), "bird::steer fish::dive");
}

#[test]
fn an_import_does_not_hide_the_neighbour() {
    use fish::swim;
    assert_eq!(order_of!(swim, fish::steer), "fish::steer swim");
}
