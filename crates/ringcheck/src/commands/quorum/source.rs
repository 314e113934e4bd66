//! Where the sets come from: files, or schemes and a size.

use super::one_of;
use crate::files;
use crate::numbers::Numbers;
use bytesize::ByteSize;
use ringcheck_jobs::{Error, Result};
use ringcheck_quorum::{Construction, FileError, Process, Quorums, Scheme, braces};
use ringcheck_report::format::counted;
use std::path::{Path, PathBuf};

/// It holds the largest output of `quorum build`.
const LARGEST_FILE: ByteSize = ByteSize::mib(512);

#[derive(clap::Args)]
pub struct Source {
    /// A file with one set a line, in process order: `1 2 3` or `R_1 = {1, 2, 3}`
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,

    /// Take the sets of a scheme
    #[arg(
        long = "scheme",
        value_name = "S",
        value_delimiter = ',',
        value_parser = one_of(&Scheme::ALL, Scheme::name),
        requires = "n"
    )]
    schemes: Vec<Scheme>,

    /// The number of processes
    #[arg(long)]
    n: Option<usize>,

    /// The processes that ask, such as 1..4 or 1,3,7 [default: all]
    #[arg(long, value_name = "LIST")]
    requesters: Option<Numbers>,
}

/// Some sets, and what to call them.
pub struct System {
    /// The scheme's name or the file's.
    pub name: String,
    pub quorums: Quorums,
    /// A file has none.
    pub construction: Option<Construction>,
}

impl Source {
    /// One system or more, all of one size. `--n` alone stands for the scheme `implied`.
    pub fn systems(&self, implied: Option<Scheme>) -> Result<Vec<System>> {
        let read = self.files.iter().map(|path| System::read(path));
        let mut systems = read.collect::<Result<Vec<_>>>()?;
        if let Some(n) = self.n {
            let implied = implied.filter(|_| systems.is_empty() && self.schemes.is_empty());
            for &scheme in self.schemes.iter().chain(&implied) {
                systems.push(System::build(scheme, n)?);
            }
        }
        let Some(first) = systems.first() else {
            return Err(Error::input(
                "give a FILE of sets, or a scheme as in `--scheme grid --n 9`",
            ));
        };
        let n = self.n.unwrap_or(first.quorums.n());
        match systems.iter().find(|system| system.quorums.n() != n) {
            Some(System { name, quorums, .. }) => Err(Error::input(format!(
                "{name} has {}, one for each process, but n is {n}",
                counted(quorums.n(), "set")
            ))),
            None => Ok(systems),
        }
    }

    /// The processes that ask, in ascending order.
    pub fn requesters(&self, quorums: &Quorums) -> Result<Vec<Process>> {
        let Some(Numbers(numbers)) = &self.requesters else {
            return Ok(quorums.processes().collect());
        };
        let n = quorums.n();
        if let Some(wrong) = numbers.iter().find(|number| !(1..=n).contains(number)) {
            return Err(Error::input(format!(
                "--requesters names {wrong}, but the processes are numbered from 1 to {n}"
            )));
        }
        let mut requesters: Vec<_> = numbers.iter().map(|&number| number as Process).collect();
        requesters.sort_unstable();
        Ok(requesters)
    }
}

impl System {
    pub fn build(scheme: Scheme, n: usize) -> Result<Self> {
        let built = scheme.build(n).map_err(Error::input)?;
        Ok(Self {
            name: scheme.to_string(),
            quorums: built.quorums,
            construction: Some(built.construction),
        })
    }

    fn read(path: &Path) -> Result<Self> {
        let name = path.display().to_string();
        if !path.exists() && Scheme::ALL.iter().any(|scheme| scheme.name() == name) {
            return Err(Error::input(format!(
                "there is no file {name}; for the scheme, write `--scheme {name}`"
            )));
        }
        files::note_input(path)?;
        let text = ringcheck_base::read_text(path, LARGEST_FILE.0);
        let parsed = text
            .map_err(|error| Error::cannot("read", path, error))?
            .parse();
        Ok(Self {
            quorums: parsed.map_err(|error: FileError| Error::input(format!("{name}: {error}")))?,
            name,
            construction: None,
        })
    }

    /// What a reader should know about how the sets were made.
    pub fn note(&self) -> Option<String> {
        let first = self.quorums.set(1);
        Some(match *self.construction.as_ref()? {
            Construction::Shared => return None,
            Construction::Table { mended_with, .. } => format!(
                "The last row also asks process {}, or it would not meet the row above.",
                mended_with?
            ),
            Construction::Plane { order } => {
                format!("The sets are the lines of the projective plane of order {order}.")
            }
            Construction::Cover { lower_bound } if lower_bound == first.len() => {
                "The sets are the shifts of R_1, a smallest difference cover.".into()
            }
            Construction::Cover { lower_bound } => format!(
                "The sets are the shifts of R_1, a difference cover of {} members. \
                 It is not proved smallest: a cover needs at least {lower_bound}.",
                first.len()
            ),
        })
    }

    /// `R_2 = {2, 3, 5}`, cut short if it is long.
    pub fn show(&self, process: Process) -> String {
        match self.quorums.set(process) {
            set if set.len() <= 16 => format!("R_{process} = {}", braces(set)),
            set => format!("R_{process} = {{{}}}", super::listed(set)),
        }
    }
}
