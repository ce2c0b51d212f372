//! Tells the optimizer that the names of a loop's element do not overlap.
//!
//! References that come out of an iterator over several columns could point anywhere, as far as LLVM
//! knows. So it stores and loads every number again between two systems. It does know that of a
//! function's parameters, and remembers it when it inlines the function.

/// The names of a pattern, as a tuple.
#[doc(hidden)]
#[derive(Debug)]
pub struct Apart<Names>(pub Names);

/// The most names that an [`Apart`] can hold.
pub const MOST_APART: usize = 24;

macro_rules! tuples {
    () => {};
    ($first:ident $($name:ident)*) => {
        #[allow(non_snake_case, reason = "each value has the name of its type")]
        impl<$first, $($name),*> Apart<($first, $($name),*)> {
            /// Calls `body` with a parameter for each name.
            #[inline(always)]
            pub fn run(self, body: impl FnOnce($first, $($name),*)) {
                let ($first, $($name),*) = self.0;
                body($first, $($name),*);
            }
        }
        tuples!($($name)*);
    };
}

tuples!(A B C D E F G H I J K L M N O P Q R S T U V W X);
