//! Reads some lines as the sets, one for each process.

use super::FileError;
use super::line::{FileLine, SetLine};
use crate::quorums::UserNumbers;
use crate::{InvalidSets, MAX_MEMBERS, MAX_PROCESSES, Process, Quorums, SetError, braces};
use std::fmt;
use std::ops::RangeInclusive;

/// Where a file's sets stand, and how they were read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Block {
    /// The lines from the first set to the last.
    pub lines: RangeInclusive<usize>,
    /// How many lines outside them are neither blank nor comments.
    pub skipped: usize,
    /// Whether each line gives the number of its process.
    pub is_labelled: bool,
    /// Whether that number is a first column, with nothing to set it off from the members.
    pub has_id_column: bool,
}

/// One way to read a file. `Display` tells it from the others.
pub struct Interpretation {
    pub quorums: Quorums,
    pub block: Block,
}

impl Interpretation {
    /// Whether the last process is in some set.
    pub fn asks_the_last(&self) -> bool {
        let (processes, mut sets) = (self.quorums.processes(), self.quorums.sets().iter());
        sets.any(|set| set.last() == Some(processes.end()))
    }
}

impl fmt::Display for Interpretation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (first, last) = self.block.lines.clone().into_inner();
        write!(f, "{} sets on lines {first} to {last}", self.quorums.n())?;
        if self.block.has_id_column {
            f.write_str(", each after its row's number")?;
        }
        match &self.quorums.sets()[0] {
            set if set.len() <= 16 => write!(f, ", of which the first is {}", braces(set)),
            _ => Ok(()),
        }
    }
}

/// The processes are numbered as the labels are, and without labels from 0 if a set has a 0.
pub fn read_block(
    lines: &[FileLine],
    has_id_column: bool,
    arbiters: Option<usize>,
) -> Result<Interpretation, FileError> {
    let rows = read_rows(lines, has_id_column)?;
    let members = || rows.iter().flat_map(|row| &row.pair.0).copied();
    let least = Process::from(members().all(|member| member > 0));
    let greatest = members().max().unwrap_or(0);
    let first = match rows.iter().any(|row| row.label.is_some()) {
        true => Process::from(rows[0].label != Some(0)),
        false => least,
    };
    for ((process, row), line) in (first..).zip(&rows).zip(lines) {
        if let Some(label) = row.label.filter(|&label| label != process) {
            let cause = format!(
                "this is set number {process}, but its label says {label}; \
                 give one set for each process, in order from 1 or from 0"
            );
            return Err(FileError::at(line, cause));
        }
    }
    let is_labelled = rows.iter().all(|row| row.label.is_some());
    let separate = arbiters.map(|count| {
        let start = if greatest as usize >= count {
            least
        } else {
            least.min(first)
        };
        start..=start + count as Process - 1
    });
    let pairs = rows.into_iter().map(|row| row.pair).collect();
    let quorums = Quorums::numbered(pairs, UserNumbers { first, separate }).map_err(|error| {
        let InvalidSets::Set { process, cause } = error else {
            return FileError::whole(error);
        };
        let cause = match cause {
            SetError::Stranger { member, arbiters: range } if arbiters.is_none() => format!(
                "there is no process {member}: each process needs a set, and the sets are numbered from {} to {}; \
                 if the members are servers apart from the processes that ask, add `--arbiters {}`",
                range.start(),
                range.end(),
                u64::from(greatest) + 1 - u64::from(least),
            ),
            cause => cause.to_string(),
        };
        FileError::at(&lines[(process - first) as usize], cause)
    })?;
    let block = Block {
        lines: lines[0].number..=lines[lines.len() - 1].number,
        skipped: 0,
        is_labelled,
        has_id_column,
    };
    Ok(Interpretation { quorums, block })
}

fn read_rows(lines: &[FileLine], has_id_column: bool) -> Result<Vec<SetLine>, FileError> {
    let (mut rows, mut members) = (Vec::new(), 0);
    for line in lines {
        let mut row = line.row().map_err(|cause| FileError::at(line, cause))?;
        if has_id_column && !row.pair.0.is_empty() {
            row.label = Some(row.pair.0.remove(0));
        }
        members += row.pair.0.len();
        if rows.len() == MAX_PROCESSES || members > MAX_MEMBERS {
            return Err(FileError::whole(InvalidSets::TooLarge));
        }
        rows.push(row);
    }
    Ok(rows)
}
