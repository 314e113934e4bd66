//! Sets of integers, kept as ranges so that their size costs nothing.

use std::fmt;
use std::sync::Arc;

/// The values of a variable, or the positions of a rule, in ascending order.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Domain {
    /// Ascending, with a gap between any two.
    runs: Arc<[Stretch]>,
    len: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Stretch {
    low: i64,
    high: i64,
    /// The values in earlier runs.
    before: u64,
}

impl Domain {
    /// The union of inclusive ranges. `None` if it is all 2^64 integers.
    pub(crate) fn union(mut ranges: Vec<(i64, i64)>) -> Option<Self> {
        ranges.retain(|(low, high)| low <= high);
        ranges.sort_unstable();
        ranges.dedup_by(|next, kept| {
            let touches = next.0 <= kept.1.saturating_add(1);
            if touches {
                kept.1 = kept.1.max(next.1);
            }
            touches
        });
        let mut len = 0u64;
        let runs = ranges.into_iter().map(|(low, high)| {
            let before = len;
            len = before.checked_add(high.abs_diff(low))?.checked_add(1)?;
            Some(Stretch { low, high, before })
        });
        let runs = runs.collect::<Option<_>>()?;
        Some(Self { runs, len })
    }

    /// The number of values.
    pub fn len(&self) -> u64 {
        self.len
    }

    /// Whether there is no value. A variable's domain always has one.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// The value with this many below it. Panics unless `index < len()`.
    #[inline]
    pub fn get(&self, index: u64) -> i64 {
        assert!(index < self.len, "index {index} is outside the domain");
        let run = self.runs[self.runs.partition_point(|run| run.before <= index) - 1];
        run.low.wrapping_add_unsigned(index - run.before)
    }

    /// The number of values below `value`, if it is one of them.
    #[inline]
    pub fn index_of(&self, value: i64) -> Option<u64> {
        let run = self
            .runs
            .get(self.runs.partition_point(|run| run.high < value))?;
        (run.low <= value).then(|| run.before + value.abs_diff(run.low))
    }

    /// Whether `value` is one of the values.
    #[inline]
    pub fn contains(&self, value: i64) -> bool {
        self.index_of(value).is_some()
    }

    /// The ends of its maximal ranges, ascending.
    pub fn ranges(&self) -> impl Iterator<Item = (i64, i64)> {
        self.runs.iter().map(|run| (run.low, run.high))
    }

    /// The least and the greatest value.
    pub fn hull(&self) -> Option<(i64, i64)> {
        Some((self.runs.first()?.low, self.runs.last()?.high))
    }

    /// The values, ascending.
    pub fn values(&self) -> impl Iterator<Item = i64> {
        self.ranges().flat_map(|(low, high)| low..=high)
    }

    pub(crate) fn includes(&self, other: &Self) -> bool {
        other.ranges().all(
            |(low, high)| match (self.index_of(low), self.index_of(high)) {
                (Some(first), Some(last)) => last - first == high.abs_diff(low),
                _ => false,
            },
        )
    }
}

/// As a model would write it: `0..4`, or `{0, 2..4}`.
impl fmt::Display for Domain {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let range = |(low, high)| {
            if low == high {
                format!("{low}")
            } else {
                format!("{low}..{high}")
            }
        };
        let ranges: Vec<_> = self.ranges().map(range).collect();
        match ranges.as_slice() {
            [only] if self.len > 1 => f.write_str(only),
            _ => write!(f, "{{{}}}", ranges.join(", ")),
        }
    }
}
