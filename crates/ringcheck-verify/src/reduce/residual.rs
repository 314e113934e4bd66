//! Numbers the configurations that are made of given pairs, so that a search needs one bit for each.

use super::pairs::LinkPairs;
use crate::Undecided;
use ringcheck_base::{Budget, Limit};
use ringcheck_model::{Local, Process};
use ringcheck_state::Encoding;
use std::ops::Range;

/// The configurations that are made of some [`LinkPairs`], numbered in lexicographic order.
///
/// For a search up to rotation it holds only those that begin with their least state. These
/// include the least rotation of each.
pub(super) struct Residual {
    links: Vec<LinkSpan>,
    /// For each first state, the number of the first configuration with it, and then the total.
    bases: Vec<u64>,
    /// For each first state, and each pair on each link: how many configurations, of those that
    /// agree up to the pair's left state, come before the first one with this pair.
    offsets: Vec<Vec<u64>>,
    /// The right state of each pair.
    rights: Vec<Local>,
}

/// Where the pairs of one link are in [`Residual::rights`].
struct LinkSpan {
    /// By left state, and then the end.
    starts: Vec<u32>,
    /// By left state times `width`, plus right state.
    places: Vec<u32>,
    width: usize,
}

impl LinkSpan {
    /// The pair after `left` whose configurations hold the one `rest` places in, and whether it is
    /// the last pair after `left`.
    #[inline]
    fn choose(&self, offsets: &[u64], left: Local, rest: u64) -> (usize, bool) {
        let [start, end] = [0, 1].map(|i| self.starts[left.index() + i] as usize);
        let place = start + offsets[start + 1..end].partition_point(|&offset| offset <= rest);
        (place, place + 1 == end)
    }
}

impl Residual {
    /// The number of configurations that a numbering would hold, unless it is above `most`.
    pub fn count(
        pairs: &LinkPairs,
        rotate: bool,
        most: u64,
        budget: &Budget,
    ) -> Result<Option<u64>, Limit> {
        let mut total = 0u64;
        for first in (0..pairs.on(0).len()).filter(|&first| !pairs.on(0)[first].is_empty()) {
            budget.check()?;
            total = total.saturating_add(ways(pairs, first, rotate)[0][first]);
            if total > most {
                return Ok(None);
            }
        }
        Ok(Some(total))
    }

    /// The numbering. Its [`Residual::count`] must be below `u64::MAX`.
    pub fn new(pairs: &LinkPairs, rotate: bool, budget: &Budget) -> Result<Self, Limit> {
        let n = pairs.n();
        let cells = |link: usize| pairs.on(link).len() * pairs.on(link + 1).len();
        if (0..n - 1).map(cells).sum::<usize>() > u32::MAX as usize {
            return Err(Undecided::Pairs.into());
        }
        // The last link closes the ring, so it offers no choice.
        let (mut links, mut rights) = (Vec::new(), Vec::new());
        for link in 0..n - 1 {
            let width = pairs.on(link + 1).len();
            let (mut starts, mut places) = (vec![rights.len() as u32], vec![0; cells(link)]);
            for (left, row) in pairs.on(link).iter().enumerate() {
                for &right in row {
                    places[left * width + right.index()] = rights.len() as u32;
                    rights.push(right);
                }
                starts.push(rights.len() as u32);
            }
            links.push(LinkSpan {
                starts,
                places,
                width,
            });
        }
        let (mut bases, mut offsets) = (vec![0], Vec::new());
        for first in 0..pairs.on(0).len() {
            budget.check()?;
            let ways = ways(pairs, first, rotate);
            bases.push(bases[first] + ways[0][first]);
            let mut table = Vec::new();
            if ways[0][first] > 0 {
                budget.check()?;
                table.reserve_exact(rights.len());
                for (link, later) in ways[1..n].iter().enumerate() {
                    for row in pairs.on(link) {
                        let mut before = 0u64;
                        for &right in row {
                            table.push(before);
                            // Only rows that no configuration reaches can saturate.
                            before = before.saturating_add(later[right]);
                        }
                    }
                }
            }
            offsets.push(table);
        }
        Ok(Self {
            links,
            bases,
            offsets,
            rights,
        })
    }

    /// Visits the configurations with these numbers. Each is worked out from the first state in
    /// which it differs from the one before.
    #[inline]
    pub fn each(&self, numbers: Range<u64>, mut visit: impl FnMut(u64, &[Local])) {
        let n = self.links.len() + 1;
        let mut x = vec![Local(0); n];
        // For each process, the numbers of the configurations that agree with `x` up to there.
        let mut spans = vec![0..0; n];
        for code in numbers {
            let kept = spans
                .iter()
                .rposition(|span| code < span.end)
                .unwrap_or_else(|| {
                    let first = self.first_state(code);
                    (x[0], spans[0]) =
                        (Local::new(first), self.bases[first]..self.bases[first + 1]);
                    0
                });
            let offsets = &self.offsets[x[0]];
            for (i, link) in self.links.iter().enumerate().skip(kept) {
                let Range { start, end } = spans[i];
                let (place, is_last) = link.choose(offsets, x[i], code - start);
                x[i + 1] = self.rights[place];
                spans[i + 1] = start + offsets[place]..if is_last {
                    end
                } else {
                    start + offsets[place + 1]
                };
            }
            visit(code, &x);
        }
    }

    #[inline]
    fn first_state(&self, code: u64) -> usize {
        self.bases.partition_point(|&base| base <= code) - 1
    }

    /// Every number is below this.
    pub fn bound(&self) -> u64 {
        self.bases[self.bases.len() - 1]
    }
}

fn ways(pairs: &LinkPairs, first: usize, rotate: bool) -> Vec<Vec<u64>> {
    let first = Local::new(first);
    pairs.ways(first, if rotate { first } else { Local(0) }, pairs.n())
}

impl Encoding for Residual {
    type Code = u64;

    #[inline]
    fn encode(&self, states: &[Local]) -> u64 {
        let first = states[0].index();
        let offsets = &self.offsets[first];
        let mut code = self.bases[first];
        for (link, pair) in self.links.iter().zip(states.windows(2)) {
            let place = link.places[pair[0].index() * link.width + pair[1].index()];
            debug_assert_eq!(self.rights[place as usize], pair[1]);
            code += offsets[place as usize];
        }
        code
    }

    #[inline]
    fn decode(&self, code: u64, states: &mut [Local]) {
        let first = self.first_state(code);
        let (offsets, mut rest, mut state) = (
            &self.offsets[first],
            code - self.bases[first],
            Local::new(first),
        );
        states[0] = state;
        for (link, out) in self.links.iter().zip(&mut states[1..]) {
            let (place, _) = link.choose(offsets, state, rest);
            (rest, state) = (rest - offsets[place], self.rights[place]);
            *out = state;
        }
    }

    fn replace(&self, code: u64, process: Process, _: Local, new: Local) -> u64 {
        let mut states = vec![Local(0); self.links.len() + 1];
        self.decode(code, &mut states);
        states[process] = new;
        self.encode(&states)
    }
}
