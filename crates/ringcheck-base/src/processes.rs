//! Sets of processes.

use crate::Process;
use std::ops::{BitAnd, BitOr, Not, Sub};

/// A set of the first [`Processes::CAPACITY`] processes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Processes(pub u128);

impl Processes {
    /// The most processes that a set can tell apart.
    pub const CAPACITY: usize = u128::BITS as usize;
    /// Nobody.
    pub const NONE: Self = Self(0);
    /// Everybody, in a ring of any size.
    pub const ALL: Self = Self(u128::MAX);

    /// Just `process`.
    #[inline(always)]
    pub const fn only(process: Process) -> Self {
        Self(1 << process.0)
    }

    /// The set with `process` added if `wanted`. It takes no branch.
    #[inline(always)]
    pub const fn with_if(self, process: Process, wanted: bool) -> Self {
        Self(self.0 | (wanted as u128) << process.0)
    }

    /// The set with `process` added.
    #[inline(always)]
    pub const fn with(self, process: Process) -> Self {
        self.with_if(process, true)
    }

    /// The processes whose answer is yes, given one for each in turn.
    #[inline(always)]
    pub fn answering(answers: impl IntoIterator<Item = bool>) -> Self {
        Process::enumerate(answers)
            .fold(Self::NONE, |set, (process, yes)| set.with_if(process, yes))
    }

    /// Whether `process` is a member.
    #[inline(always)]
    pub const fn contains(self, process: Process) -> bool {
        self.0 >> process.0 & 1 == 1
    }

    /// Whether the two have a member in common.
    #[inline(always)]
    pub const fn meets(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    /// Whether each member of `other` is one of these.
    #[inline(always)]
    pub const fn includes(self, other: Self) -> bool {
        other.0 & !self.0 == 0
    }

    /// Whether it has no member.
    #[inline(always)]
    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// The number of members.
    #[inline(always)]
    pub const fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    /// The least member.
    #[inline]
    pub fn first(self) -> Option<Process> {
        (!self.is_empty()).then_some(Process(self.0.trailing_zeros() as usize))
    }

    /// The members, ascending.
    #[inline]
    pub fn iter(mut self) -> impl Iterator<Item = Process> {
        std::iter::from_fn(move || self.first().inspect(|_| self.0 &= self.0 - 1))
    }
}

/// Bit i stands for process i.
impl From<u32> for Processes {
    #[inline(always)]
    fn from(bits: u32) -> Self {
        Self(bits.into())
    }
}

impl BitOr for Processes {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitAnd for Processes {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl Sub for Processes {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}

impl Not for Processes {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self(!self.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_last_process_is_a_member_like_any_other() {
        let last = Process(Processes::CAPACITY - 1);
        let set = Processes::answering([false, true]).with(last);
        assert!(set.contains(last) && !set.contains(Process(0)));
        assert_eq!(Vec::from_iter(set.iter()), [Process(1), last]);
        assert_eq!((set - Processes::only(Process(1))).first(), Some(last));
        assert!(set.includes(Processes::only(last)) && !Processes::only(last).includes(set));
        assert!(!set.meets(!set));
    }
}
