//! The configurations of one ring as numbers, ready for table after table.

use ringcheck_base::{Budget, Limit};
use ringcheck_model::{Entry, EntryId, Local, Tables};
use ringcheck_state::{Encoding, Radix, least_rotation};
use smallvec::SmallVec;

/// One item for each process.
pub type PerProcess<T> = SmallVec<[T; 16]>;

/// Sets of processes are bits of one word.
const MOST_PROCESSES: usize = 64;

pub struct Configurations {
    pub radix: Radix,
    n: usize,
    /// If they are listed, the entry of each process, for one configuration after another.
    entries: Vec<EntryId>,
    /// If they are listed, all of them, or in a uniform ring one of each class of rotations.
    pub representatives: Vec<u64>,
    /// If they are listed, the index among those of the one that stands for each.
    pub classes: Vec<u32>,
}

impl Configurations {
    /// Numbers them if they fit a word, and lists them if they are at most `listed`.
    pub fn new(ring: &Tables<Entry>, listed: u64, budget: &Budget) -> Result<Option<Self>, Limit> {
        let n = ring.n();
        let states = Vec::from_iter(ring.processes().map(|process| ring.states(process)));
        let Some(radix) = Radix::new(&states).filter(|_| n <= MOST_PROCESSES) else {
            return Ok(None);
        };
        let count = if radix.bound() <= listed {
            radix.bound()
        } else {
            0
        };
        budget.admit(count * (n * size_of::<EntryId>() + size_of::<(u64, u32)>()) as u64)?;
        let mut all = Self {
            radix,
            n,
            entries: Vec::with_capacity(count as usize * n),
            representatives: Vec::new(),
            classes: Vec::with_capacity(count as usize),
        };
        let uniform = ring.is_uniform();
        for code in 0..count {
            let mut x = all.states(code);
            all.entries.extend(ring.outcomes(&x).map(|entry| entry.id));
            // The last process is the most significant digit.
            let twice = || PerProcess::from_iter(x.iter().rev().cycle().take(2 * n).copied());
            let turn = if uniform { least_rotation(&twice()) } else { 0 };
            if turn == 0 {
                all.classes.push(all.representatives.len() as u32);
                all.representatives.push(code);
                budget.check()?;
            } else {
                x.rotate_right(turn);
                all.classes.push(all.classes[all.radix.encode(&x) as usize]);
            }
        }
        Ok(Some(all))
    }

    #[inline]
    pub fn is_listed(&self) -> bool {
        !self.entries.is_empty()
    }

    /// The state of each process.
    #[inline]
    pub fn states(&self, code: u64) -> PerProcess<Local> {
        let mut x = PerProcess::from_elem(Local(0), self.n);
        self.radix.decode(code, &mut x);
        x
    }

    #[inline(never)]
    fn entries_of(&self, ring: &Tables<Entry>, code: u64) -> PerProcess<EntryId> {
        ring.outcomes(&self.states(code))
            .map(|entry| entry.id)
            .collect()
    }

    /// Gives `read` the entry of each process.
    #[inline(always)]
    pub fn with_entries<T>(
        &self,
        ring: &Tables<Entry>,
        code: u64,
        read: impl FnOnce(&[EntryId]) -> T,
    ) -> T {
        let decoded;
        read(if self.is_listed() {
            &self.entries[code as usize * self.n..][..self.n]
        } else {
            decoded = self.entries_of(ring, code);
            &decoded
        })
    }
}
