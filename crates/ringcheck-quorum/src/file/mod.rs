//! Reads a quorum file: one set a line, in process order, perhaps among settings and hosts.
//!
//! A file in which every line is a set, over processes from 1, means just that. In any other, the
//! lines that cannot be sets are put aside, and the rest must read as one block in exactly one way.

mod aside;
mod block;
mod line;

pub use block::Block;

use crate::{InvalidSets, MAX_PROCESSES, Process, Quorums};
use block::{Interpretation, read_block};
use itertools::Itertools;
use line::{FileLine, quote};
use std::fmt;
use std::str::FromStr;

/// Room for a host and a setting beside each set.
const MAX_LINES: usize = 4 * MAX_PROCESSES;

/// What is wrong with a quorum file, and where.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FileError {
    /// The line, from 1, unless the file is wrong as a whole.
    pub line: Option<usize>,
    /// The cause. Text that it quotes from the file is escaped and cut short.
    pub cause: String,
}

impl FileError {
    fn at(line: &FileLine, cause: String) -> Self {
        let line = Some(line.number);
        Self { line, cause }
    }

    fn whole(cause: impl ToString) -> Self {
        let cause = cause.to_string();
        Self { line: None, cause }
    }

    fn ambiguous(a: &Interpretation, b: &Interpretation, cure: &str) -> Self {
        Self::whole(format!("it reads in two ways: as {a}, and as {b}; {cure}"))
    }
}

impl fmt::Display for FileError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(line) = self.line {
            write!(f, "line {line}: ")?;
        }
        f.write_str(&self.cause)
    }
}

impl std::error::Error for FileError {}

impl FromStr for Quorums {
    type Err = FileError;

    fn from_str(text: &str) -> Result<Self, FileError> {
        Ok(read(text, None)?.0)
    }
}

/// The sets in `text`, and where they stand. With `arbiters`, their members are that many separate
/// arbiters.
pub fn read(text: &str, arbiters: Option<usize>) -> Result<(Quorums, Block), FileError> {
    if arbiters.is_some_and(|count| !(1..=MAX_PROCESSES).contains(&count)) {
        return Err(FileError::whole(format!(
            "there can be 1 to {MAX_PROCESSES} arbiters"
        )));
    }
    let text = ringcheck_base::with_plain_line_ends(text);
    let all = line::lines(&text).take(MAX_LINES + 1).collect_vec();
    if all.len() > MAX_LINES {
        return Err(FileError::whole(InvalidSets::TooLarge));
    }
    let file = ParsedFile { all, arbiters };
    let Interpretation { quorums, block } = file.read()?;
    Ok((quorums, block))
}

struct ParsedFile<'a> {
    all: Vec<FileLine<'a>>,
    arbiters: Option<usize>,
}

impl ParsedFile<'_> {
    fn read(&self) -> Result<Interpretation, FileError> {
        let plain = read_block(&self.all, false, self.arbiters);
        let plain_error = match plain {
            Ok(plain) if self.arbiters.is_none() && *plain.quorums.processes().start() == 1 => {
                return Ok(plain);
            }
            other => other.err(),
        };
        let largest = self.all.len().max(self.arbiters.unwrap_or(0));
        let lines = aside::possible_sets(&self.all, largest);
        let [first, rest @ ..] = &lines[..] else {
            return Err(plain_error.unwrap_or_else(|| FileError::whole(InvalidSets::Nothing)));
        };
        self.refuse_two_blocks(&lines)?;
        let whole = self.block(&lines);
        // A first line of numbers that has n among them may be the file's parameters.
        let gives_n = rest.len() > 1
            && first.stem().is_empty()
            && first.words().any(|word| word.parse() == Ok(rest.len()));
        let stands_apart = rest
            .first()
            .is_some_and(|next| next.number > first.number + 1);
        if !gives_n || !stands_apart && first.words().count() > 1 {
            return whole;
        }
        match (whole, self.block(rest)) {
            (Ok(a), Ok(b)) => Err(FileError::ambiguous(
                &a,
                &b,
                &format!(
                    "start line {} with `#` if it is no set, or label the sets",
                    first.number
                ),
            )),
            (Ok(reading), Err(_)) | (Err(_), Ok(reading)) => Ok(reading),
            (Err(as_set), Err(as_parameters)) => {
                let is_member = |word: &str| word.parse().is_ok_and(|n: usize| n <= lines.len());
                let is_like_a_set = first.words().count() > 1 && first.words().all(is_member);
                Err(if is_like_a_set { as_set } else { as_parameters })
            }
        }
    }

    fn refuse_two_blocks(&self, lines: &[FileLine]) -> Result<(), FileError> {
        let fit = |paragraph| read_block(paragraph, false, None).ok();
        let paragraphs = aside::paragraphs(lines).filter(|paragraph| paragraph.len() > 1);
        let blocks = paragraphs.filter_map(fit);
        match blocks.filter(Interpretation::asks_the_last).next_tuple() {
            Some((a, b)) if self.arbiters.is_none() => {
                Err(FileError::ambiguous(&a, &b, "keep one of the blocks"))
            }
            _ => Ok(()),
        }
    }

    /// Reads `lines` as the sets, if no other line of the file can be one of them.
    fn block(&self, lines: &[FileLine]) -> Result<Interpretation, FileError> {
        let [first, ..] = lines else {
            return Err(FileError::whole(InvalidSets::Nothing));
        };
        let start = self.all.partition_point(|line| line.number < first.number);
        let (before, rest) = self.all.split_at(start);
        let (within, after) = rest.split_at(lines.len());
        if let Some((other, _)) = within.iter().zip(lines).find(|(a, b)| a.number != b.number) {
            let cause = "is no set, and there are lines of numbers before it and after it; \
                         start each line that is no set with `#`";
            return Err(FileError::at(
                other,
                format!("{} {cause}", quote(other.text)),
            ));
        }
        let heading = before
            .last()
            .is_some_and(|&line| aside::names_columns(line));
        let mut reading = self.with_or_without_ids(lines, heading)?;
        // Had the last set been put aside, the others would most likely still name its process.
        let is_complete =
            reading.block.is_labelled || self.arbiters.is_some() || reading.asks_the_last();
        let is_doubtful = |line: &&FileLine| {
            let is_size = line.words().eq([line.stem(), &lines.len().to_string()])
                && line.stem().eq_ignore_ascii_case("n");
            let is_namesake = !first.stem().is_empty()
                && line.stem().eq_ignore_ascii_case(first.stem())
                && line.text.contains(['=', ':']);
            !is_size && (is_namesake || !is_complete)
        };
        if let Some(line) = before.iter().chain(after).find(is_doubtful) {
            let cause = "may be a mistyped set; mend it, or start the line with `#`";
            return Err(FileError::at(line, format!("{} {cause}", quote(line.text))));
        }
        reading.block.skipped = before.len() + after.len();
        Ok(reading)
    }

    /// A first column that counts the rows may be their numbers, or may be a member of each set.
    /// It takes a heading, or each number a second time in its row, to suggest the former.
    fn with_or_without_ids(
        &self,
        lines: &[FileLine],
        heading: bool,
    ) -> Result<Interpretation, FileError> {
        let plain = read_block(lines, false, self.arbiters);
        let lead = |line: &FileLine| line.words().next()?.parse::<Process>().ok();
        let counts_from = |first| {
            (first..)
                .zip(lines)
                .all(|(id, line)| lead(line) == Some(id))
        };
        let repeats = |line: &FileLine| {
            let members = line.row().map(|row| row.pair.0).unwrap_or_default();
            members
                .iter()
                .filter(|&&member| Some(member) == lead(line))
                .count()
                > 1
        };
        let is_labelled = lines.iter().any(|line| line.text.contains([':', '=']));
        if is_labelled
            || !(counts_from(0) || counts_from(1))
            || !(heading || lines.iter().all(repeats))
        {
            return plain;
        }
        match (plain, read_block(lines, true, self.arbiters)) {
            (Ok(a), Ok(b)) => Err(FileError::ambiguous(
                &a,
                &b,
                "put `:` after each row's number, or start the heading with `#`",
            )),
            (Ok(plain), Err(_)) => Ok(plain),
            (Err(_), with_ids) => with_ids,
        }
    }
}
