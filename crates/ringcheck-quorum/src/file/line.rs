//! One line of a quorum file.

use crate::Process;
use crate::quorums::Pair;

/// A line with something on it.
#[derive(Clone, Copy)]
pub struct FileLine<'a> {
    /// Its place in the file, from 1.
    pub number: usize,
    /// What it holds, without its comment.
    pub text: &'a str,
}

/// A line, read as the sets of one process.
pub struct SetLine {
    /// The number of the process, if the line gives it.
    pub label: Option<Process>,
    /// The members, in the order written.
    pub pair: Pair,
}

/// The lines of `text` that are neither blank nor only a comment.
pub fn lines(text: &str) -> impl Iterator<Item = FileLine<'_>> {
    let line = |(number, text)| FileLine {
        number,
        text: without_comment(text).trim_matches(is_separator),
    };
    let lines = (1..).zip(text.lines()).map(line);
    lines.filter(|line| !line.text.is_empty())
}

impl<'a> FileLine<'a> {
    /// The sets on it, or why there are none.
    pub fn row(self) -> Result<SetLine, String> {
        let (set, inform) = match self.text.split_once('|') {
            Some((set, inform)) => (set, Some(inform)),
            None => (self.text, None),
        };
        let (label, set) = read_set(set)?;
        let (second, inform) = inform.map(read_set).transpose()?.unzip();
        match (label, second.flatten()) {
            (Some(a), Some(b)) if a != b => Err(format!("one label says {a}, and the other {b}")),
            (a, b) => Ok(SetLine {
                label: a.or(b),
                pair: (set, inform),
            }),
        }
    }

    /// Its words and numbers, without any punctuation of sets.
    pub fn words(self) -> impl Iterator<Item = &'a str> {
        let words = self
            .text
            .split(|c| is_separator(c) || ":=|{}[]()".contains(c));
        words.filter(|word| !word.is_empty())
    }

    /// The letters that it starts with, such as the `R` of `R_1`.
    pub fn stem(self) -> &'a str {
        let rest = self.text.trim_start_matches(char::is_alphabetic);
        &self.text[..self.text.len() - rest.len()]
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

/// Reads a set that may have a label and brackets. A label such as `S1` needs no `:` or `=`.
fn read_set(text: &str) -> Result<(Option<Process>, Vec<Process>), String> {
    let bare = text
        .split_once(is_separator)
        .filter(|(first, _)| first.starts_with(char::is_alphabetic) && read_label(first).is_ok());
    let (label, text) = match text.split_once([':', '=']).or(bare) {
        Some((label, rest)) => (Some(read_label(label.trim())?), rest),
        None => (None, text),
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
    let mut set = words.map(read_member).collect::<Result<Vec<_>, _>>()?;
    set.shrink_to_fit();
    Ok((label, set))
}

/// A label is the process's number, alone or as in `R_1`, `S1`, `R_{1}` and `R[1]`.
fn read_label(label: &str) -> Result<Process, String> {
    let number = label
        .trim_start_matches(|c: char| c.is_alphabetic() || "_{[( ".contains(c))
        .trim_end_matches(['}', ']', ')']);
    number.parse().map_err(|_| {
        let cure = "write one such as `1:` or `R_1 =`, or start a comment with `#`";
        format!("{} is no label; {cure}", quote(label))
    })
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
pub fn quote(text: &str) -> String {
    const SHOWN: usize = 30;
    let start: String = text.chars().take(SHOWN).collect();
    let rest = if start.len() < text.len() { "..." } else { "" };
    format!("`{}{rest}`", start.escape_debug())
}
