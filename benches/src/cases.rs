//! The cases of `cases.txt`.

use crate::Result;
use clap::ValueEnum;

/// How long a case takes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum)]
pub enum Size {
    /// About a second each, or less
    #[default]
    Quick,
    /// Up to a minute or so each
    Large,
    /// Many minutes and gigabytes each
    Huge,
}

/// One command line and the verdict that it must give.
pub struct Case {
    pub suite: &'static str,
    pub verdict: &'static str,
    pub arguments: &'static str,
}

/// The cases of this size whose suite or command line holds each of `words`.
pub fn select(size: Size, words: &[String]) -> Result<Vec<Case>> {
    let mut cases = Vec::new();
    let mut suite = "";
    for line in include_str!("../cases.txt")
        .lines()
        .filter(|line| !line.is_empty() && !line.starts_with('#'))
    {
        if let Some(name) = line.strip_suffix(':') {
            suite = name;
            continue;
        }
        let split = |text: &'static str| {
            text.trim()
                .split_once(' ')
                .ok_or(format!("a case is incomplete: {line}"))
        };
        let (its_size, rest) = split(line)?;
        let (verdict, arguments) = split(rest)?;
        let wanted = |word: &String| suite == word || arguments.contains(word);
        if Size::from_str(its_size, false)? == size && words.iter().all(wanted) {
            let arguments = arguments.trim();
            cases.push(Case {
                suite,
                verdict,
                arguments,
            });
        }
    }
    if cases.is_empty() {
        return Err("no case of this size holds these words; `run --list` shows the cases".into());
    }
    Ok(cases)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_and_size_select_cases() {
        let words = ["threads", "k-state"].map(String::from);
        let cases = select(Size::Large, &words).unwrap();
        let found: Vec<_> = cases
            .iter()
            .map(|case| (case.suite, case.verdict, &case.arguments[..23]))
            .collect();
        assert_eq!(found, [("threads", "pass", "verify dijkstra-k-state"); 2]);
        assert!(select(Size::Huge, &words).is_err());
    }
}
