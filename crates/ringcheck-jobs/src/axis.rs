//! What tells the cases of a sweep apart.

use crate::{Case, Error, Result};
use itertools::Itertools;
use std::collections::HashSet;

/// One of the things in which the cases of a sweep can differ.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Axis {
    /// The number of processes.
    Size,
    /// The daemon.
    Daemon,
    /// The daemon's fairness.
    Fairness,
    /// A const that is set.
    Const(String),
}

impl Axis {
    /// Those of `case`, from the slowest to change in a sweep to the fastest.
    pub fn all(case: &Case) -> impl Iterator<Item = Self> {
        let consts = case.set.iter().map(|(name, _)| Self::Const(name.clone()));
        [Self::Size, Self::Daemon, Self::Fairness]
            .into_iter()
            .chain(consts)
    }

    /// The word for it in flags, or the const's name.
    pub fn name(&self) -> &str {
        match self {
            Self::Size => "n",
            Self::Daemon => "daemon",
            Self::Fairness => "fairness",
            Self::Const(name) => name,
        }
    }

    /// Where `case` lies on it, as a flag would say. It is empty for a const that is not set.
    pub fn value(&self, case: &Case) -> String {
        match self {
            Self::Size => case.sizes(),
            Self::Daemon => case.options.daemon.to_string(),
            Self::Fairness => case.options.fairness.to_string(),
            Self::Const(name) => (case.set.iter().find(|(set, _)| set == name))
                .map_or(String::new(), |(_, value)| value.to_string()),
        }
    }

    /// Whether any two of `cases` differ in it.
    pub fn varies(&self, cases: &[Case]) -> bool {
        !cases.iter().map(|case| self.value(case)).all_equal()
    }

    /// Whether it has several values at one size.
    pub fn is_swept(&self, cases: &[Case]) -> bool {
        (cases.chunk_by(|a, b| a.n == b.n)).any(|of_size| self.varies(of_size))
    }

    fn placeholder(&self) -> String {
        format!("{{{}}}", self.name())
    }
}

/// The name of a file for each of `cases`. In `pattern`, `{n}`, `{daemon}`, `{fairness}` and the
/// name of a const that is set, as in `{K}`, stand for the case's. No two may come out equal.
pub fn file_names(pattern: &str, cases: &[Case]) -> Result<Vec<String>> {
    let axes = cases.first().into_iter().flat_map(Axis::all).collect_vec();
    // The consts come first, as one may be called `fairness`.
    let name = |case: &Case| {
        (axes.iter().rev()).fold(pattern.to_owned(), |name, axis| {
            name.replace(&axis.placeholder(), &axis.value(case))
        })
    };
    let names = cases.iter().map(name).collect_vec();
    if names.iter().collect::<HashSet<_>>().len() == names.len() {
        return Ok(names);
    }
    let needed = axes.iter().filter(|axis| match axis {
        Axis::Size => axis.varies(cases),
        _ => axis.is_swept(cases),
    });
    let needed = needed.map(Axis::placeholder).collect_vec();
    Err(Error::input(format!(
        "each case needs a file of its own; put {} in the name '{pattern}'",
        needed.join(" and ")
    )))
}
