//! Questions about the views of a configuration, and the counts that answer them.

use super::pairs::LinkPairs;
use ringcheck_base::Interner;
use ringcheck_model::{Count, Local, Outcome, RingCondition};

/// A test of one process, given its outcome and its state.
pub(super) type ViewTest<'a> = &'a (dyn Fn(&Outcome, Local) -> bool + Sync);

/// A set of configurations. By default it holds them all.
#[derive(Clone, Copy, Default)]
pub(super) struct ViewQuery<'a> {
    /// Every process passes this test.
    pub every: Option<ViewTest<'a>>,
    /// Each of these tests is passed by some process.
    pub some: &'a [ViewTest<'a>],
    /// So many processes have a flag.
    pub count: Option<Count>,
    /// The configuration is made of these pairs.
    pub pairs: Option<&'a LinkPairs>,
}

/// A ring condition over single views, with the bit of each term and the answer that is wanted.
pub(super) struct Requirement<'a> {
    pub condition: &'a RingCondition,
    pub bits: Vec<u8>,
    pub wanted: bool,
}

/// What one view adds to the counts, as a letter of the [`CountAutomaton`].
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Contribution(u32);

/// What several views add up to, as a state of the [`CountAutomaton`].
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Total(u32);

impl Total {
    /// That of no views.
    pub const EMPTY: Self = Self(0);
    const UNTRIED: Self = Self(u32::MAX);
    const HOPELESS: Self = Self(u32::MAX - 1);
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Addend {
    bits: u32,
    flagged: bool,
    /// Bit i: it passes `some[i]`.
    witnesses: u8,
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Counts {
    /// The views that are still to come.
    rest: u32,
    /// The terms of each demand, or `None` once it is sure to be met.
    terms: Vec<Option<Vec<u32>>>,
    /// The processes with the counted flag, or `None` once their number is sure to be right.
    flagged: Option<usize>,
    witnesses: u8,
}

/// The counts that a query needs, as an automaton that is built while it is used.
pub(super) struct CountAutomaton<'a> {
    query: &'a ViewQuery<'a>,
    demands: &'a [Requirement<'a>],
    /// The bits that the demands read.
    read: u32,
    all_witnesses: u8,
    /// By letter.
    addends: Interner<Addend>,
    /// By total.
    counts: Interner<Counts>,
    /// By total and letter.
    sums: Vec<Total>,
}

impl<'a> CountAutomaton<'a> {
    pub fn new(n: usize, query: &'a ViewQuery<'a>, demands: &'a [Requirement<'a>]) -> Self {
        let empty = Counts {
            rest: n as u32,
            terms: demands
                .iter()
                .map(|d| Some(vec![0; d.bits.len()]))
                .collect(),
            flagged: query.count.map(|_| 0),
            witnesses: 0,
        };
        let mut counts = Interner::default();
        counts.number(empty);
        let bits = demands.iter().flat_map(|demand| &demand.bits);
        Self {
            query,
            demands,
            read: bits.fold(0, |read, bit| read | 1 << bit),
            all_witnesses: (1 << query.some.len()) - 1,
            addends: Interner::default(),
            counts,
            sums: Vec::new(),
        }
    }

    /// The letter of a view, unless the query rules it out. All letters are made before any sum.
    pub fn letter(&mut self, outcome: &Outcome, own: Local) -> Option<Contribution> {
        debug_assert!(self.sums.is_empty());
        let (query, labels) = (self.query, &outcome.labels);
        if query.every.is_some_and(|test| !test(outcome, own)) {
            return None;
        }
        let passed = query.some.iter().enumerate();
        let addend = Addend {
            bits: labels.bits & self.read,
            flagged: query.count.is_some_and(|count| labels.has(count.flag)),
            witnesses: passed
                .map(|(i, test)| u8::from(test(outcome, own)) << i)
                .sum(),
        };
        // A view that leaves no hope on its own leaves none among others.
        let hopeful = self.addends.contains(&addend) || self.sum(&self.counts[0], addend).is_some();
        hopeful.then(|| Contribution(self.addends.number(addend)))
    }

    /// Whether all that some process must have is had by any view at all.
    pub fn can_be_witnessed(&self) -> bool {
        let witnesses = self.addends.iter().fold(0, |all, a| all | a.witnesses);
        let needs_flag = |count: Count| count.decide(0, 0) == Some(false);
        witnesses == self.all_witnesses
            && (!self.query.count.is_some_and(needs_flag) || self.addends.iter().any(|a| a.flagged))
    }

    /// The total with one more view, unless no configuration with it can match. After all n views
    /// this is exact.
    #[inline]
    pub fn add(&mut self, total: Total, letter: Contribution) -> Option<Total> {
        let place = total.0 as usize * self.addends.len() + letter.0 as usize;
        let sum = match self.sums.get(place) {
            Some(&sum) if sum != Total::UNTRIED => sum,
            _ => self.work_out(total, letter, place),
        };
        (sum != Total::HOPELESS).then_some(sum)
    }

    #[cold]
    fn work_out(&mut self, total: Total, letter: Contribution, place: usize) -> Total {
        self.sums
            .resize(self.counts.len() * self.addends.len(), Total::UNTRIED);
        let counts = self.sum(
            &self.counts[total.0 as usize],
            self.addends[letter.0 as usize],
        );
        self.sums[place] = counts.map_or(Total::HOPELESS, |it| Total(self.counts.number(it)));
        self.sums[place]
    }

    /// More views only shrink the range of each count, so what a range decides stays decided.
    fn sum(&self, counts: &Counts, addend: Addend) -> Option<Counts> {
        let mut sum = counts.clone();
        sum.rest -= 1;
        sum.witnesses |= addend.witnesses;
        for (demand, terms) in self.demands.iter().zip(&mut sum.terms) {
            let Some(low) = terms else { continue };
            for (count, bit) in low.iter_mut().zip(&demand.bits) {
                *count += addend.bits >> bit & 1;
            }
            let high: Vec<u32> = low.iter().map(|count| count + sum.rest).collect();
            match demand.condition.decide(low, &high) {
                None => {}
                Some(holds) if holds == demand.wanted => *terms = None,
                Some(_) => return None,
            }
        }
        if let Some((count, before)) = self.query.count.zip(sum.flagged) {
            let low = before + usize::from(addend.flagged);
            sum.flagged = match count.decide(low, low + sum.rest as usize) {
                None => Some(low),
                Some(true) => None,
                Some(false) => return None,
            };
        }
        (sum.rest > 0 || sum.witnesses == self.all_witnesses).then_some(sum)
    }
}
