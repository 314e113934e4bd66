//! Where the sets come from: files, or schemes and a size.

use crate::{
    Block, BuildError, Construction, FileError, MAX_PROCESSES, Process, Protocol, Quorums, Scheme,
};
use ringcheck_base::{Budget, Limit};
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use thiserror::Error;

/// It holds the largest output of `quorum build`.
const LARGEST_FILE: u64 = 512 << 20;

/// The sets that a user asks for.
#[derive(Clone, Debug, Default)]
pub struct QuorumSource {
    /// Files of sets.
    pub files: Vec<PathBuf>,
    /// Schemes, which need `n`.
    pub schemes: Vec<Scheme>,
    /// The number of processes.
    pub n: Option<usize>,
    /// The members of the files' sets are so many separate arbiters.
    pub arbiters: Option<usize>,
    /// Each process is added to its own sets.
    pub include_self: bool,
}

/// Some sets, what to call them, and how they came about.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NamedQuorums {
    /// The scheme's name or the file's.
    pub name: String,
    /// The sets.
    pub quorums: Quorums,
    /// How they were made or read.
    pub origin: Origin,
    /// Whether some process was added to its own set afterwards.
    pub self_added: bool,
}

/// How some sets came about.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Origin {
    /// A scheme made them.
    Scheme(Construction),
    /// They stand in a file.
    File(Block),
    /// None were given, as the protocol asks everyone. They only count the processes.
    Size,
}

/// Why a [`QuorumSource`] gives no sets.
#[derive(Debug, Error)]
pub enum SourceError {
    /// It names none.
    #[error("give a FILE of sets, or a scheme as in `--scheme grid --n 9`")]
    Nothing,
    /// It names several, where one is wanted.
    #[error("verify takes one file or one scheme")]
    Several,
    /// A file cannot be read.
    #[error("cannot read {0}: {1}")]
    Read(String, std::io::Error),
    /// A missing file has the name of this scheme.
    #[error("there is no file {0}; for the scheme, write `--scheme {0}`")]
    SchemeAsFile(Scheme),
    /// The file of this name is wrong.
    #[error("{0}: {1}")]
    File(String, FileError),
    /// A scheme cannot serve n.
    #[error(transparent)]
    Build(#[from] BuildError),
    /// n is 0, or too large.
    #[error("--n is from 1 to {MAX_PROCESSES}")]
    Size,
    /// Separate arbiters are asked for with something that rules them out.
    #[error(
        "--arbiters is for files whose members are not the processes, so it goes with neither --scheme nor --include-self"
    )]
    Arbiters,
    /// A system has another number of sets than n.
    #[error("{name} has {sets} sets, one for each process, but n is {n}")]
    Count {
        /// The system.
        name: String,
        /// Its number of sets.
        sets: usize,
        /// The number wanted.
        n: usize,
    },
    /// One of these two systems counts from 0, and the other from 1.
    #[error("of {0} and {1}, one is numbered from 0 and the other from 1")]
    Numbering(String, String),
    /// This requester is none of these processes.
    #[error("--requesters names {}, but the processes are numbered from {} to {}", .0, .1.start(), .1.end())]
    Requester(usize, RangeInclusive<Process>),
    /// The sets do not fit in memory.
    #[error(transparent)]
    Limit(#[from] Limit),
}

/// The sets of `scheme` for `n` processes, once they have been seen to meet.
pub fn build(scheme: Scheme, n: usize, budget: &Budget) -> Result<NamedQuorums, SourceError> {
    let system = NamedQuorums::build(scheme, n, budget)?;
    let disjoint = crate::find_disjoint(&[&system.quorums], budget)?;
    assert_eq!(disjoint, None, "the sets of a scheme meet");
    Ok(system)
}

impl QuorumSource {
    /// One system or more, all of the same processes and arbiters.
    pub fn load(&self, budget: &Budget) -> Result<Vec<NamedQuorums>, SourceError> {
        if self.arbiters.is_some() && (self.include_self || !self.schemes.is_empty()) {
            return Err(SourceError::Arbiters);
        }
        let read = |path: &PathBuf| NamedQuorums::read(path, self.arbiters, budget);
        let build =
            |&scheme| NamedQuorums::build(scheme, self.n.ok_or(SourceError::Nothing)?, budget);
        let systems = self
            .files
            .iter()
            .map(read)
            .chain(self.schemes.iter().map(build));
        let mut systems = systems.collect::<Result<Vec<_>, _>>()?;
        let first = systems.first().ok_or(SourceError::Nothing)?;
        let n = self.n.unwrap_or(first.quorums.n());
        let numbers = |quorums: &Quorums| (quorums.processes(), quorums.arbiters());
        for NamedQuorums { name, quorums, .. } in &systems {
            let (name, sets) = (name.clone(), quorums.n());
            if sets != n {
                return Err(SourceError::Count { name, sets, n });
            } else if numbers(quorums) != numbers(&first.quorums) {
                return Err(SourceError::Numbering(first.name.clone(), name));
            }
        }
        for system in systems.iter_mut().filter(|_| self.include_self) {
            system.self_added = system.quorums.outsiders().next().is_some();
            system.quorums.include_self();
        }
        Ok(systems)
    }

    /// The one system to run `protocol` on. If that asks everyone, `n` alone is enough.
    pub fn load_for(
        &self,
        protocol: Protocol,
        budget: &Budget,
    ) -> Result<NamedQuorums, SourceError> {
        match (self.files.len() + self.schemes.len(), self.n) {
            (0, Some(n)) if protocol.asks_everyone() => NamedQuorums::of_size(n),
            (0 | 1, _) => Ok(self.load(budget)?.remove(0)),
            _ => Err(SourceError::Several),
        }
    }
}

impl NamedQuorums {
    fn new(name: impl ToString, quorums: Quorums, origin: Origin) -> Self {
        Self {
            name: name.to_string(),
            quorums,
            origin,
            self_added: false,
        }
    }

    fn build(scheme: Scheme, n: usize, budget: &Budget) -> Result<Self, SourceError> {
        if n <= scheme.largest() {
            budget.admit(n as u64 * (scheme.size_bound(n) * size_of::<Process>()) as u64)?;
        }
        let built = scheme.build(n)?;
        Ok(Self::new(
            scheme,
            built.quorums,
            Origin::Scheme(built.construction),
        ))
    }

    fn of_size(n: usize) -> Result<Self, SourceError> {
        let alone = (1..)
            .take(n.min(MAX_PROCESSES + 1))
            .map(|process| vec![process]);
        let quorums = Quorums::new(alone.collect()).map_err(|_| SourceError::Size)?;
        Ok(Self::new(Scheme::All, quorums, Origin::Size))
    }

    fn read(path: &Path, arbiters: Option<usize>, budget: &Budget) -> Result<Self, SourceError> {
        let name = path.display().to_string();
        let namesake = Scheme::ALL.iter().find(|scheme| scheme.to_string() == name);
        if let Some(&scheme) = namesake.filter(|_| !path.exists()) {
            return Err(SourceError::SchemeAsFile(scheme));
        }
        // The text is held three times over while its line ends are made plain.
        let size = path.metadata().map_or(0, |metadata| metadata.len());
        if size <= LARGEST_FILE {
            budget.admit(3 * size)?;
        }
        let text = ringcheck_base::read_text(path, LARGEST_FILE);
        let text = text.map_err(|error| SourceError::Read(name.clone(), error))?;
        match crate::read(&text, arbiters) {
            Ok((quorums, block)) => Ok(Self::new(name, quorums, Origin::File(block))),
            Err(error) => Err(SourceError::File(name, error)),
        }
    }

    /// The processes with these numbers in ascending order, or all of them.
    pub fn requesters(&self, numbers: Option<&[usize]>) -> Result<Vec<Process>, SourceError> {
        let processes = self.quorums.processes();
        let Some(numbers) = numbers else {
            return Ok(processes.collect());
        };
        let process = |&number: &usize| {
            let process = Process::try_from(number)
                .ok()
                .filter(|process| processes.contains(process));
            process.ok_or_else(|| SourceError::Requester(number, processes.clone()))
        };
        let mut requesters = numbers.iter().map(process).collect::<Result<Vec<_>, _>>()?;
        requesters.sort_unstable();
        requesters.dedup();
        Ok(requesters)
    }
}
