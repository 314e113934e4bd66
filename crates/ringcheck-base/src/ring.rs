//! The processes of a ring, and their states.

use serde::{Deserialize, Serialize};

crate::index_type! {
    /// A process, by its position in the ring.
    #[derive(Serialize, Deserialize)]
    #[serde(transparent)]
    pub struct Process(usize);
}

crate::index_type! {
    /// The state of one process: mixed radix over the domains that its variables have at its
    /// position, with the first variable most significant.
    #[derive(Serialize, Deserialize)]
    #[serde(transparent)]
    pub struct Local(u16);
}

/// The states of a process's left neighbour, itself and its right neighbour.
pub type View = [Local; 3];

impl Process {
    /// Its left neighbour in a ring of `n`.
    #[inline(always)]
    pub const fn left(self, n: usize) -> Self {
        Self(if self.0 == 0 { n } else { self.0 } - 1)
    }

    /// Its right neighbour in a ring of `n`.
    #[inline(always)]
    pub const fn right(self, n: usize) -> Self {
        Self(if self.0 + 1 == n { 0 } else { self.0 + 1 })
    }

    /// Its left neighbour, itself and its right neighbour. In a ring of two, those are one process.
    #[inline(always)]
    pub const fn neighbourhood(self, n: usize) -> [Self; 3] {
        [self.left(n), self, self.right(n)]
    }

    /// What it sees in the configuration `x`.
    #[inline(always)]
    pub fn view(self, x: &[Local]) -> View {
        [x[self.left(x.len())], x[self], x[self.right(x.len())]]
    }
}

impl PartialEq<u16> for Local {
    fn eq(&self, number: &u16) -> bool {
        self.0 == *number
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_view_wraps_round_at_both_ends() {
        let x = [10, 11, 12].map(Local);
        let views = Vec::from_iter(Process::all(3).map(|process| process.view(&x)));
        assert_eq!(views, [[12, 10, 11], [10, 11, 12], [11, 12, 10]]);
        assert_eq!(Process(0).neighbourhood(2), [1, 0, 1].map(Process));
    }
}
