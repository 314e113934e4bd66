//! Names the cases of a sweep, one at a time and in groups.

use crate::format::{abridged, schedule};
use crate::table::Column;
use crate::text::Text;
use itertools::Itertools;
use ringcheck_jobs::{Axis, Case};
use std::collections::HashMap;

/// A group names at most this many cases one by one.
const MOST_NAMED: usize = 3;

/// Where a case lies in its sweep.
pub struct Point {
    pub n: usize,
    /// Its value on each of the [`Axes::shown`].
    pub values: Vec<String>,
}

/// What tells the cases of one sweep apart.
pub struct Axes {
    /// The size, and all else that varies.
    pub shown: Vec<Axis>,
    /// The indices of those that have several values at one size.
    pub swept: Vec<usize>,
    /// What all the cases share, in words.
    pub shared: Vec<String>,
    columns: Vec<Column>,
    cases_of_size: HashMap<usize, usize>,
}

impl Axes {
    pub fn new(cases: &[Case]) -> Self {
        let all = cases.first().into_iter().flat_map(Axis::all);
        let (shown, fixed): (Vec<_>, Vec<_>) =
            all.partition(|axis| *axis == Axis::Size || axis.varies(cases));
        let consts = fixed.iter().filter(|axis| matches!(axis, Axis::Const(_)));
        let consts = consts.map(|axis| format!("{} = {}", axis.name(), axis.value(&cases[0])));
        let scheduling = cases.first().and_then(|Case { options, .. }| {
            match [Axis::Daemon, Axis::Fairness].map(|axis| fixed.contains(&axis)) {
                [true, true] => Some(schedule(options.daemon, options.fairness)),
                [true, false] => Some(format!("{} daemon", options.daemon)),
                [false, true] => Some(format!("daemon fairness: {}", options.fairness)),
                [false, false] => None,
            }
        });
        let column = |axis: &Axis| {
            let widths = cases.iter().map(|case| axis.value(case).len());
            match axis {
                Axis::Size | Axis::Const(_) => Column::right(title(axis)),
                Axis::Daemon | Axis::Fairness => Column::left(title(axis)),
            }
            .at_least(widths.max().unwrap_or(0))
        };
        Self {
            shared: consts.chain(scheduling).collect(),
            swept: shown.iter().positions(|it| it.is_swept(cases)).collect(),
            columns: shown.iter().map(column).collect(),
            cases_of_size: cases.iter().map(|case| case.n).counts(),
            shown,
        }
    }

    pub fn point(&self, case: &Case) -> Point {
        let values = self.shown.iter().map(|axis| axis.value(case)).collect();
        Point { n: case.n, values }
    }

    /// Whether a size has several cases.
    pub fn combines(&self) -> bool {
        !self.swept.is_empty()
    }

    /// Whether the size `n` has a case.
    pub fn has_size(&self, n: usize) -> bool {
        self.cases_of_size.contains_key(&n)
    }

    /// The first cells of its row.
    pub fn cells(&self, point: &Point) -> impl Iterator<Item = (Column, Text)> {
        let cells = point.values.iter().map(|value| value.as_str().into());
        self.columns.iter().cloned().zip(cells)
    }

    /// The id of its section in a page.
    pub fn anchor(&self, point: &Point) -> String {
        let values = self.swept.iter().map(|&axis| &point.values[axis]);
        values.fold(format!("n{}", point.n), |id, value| id + "_" + value)
    }

    /// `n = 4, K = 3`, on the axes with these indices.
    pub fn describe(&self, point: &Point, axes: impl IntoIterator<Item = usize>) -> String {
        let part = |axis: usize| format!("{} = {}", self.shown[axis].name(), point.values[axis]);
        axes.into_iter().map(part).join(", ")
    }

    /// The flags that pick it out of the sweep.
    pub fn flags(&self, point: &Point) -> String {
        let flag = |&axis: &usize| match (&self.shown[axis], &point.values[axis]) {
            (Axis::Const(name), value) => format!("--set {name}={value}"),
            (axis, value) => format!("--{} {value}", axis.name()),
        };
        [0].iter().chain(&self.swept).map(flag).join(" ")
    }

    /// The sizes of which `points` has all the cases, and then the first few of the other cases.
    pub fn group(&self, points: &[&Point]) -> String {
        let counts = points.iter().map(|point| point.n).counts();
        let is_whole = |point: &&Point| self.cases_of_size.get(&point.n) == Some(&counts[&point.n]);
        let (whole, others): (Vec<&Point>, Vec<_>) = points.iter().copied().partition(is_whole);
        let sizes = whole.iter().map(|point| point.n).dedup().collect_vec();
        let sizes = whole.first().map(|first| match &sizes[..] {
            // This may be an open range.
            [_] => self.describe(first, [0]),
            _ => format!("n = {}", abridged(&sizes)),
        });
        let named = (others.iter().take(MOST_NAMED))
            .map(|point| self.describe(point, [0].into_iter().chain(self.swept.clone())));
        let more = others.len().saturating_sub(MOST_NAMED);
        let more = (more > 0).then(|| format!("and {more} more"));
        sizes.into_iter().chain(named).chain(more).join("; ")
    }
}

/// The title of its column. A property is called `fairness` too.
fn title(axis: &Axis) -> &str {
    match axis {
        Axis::Fairness => "daemon fairness",
        _ => axis.name(),
    }
}
