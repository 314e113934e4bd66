//! The sets of arbiters that the processes ask.

use itertools::Itertools;
use std::fmt;
use thiserror::Error;

/// The number of a process, from 1.
pub type Process = u32;

/// The most processes that a system may have.
pub const MAX_PROCESSES: usize = 100_000;

/// The most members that all sets of a system may have together.
pub const MAX_MEMBERS: usize = 1 << 26;

/// For each process i, the set R_i that it asks and the set I_i that it informs.
///
/// No R_i is empty, and I_i lies within R_i. The sets need not meet: that is for
/// [`check`](crate::check()) to say. `Display` writes the file format.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Quorums {
    sets: Vec<Vec<Process>>,
    /// `None` stands for all of R_i.
    informs: Vec<Option<Vec<Process>>>,
}

/// Why some sets are no system of quorums.
#[derive(Clone, Debug, Error, PartialEq, Eq)]
pub enum InvalidSets {
    /// There is no set.
    #[error("there is no set; write one a line, such as `1 2 3`")]
    Nothing,
    /// There are too many sets, or too many members.
    #[error("the limit is {MAX_PROCESSES} sets, with {MAX_MEMBERS} members in all")]
    TooLarge,
    /// One process's sets are wrong.
    #[error("{cause}")]
    Set {
        /// The process.
        process: Process,
        /// What is wrong with them.
        cause: String,
    },
}

impl Quorums {
    /// The system in which process i asks and informs `sets[i - 1]`.
    pub fn new(sets: Vec<Vec<Process>>) -> Result<Self, InvalidSets> {
        Self::with_informs(sets.into_iter().map(|set| (set, None)).collect())
    }

    /// The system with these pairs (R_i, I_i). A missing I_i is all of R_i.
    pub fn with_informs(
        mut pairs: Vec<(Vec<Process>, Option<Vec<Process>>)>,
    ) -> Result<Self, InvalidSets> {
        let n = pairs.len();
        if n == 0 {
            return Err(InvalidSets::Nothing);
        }
        let members: usize = pairs.iter().map(|(set, _)| set.len()).sum();
        if n > MAX_PROCESSES || members > MAX_MEMBERS {
            return Err(InvalidSets::TooLarge);
        }
        for (process, (set, inform)) in (1..).zip(&mut pairs) {
            tidy_pair(set, inform, n).map_err(|cause| InvalidSets::Set { process, cause })?;
        }
        let (sets, informs) = pairs.into_iter().unzip();
        Ok(Self { sets, informs })
    }

    /// The number of processes.
    pub fn n(&self) -> usize {
        self.sets.len()
    }

    /// The processes, 1 to n.
    pub fn processes(&self) -> std::ops::RangeInclusive<Process> {
        1..=self.n() as Process
    }

    /// R_1 to R_n, each in ascending order.
    pub fn sets(&self) -> &[Vec<Process>] {
        &self.sets
    }

    /// R_i, in ascending order.
    pub fn set(&self, process: Process) -> &[Process] {
        &self.sets[process as usize - 1]
    }

    /// I_i, in ascending order.
    pub fn inform(&self, process: Process) -> &[Process] {
        let inform = self.informs[process as usize - 1].as_deref();
        inform.unwrap_or(self.set(process))
    }

    /// Whether some process informs fewer than it asks.
    pub fn has_informs(&self) -> bool {
        self.informs.iter().any(Option::is_some)
    }

    /// Whether `arbiter` is in the set of `process`.
    pub fn asks(&self, process: Process, arbiter: Process) -> bool {
        self.set(process).binary_search(&arbiter).is_ok()
    }
}

/// Sorts one process's sets, or says what is wrong with them.
fn tidy_pair(
    set: &mut [Process],
    inform: &mut Option<Vec<Process>>,
    n: usize,
) -> Result<(), String> {
    if set.is_empty() {
        return Err("the set is empty; a process must ask at least one arbiter".into());
    }
    tidy(set, n)?;
    if let Some(members) = inform {
        tidy(members, n)?;
        if let Some(stranger) = members.iter().find(|m| set.binary_search(m).is_err()) {
            return Err(format!(
                "process {stranger} is informed but not asked; \
                 the set after `|` must lie within the one before it"
            ));
        }
    }
    inform.take_if(|members| members.len() == set.len());
    Ok(())
}

fn tidy(set: &mut [Process], n: usize) -> Result<(), String> {
    set.sort_unstable();
    if set.first() == Some(&0) {
        return Err("there is no process 0; processes are numbered from 1".into());
    }
    if let Some(last) = set.last().filter(|&&last| last as usize > n) {
        return Err(format!(
            "there is no process {last}: each process needs a set, and the last set is number {n}"
        ));
    }
    match set.windows(2).find(|pair| pair[0] == pair[1]) {
        Some([twice, _]) => Err(format!(
            "process {twice} is listed twice; if the first is a label, write `{twice}:`"
        )),
        _ => Ok(()),
    }
}

/// Writes processes as `{1, 2, 3}`.
pub fn braces(set: &[Process]) -> impl fmt::Display {
    fmt::from_fn(move |f| write!(f, "{{{}}}", set.iter().format(", ")))
}

impl fmt::Display for Quorums {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (process, inform) in self.processes().zip(&self.informs) {
            write!(f, "R_{process} = {}", braces(self.set(process)))?;
            if let Some(inform) = inform {
                write!(f, " | {}", braces(inform))?;
            }
            writeln!(f)?;
        }
        Ok(())
    }
}
