//! Reads a quorum file: one set a line, in process order.

use crate::{InvalidSets, MAX_PROCESSES, Process, Quorums};
use std::fmt;
use std::str::FromStr;

/// What is wrong with a quorum file, and where.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FileError {
    /// The line, from 1, unless the file is wrong as a whole.
    pub line: Option<usize>,
    /// The cause. Text that it quotes from the file is escaped and cut short.
    pub cause: String,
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
        let text = text.trim_start_matches('\u{feff}');
        let mut pairs = Vec::new();
        let mut lines = Vec::new();
        for (line, content) in (1..).zip(text.lines().flat_map(|line| line.split('\r'))) {
            let content = without_comment(content).trim_matches(is_separator);
            if content.is_empty() {
                continue;
            }
            let pair = read_line(content, pairs.len() + 1).map_err(|cause| FileError {
                line: Some(line),
                cause,
            })?;
            pairs.push(pair);
            lines.push(line);
            if pairs.len() > MAX_PROCESSES {
                break;
            }
        }
        Self::with_informs(pairs).map_err(|error| FileError {
            line: match error {
                InvalidSets::Set { process, .. } => Some(lines[process as usize - 1]),
                _ => None,
            },
            cause: error.to_string(),
        })
    }
}

/// A spreadsheet's error cell starts with `#` too, but skipping it would lose part of a set.
fn without_comment(line: &str) -> &str {
    const ERROR_CELLS: [&str; 7] = ["N/A", "REF!", "VALUE!", "DIV/0!", "NAME?", "NUM!", "NULL!"];
    match line.split_once('#') {
        Some((code, rest)) if !ERROR_CELLS.iter().any(|cell| rest.starts_with(cell)) => code,
        _ => line,
    }
}

/// Spreadsheets add the semicolons and the quotes.
fn is_separator(c: char) -> bool {
    c.is_whitespace() || matches!(c, ',' | ';' | '"')
}

fn read_line(line: &str, process: usize) -> Result<(Vec<Process>, Option<Vec<Process>>), String> {
    Ok(match line.split_once('|') {
        Some((set, inform)) => (read_set(set, process)?, Some(read_set(inform, process)?)),
        None => (read_set(line, process)?, None),
    })
}

/// Reads a set that may have a label and brackets.
fn read_set(text: &str, process: usize) -> Result<Vec<Process>, String> {
    let text = match text.split_once([':', '=']) {
        Some((label, rest)) => check_label(label.trim(), process).map(|()| rest)?,
        None => text,
    };
    let mut members = text.trim_matches(is_separator);
    for (open, close) in [('{', '}'), ('[', ']'), ('(', ')')] {
        if let Some(rest) = members.strip_prefix(open) {
            let unclosed = || format!("the set opens with `{open}` and must end with `{close}`");
            members = rest.strip_suffix(close).ok_or_else(unclosed)?;
            break;
        }
    }
    let words = members.split(is_separator).filter(|word| !word.is_empty());
    words.map(read_member).collect()
}

/// A label is the process's number, alone or as in `R_1`, `S1`, `R_{1}` and `R[1]`.
fn check_label(label: &str, process: usize) -> Result<(), String> {
    let number = label
        .trim_start_matches(|c: char| c.is_alphabetic() || "_{[( ".contains(c))
        .trim_end_matches(['}', ']', ')']);
    match number.parse::<usize>() {
        Ok(number) if number == process => Ok(()),
        Ok(number) => Err(format!(
            "this is set number {process}, but its label says {number}; \
             give one set for each process, in order from 1"
        )),
        Err(_) => Err(format!(
            "{} is no label; write `{process}:` or `R_{process} =`, or start a comment with `#`",
            quote(label)
        )),
    }
}

fn read_member(word: &str) -> Result<Process, String> {
    word.parse().map_err(|_| {
        let cure = if word.bytes().all(|byte| byte.is_ascii_digit()) {
            "it is too large"
        } else if word.starts_with("//") || word.starts_with(char::is_alphabetic) {
            "a label ends with `:` or `=`, and a comment starts with `#`"
        } else if word.contains(['/', '{', '}', '[', ']', '|']) {
            "a line has one set, and at most one more after a `|`"
        } else {
            "list the members one by one, as in `1 2 3` or `1: 1 2 3`"
        };
        format!("{} is not the number of a process; {cure}", quote(word))
    })
}

/// Quotes the start of a user's text so that a terminal shows it and does not obey it.
fn quote(text: &str) -> String {
    const SHOWN: usize = 30;
    let start: String = text.chars().take(SHOWN).collect();
    let rest = if start.len() < text.len() { "..." } else { "" };
    format!("`{}{rest}`", start.escape_debug())
}
