//! The systems that run once: those of `Startup`, of `Shutdown`, and of a scene's `enter { }` and
//! `exit { }`. Each of those lists is a *routine*, and has a flag that says whether it is done.
//!
//! A *sequence* is the routines of which only one can be under way: all those of one `#[next]` match, or
//! `Startup`, or `Shutdown`. The schedule remembers how far that routine has come, so that after an error or
//! a panic it goes on with the systems that had not begun.

use core::ops::Range;

use super::Memory;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Progress {
    pub(crate) flag: usize,
    pub(crate) is_exit: bool,
    /// The number, from 1, of the last system that began.
    pub(crate) system: usize,
    /// If that system is in a loop: how many turns the loop and those inside it had begun.
    pub(crate) turn: usize,
}

impl Progress {
    pub(crate) const fn new(flag: usize, is_exit: bool) -> Self {
        Self { flag, is_exit, system: 0, turn: 0 }
    }
}

impl<const FLAGS: usize, const TIMERS: usize, const SEQUENCES: usize>
    Memory<FLAGS, TIMERS, SEQUENCES>
{
    fn is_under_way(&self, sequence: usize, flag: usize, is_exit: bool) -> bool {
        self.progress[sequence]
            .is_some_and(|routine| (routine.flag, routine.is_exit) == (flag, is_exit))
    }

    /// Begins `Startup` or `Shutdown`, or goes on with it. Returns false if it is done.
    #[inline]
    pub fn begin(&mut self, sequence: usize, flag: usize) -> bool {
        if !self.flags[flag] {
            self.progress[sequence].get_or_insert(Progress::new(flag, false));
        }
        !self.flags[flag]
    }

    /// The same for a scene's `enter { }`. `arms` has the flags of its match, and the flags of the
    /// matches inside that follow up to `end`.
    pub fn begin_enter(
        &mut self,
        sequence: usize,
        flag: usize,
        arms: Range<usize>,
        end: usize,
    ) -> bool {
        if self.presumed[flag] {
            self.presumed[arms].fill(false);
            self.flags[flag] = true;
        } else if !self.flags[flag] && !self.is_under_way(sequence, flag, false) {
            self.leave_scenes(arms.start..end);
        }
        self.begin(sequence, flag)
    }

    /// The same for its `exit { }`. From now on the scene is not entered.
    pub fn begin_exit(&mut self, sequence: usize, flag: usize) -> bool {
        if core::mem::take(&mut self.flags[flag]) {
            self.progress[sequence] = Some(Progress::new(flag, true));
        }
        self.is_under_way(sequence, flag, true)
    }

    /// Ends the routine that is under way.
    pub fn finish(&mut self, sequence: usize) {
        if let Some(routine) = self.progress[sequence].take() {
            self.flags[routine.flag] = !routine.is_exit;
        }
    }

    /// Notes that a system begins. Returns false if it had begun before.
    pub fn begin_system(&mut self, sequence: usize, system: usize) -> bool {
        self.begin_in_loop(sequence, system, 0..0, 0)
    }

    /// The same in one turn of a loop, which holds the systems with the numbers `in_loop`.
    pub fn begin_in_loop(
        &mut self,
        sequence: usize,
        system: usize,
        in_loop: Range<usize>,
        turn: usize,
    ) -> bool {
        let Some(last) = &mut self.progress[sequence] else { return false };
        let is_new = if in_loop.contains(&last.system) {
            (turn, system) > (last.turn, last.system)
        } else {
            system > last.system
        };
        if is_new {
            (last.system, last.turn) = (system, turn);
        }
        is_new
    }

    #[inline]
    pub fn is_exiting(&self, sequence: usize) -> bool {
        self.progress[sequence].is_some_and(|routine| routine.is_exit)
    }

    /// Whether any of the first `count` sequences, which are those of the matches, is under way.
    #[inline]
    pub fn is_changing_scene(&self, count: usize) -> bool {
        self.progress[..count].iter().any(Option::is_some)
    }

    /// Whether a scene is entered, or is to count as entered if the state is in it.
    #[inline]
    pub fn may_be_in_scene(&self, flag: usize) -> bool {
        self.flags[flag] || self.presumed[flag]
    }

    /// Forgets all about the scenes with these flags.
    pub fn leave_scenes(&mut self, flags: Range<usize>) {
        self.flags[flags.clone()].fill(false);
        self.presumed[flags.clone()].fill(false);
        for progress in &mut self.progress {
            progress.take_if(|routine| flags.contains(&routine.flag));
        }
    }
}
