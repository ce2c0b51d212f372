//! Ordinary ways to write a system or an entry.

use phases::{Alpha, RealTime, Time, schedule, system};

#[test]
fn the_times_may_be_taken_by_reference() {
    #[system(order = PostUpdate)]
    fn note(#[state] seen: &mut Vec<f32>, time: &Time, real: &RealTime, alpha: &Alpha) {
        seen.extend([time.delta_secs(), real.delta_secs(), alpha.get()]);
    }
    schedule! { struct Loop { state: Vec<f32>, rate: 1, systems: [#[scale(0.5)] note] } }
    let mut seen = Vec::new();
    Loop::new().update(&mut seen, 0.25);
    assert_eq!(seen, [0.125, 0.25, 0.25]);
}

struct Crate(u32);

#[system]
impl Crate {
    #![allow(clippy::unused_self)]

    #[system]
    fn dent(&mut self) {
        self.0 += 1;
    }
}

#[test]
fn a_type_may_be_named_like_a_keyword_and_its_impl_may_have_inner_attributes() {
    schedule! { struct Loop { state: [Crate; 2], systems: [for one in state { Crate::dent(self = one) }] } }
    let mut crates = [Crate(0), Crate(5)];
    Loop::new().tick(&mut crates);
    assert_eq!(crates.map(|one| one.0), [1, 6]);
}

struct Pool<T>(T);

#[system]
impl<T> Pool<T> {
    #[system]
    fn reserve<const COUNT: usize>(#[state] bytes: &mut usize) {
        *bytes += COUNT * size_of::<Self>();
    }
}

#[test]
fn a_method_is_listed_with_the_arguments_of_its_type() {
    schedule! { struct Loop { state: usize, systems: [Pool::<u8>::reserve::<1>, Pool::<u16>::reserve::<10>] } }
    let mut bytes = 0;
    Loop::new().tick(&mut bytes);
    assert_eq!((bytes, Pool(3).0), (21, 3));
}
