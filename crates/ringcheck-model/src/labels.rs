//! What holds of one view.

use smallvec::SmallVec;

/// Something that a process has or lacks, by its view alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Flag {
    /// One of its rules is enabled.
    Privileged,
    /// The `token` condition holds, or without one, it is privileged.
    Token,
    /// The `live` condition holds.
    Live,
}

/// All that properties and ring conditions read of a view.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Labels {
    /// [`Flag::Privileged`]
    pub privileged: bool,
    /// [`Flag::Token`]
    pub token: bool,
    /// [`Flag::Live`], or false in a model without `live`.
    pub live: bool,
    /// One bit for each [`Term::View`](crate::Term::View).
    pub bits: u32,
    /// The values that the other kinds of [`Term`](crate::Term) read. Most models have none.
    pub values: SmallVec<[i64; 2]>,
}

impl Labels {
    /// Whether the process has `flag`.
    #[inline]
    pub fn has(&self, flag: Flag) -> bool {
        match flag {
            Flag::Privileged => self.privileged,
            Flag::Token => self.token,
            Flag::Live => self.live,
        }
    }
}
