//! Small difference covers: sets whose differences give every residue modulo n.

use super::plane;
use crate::check::least_size;
use itertools::Itertools;
use std::iter::repeat_n;

/// The search holds a set of residues in one `u128`.
const LARGEST_SEARCHED: usize = 127;

/// The partial sets that are tried for each size. A count, not a time, keeps the result the same
/// on every machine.
const EFFORT: u64 = 40_000_000;

/// The smallest cover found, in ascending order from 0, and a size that no cover is below.
pub(super) fn smallest(n: usize) -> (Vec<usize>, usize) {
    let mut lower_bound = least_size(n);
    let built = plane::order(n).map_or_else(|| ruler(n), plane::line);
    if n <= LARGEST_SEARCHED {
        for size in least_size(n)..built.len() {
            let mut search = Search { n, effort: EFFORT };
            if let Some(cover) = search.cover(size) {
                return (cover, lower_bound);
            }
            // A smaller cover would have grown to one of this size, so none is left below it.
            if search.effort > 0 {
                lower_bound = size + 1;
            }
        }
    }
    (built, lower_bound)
}

/// A Wichmann ruler measures every distance up to its length, so one of length n / 2 is a cover.
/// It has about sqrt(1.5 n) marks.
fn ruler(n: usize) -> Vec<usize> {
    let long_gaps = |r: usize| {
        let without = 4 * r * (r + 2) + 3;
        (n / 2).saturating_sub(without).div_ceil(4 * r + 3)
    };
    let r = (0..=n.isqrt()).min_by_key(|&r| 4 * r + long_gaps(r));
    let r = r.expect("the range holds 0");
    let runs = [
        (0, 1),
        (1, r),
        (r + 1, 1),
        (2 * r + 1, r),
        (4 * r + 3, long_gaps(r)),
        (2 * r + 2, r + 1),
        (1, r),
    ];
    let gaps = runs
        .into_iter()
        .flat_map(|(gap, count)| repeat_n(gap, count));
    let marks = gaps.scan(0, |mark, gap| {
        *mark += gap;
        Some(*mark % n)
    });
    marks.sorted_unstable().dedup().collect()
}

/// A depth-first search that adds members in ascending order.
struct Search {
    n: usize,
    effort: u64,
}

/// A set whose largest member is `last`. The masks have a bit for each residue.
#[derive(Clone, Copy)]
struct PartialCover {
    last: usize,
    size: usize,
    /// `last - member`, for each member.
    behind: u128,
    /// `n - (last - member)`, for each member.
    ahead: u128,
    /// All differences, 0 too.
    covered: u128,
}

impl PartialCover {
    fn with_gap(self, gap: usize, n: usize) -> Self {
        let (behind, ahead) = (self.behind << gap, self.ahead >> gap);
        Self {
            last: self.last + gap,
            size: self.size + 1,
            behind: behind | 1,
            ahead: ahead | 1 << n,
            covered: self.covered | behind | ahead,
        }
    }
}

impl Search {
    /// Some two members of a cover differ by 1, so a shift of it holds 0 and 1.
    fn cover(&mut self, size: usize) -> Option<Vec<usize>> {
        let zero = PartialCover {
            last: 0,
            size: 1,
            behind: 1,
            ahead: 1 << self.n,
            covered: 1,
        };
        let PartialCover { last, behind, .. } = self.extend(zero.with_gap(1, self.n), size)?;
        Some(
            (0..=last)
                .filter(|d| behind >> (last - d) & 1 == 1)
                .collect(),
        )
    }

    fn extend(&mut self, set: PartialCover, size: usize) -> Option<PartialCover> {
        let missing = self.n - set.covered.count_ones() as usize;
        // Each ordered pair that is still to come covers at most one more residue.
        if missing > size * (size - 1) - set.size * (set.size - 1) || self.effort == 0 {
            return None;
        }
        if missing == 0 {
            return Some(set);
        }
        let room = self.n - set.last - (size - set.size);
        self.effort = self.effort.saturating_sub(room as u64);
        (1..=room).find_map(|gap| self.extend(set.with_gap(gap, self.n), size))
    }
}
