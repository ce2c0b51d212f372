use std::fmt::{Debug, Display, Write};

use phases::{EventReader, Events, ReadOnly, schedule, system};

use crate::ms;

struct Game<'a, T, const N: usize> {
    title: &'a str,
    items: [T; N],
    incoming: Events<T>,
}

struct Canvas<'a>(&'a mut String);

#[system]
fn receive<T: Clone>(items: &mut [T], incoming: EventReader<T>) {
    items.iter_mut().zip(incoming).for_each(|(item, new)| *item = new.clone());
}

#[system(order = Render)]
fn draw(title: &str, items: &[impl Debug], #[target] canvas: &mut Canvas<'_>) {
    *canvas.0 += &format!("{title} {items:?};");
}

fn game(title: &str) -> Game<'_, u8, 2> {
    let mut game = Game { title, items: [0; 2], incoming: Events::new() };
    game.incoming.send(7);
    game
}

#[test]
fn a_state_may_have_type_const_and_lifetime_parameters() {
    schedule! {
        /// Attributes, a visibility and a `where` clause pass through.
        pub(crate) struct Loop<'a, T: Clone, const N: usize = 2> where T: Debug + ReadOnly {
            state: Game<'a, T, N>,
            target: Canvas<'_>,
            rate: N as u32 * 10,
            systems: [draw, receive::<T>],
        }
    }
    schedule! { struct Named<'a> { state: Game<'a, u8, 2>, target: Canvas<'_>, rate: 5 + 5, systems: [draw] } }
    schedule! { struct Elided { state: Game<'_, u8, 2>, target: Canvas<'_>, systems: [draw] } }
    let (title, mut out) = (String::from("t"), String::new());
    let mut game = game(&title);
    assert_eq!(Loop::<_, 2>::new().frame(&mut game, &mut Canvas(&mut out), ms(100)).steps, 2);
    Named::new().render(&game, &mut Canvas(&mut out));
    Elided::new().render(&game, &mut Canvas(&mut out));
    assert_eq!(out, "t [7, 0];".repeat(3));
}

#[test]
fn targets_and_hosts_may_be_impl_trait() {
    #[system]
    fn poll(#[state] last: &mut u32, #[host] source: &mut impl Iterator<Item = u32>) {
        *last = source.next().unwrap();
    }
    #[system(order = Overlay)]
    fn show(#[state] last: &impl Display, #[target] out: &mut impl Write) {
        write!(out, "{last}").unwrap();
    }
    schedule! {
        struct Loop {
            state: u32,
            host: impl Iterator<Item = u32>,
            target: impl Write + Debug,
            phases: [Overlay after Render],
            systems: [poll, show],
        }
    }
    let (mut run, mut out) = (Loop::new(), String::new());
    run.frame(&mut 0, &mut (4..), &mut out, ms(1));
    run.frame(&mut 0, &mut [2].into_iter(), &mut out, ms(1));
    assert_eq!(out, "42");
}

#[test]
fn one_generic_system_may_be_listed_with_different_arguments() {
    #[system]
    fn push<const DIGIT: u32>(#[state] number: &mut u32) {
        *number = *number * 10 + DIGIT;
    }
    schedule! { struct Loop { state: u32, systems: [push::<1>, push::<2>] } }
    let mut number = 0;
    Loop::new().tick(&mut number);
    assert_eq!(number, 12);
}

#[test]
fn a_state_may_be_unsized() {
    #[system(order = Render)]
    fn show<T: Debug + ?Sized>(#[state] all: &T, #[target] out: &mut dyn Write) {
        write!(out, "{all:?}").unwrap();
    }
    schedule! { struct Text { state: str, target: dyn Write, systems: [show] } }
    schedule! { struct Bytes { state: [u8], target: dyn Write, systems: [show] } }
    let mut out = String::new();
    Text::new().render("a", &mut out);
    Bytes::new().render(&[1], &mut out);
    assert_eq!(out, "\"a\"[1]");
}
