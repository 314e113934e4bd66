//! The sets of arbiters that the processes ask.

use crate::Site;
use itertools::Itertools;
use std::fmt;
use std::ops::RangeInclusive;
use thiserror::Error;

/// The number of a process or of an arbiter, as the user gave it: from 1, or from 0.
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
    numbering: UserNumbers,
}

/// The numbers that processes and arbiters go by.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct UserNumbers {
    /// That of the first process.
    pub first: Process,
    /// Those of the arbiters, if they are not the processes.
    pub separate: Option<RangeInclusive<Process>>,
}

/// R_i, and I_i unless it is all of R_i.
pub(crate) type Pair = (Vec<Process>, Option<Vec<Process>>);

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
        cause: SetError,
    },
}

/// What is wrong with one process's sets.
#[derive(Clone, Debug, Error, PartialEq, Eq)]
pub enum SetError {
    /// R_i is empty.
    #[error("the set is empty; a process must ask at least one arbiter")]
    Empty,
    /// A member is no arbiter.
    #[error("there is no arbiter {member}: they are numbered from {} to {}", arbiters.start(), arbiters.end())]
    Stranger {
        /// The member.
        member: Process,
        /// The arbiters.
        arbiters: RangeInclusive<Process>,
    },
    /// This member is there twice.
    #[error("process {0} is listed twice; if the first is a label, write `{0}:`")]
    Twice(Process),
    /// This member of I_i is not in R_i.
    #[error(
        "process {0} is informed but not asked; the set after `|` must lie within the one before it"
    )]
    NotAsked(Process),
}

impl Quorums {
    /// The system in which process i asks and informs `sets[i - 1]`.
    pub fn new(sets: Vec<Vec<Process>>) -> Result<Self, InvalidSets> {
        Self::with_informs(sets.into_iter().map(|set| (set, None)).collect())
    }

    /// The system with these pairs (R_i, I_i). A missing I_i is all of R_i.
    pub fn with_informs(pairs: Vec<Pair>) -> Result<Self, InvalidSets> {
        let (first, separate) = (1, None);
        Self::numbered(pairs, UserNumbers { first, separate })
    }

    pub(crate) fn numbered(
        mut pairs: Vec<Pair>,
        numbering: UserNumbers,
    ) -> Result<Self, InvalidSets> {
        let n = pairs.len();
        if n == 0 {
            return Err(InvalidSets::Nothing);
        }
        let members: usize = pairs.iter().map(|(set, _)| set.len()).sum();
        if n > MAX_PROCESSES || members > MAX_MEMBERS {
            return Err(InvalidSets::TooLarge);
        }
        let processes = numbering.first..=numbering.first + n as Process - 1;
        let arbiters = numbering.separate.as_ref().unwrap_or(&processes);
        for (process, pair) in processes.clone().zip(&mut pairs) {
            tidy_pair(pair, arbiters).map_err(|cause| InvalidSets::Set { process, cause })?;
        }
        let (sets, informs) = pairs.into_iter().unzip();
        Ok(Self {
            sets,
            informs,
            numbering,
        })
    }

    /// Puts each process i in R_i and in I_i. Separate arbiters are no processes, so with them it
    /// changes nothing.
    pub fn include_self(&mut self) {
        if self.has_separate_arbiters() {
            return;
        }
        let processes = self.processes();
        for ((process, set), inform) in processes.zip(&mut self.sets).zip(&mut self.informs) {
            for members in [&mut *set].into_iter().chain(inform.as_mut()) {
                if let Err(place) = members.binary_search(&process) {
                    members.reserve_exact(1);
                    members.insert(place, process);
                }
            }
            inform.take_if(|members| members.len() == set.len());
        }
    }

    /// The number of processes.
    pub fn n(&self) -> usize {
        self.sets.len()
    }

    /// The processes: 1 to n, or 0 to n - 1.
    pub fn processes(&self) -> RangeInclusive<Process> {
        self.numbering.first..=self.numbering.first + self.n() as Process - 1
    }

    /// The arbiters: the processes, unless they are separate.
    pub fn arbiters(&self) -> RangeInclusive<Process> {
        self.numbering.separate.clone().unwrap_or(self.processes())
    }

    /// Whether the arbiters are servers of their own, which never ask.
    pub fn has_separate_arbiters(&self) -> bool {
        self.numbering.separate.is_some()
    }

    /// Who a member of a set is.
    pub fn site(&self, arbiter: Process) -> Site {
        match self.numbering.separate {
            Some(_) => Site::Arbiter(arbiter),
            None => Site::Process(arbiter),
        }
    }

    /// The length of a list that has a place for the number of each process and each arbiter.
    pub(crate) fn numbers(&self) -> usize {
        *self.processes().end().max(self.arbiters().end()) as usize + 1
    }

    /// Every R_i, each in ascending order.
    pub fn sets(&self) -> &[Vec<Process>] {
        &self.sets
    }

    /// R_i, in ascending order.
    pub fn set(&self, process: Process) -> &[Process] {
        &self.sets[(process - self.numbering.first) as usize]
    }

    /// I_i, in ascending order.
    pub fn inform(&self, process: Process) -> &[Process] {
        let inform = self.informs[(process - self.numbering.first) as usize].as_deref();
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

    /// The processes that are arbiters, and are not in their own set.
    pub fn outsiders(&self) -> impl Iterator<Item = Process> {
        let is_outside = |&i: &Process| !self.has_separate_arbiters() && !self.asks(i, i);
        self.processes().filter(is_outside)
    }
}

/// Sorts one process's sets, or says what is wrong with them.
fn tidy_pair((set, inform): &mut Pair, arbiters: &RangeInclusive<Process>) -> Result<(), SetError> {
    if set.is_empty() {
        return Err(SetError::Empty);
    }
    tidy(set, arbiters)?;
    if let Some(members) = inform {
        tidy(members, arbiters)?;
        if let Some(&member) = members.iter().find(|m| set.binary_search(m).is_err()) {
            return Err(SetError::NotAsked(member));
        }
    }
    inform.take_if(|members| members.len() == set.len());
    Ok(())
}

fn tidy(set: &mut [Process], arbiters: &RangeInclusive<Process>) -> Result<(), SetError> {
    set.sort_unstable();
    let mut ends = set.first().into_iter().chain(set.last());
    if let Some(&member) = ends.find(|member| !arbiters.contains(member)) {
        let arbiters = arbiters.clone();
        return Err(SetError::Stranger { member, arbiters });
    }
    match set.windows(2).find(|pair| pair[0] == pair[1]) {
        Some(&[twice, _]) => Err(SetError::Twice(twice)),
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
