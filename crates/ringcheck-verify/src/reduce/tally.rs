//! Questions about the views of a configuration, and the counts that answer them.

use super::pairs::Pairs;
use hashbrown::HashMap;
use ringcheck_model::{Local, Outcome, Tables};

/// A test of one process, given its outcome and its state.
pub(super) type Test<'a> = &'a (dyn Fn(&Outcome, Local) -> bool + Sync);

/// A set of configurations. By default it holds them all.
#[derive(Clone, Copy, Default)]
pub(super) struct Query<'a> {
    /// Every process passes this test.
    pub every: Option<Test<'a>>,
    /// Each of these tests is passed by some process.
    pub some: &'a [Test<'a>],
    /// Whether the model's `legitimate` holds.
    pub declared: Option<bool>,
    /// Whether there are as many tokens as the model's `privileges`.
    pub k_tokens: Option<bool>,
    /// The configuration is made of these pairs.
    pub pairs: Option<&'a Pairs>,
}

/// The number of what one view adds to the counts.
pub(super) type Mark = u32;
/// The number of what several views add up to.
pub(super) type Tally = u32;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Addend {
    terms: u32,
    token: bool,
    /// Bit i: it passes `some[i]`.
    witnesses: u8,
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Counts {
    /// The views that are still to come.
    rest: u32,
    /// `None` once `legitimate` is sure to come out as wanted.
    terms: Option<Vec<u32>>,
    /// It stops at k + 1.
    tokens: usize,
    witnesses: u8,
}

/// The counts that a query needs, as an automaton that is built while it is used.
pub(super) struct Tallies<'a> {
    tables: &'a Tables,
    declared: Option<bool>,
    k_tokens: Option<bool>,
    all_witnesses: u8,
    addends: Vec<Addend>,
    marks: HashMap<Addend, Mark>,
    counts: Vec<Counts>,
    tallies: HashMap<Counts, Tally>,
    /// By tally and mark: the sum, `HOPELESS` or `UNTRIED`.
    sums: Vec<Tally>,
}

const UNTRIED: Tally = Tally::MAX;
const HOPELESS: Tally = Tally::MAX - 1;

impl<'a> Tallies<'a> {
    /// The tally of no views.
    pub const EMPTY: Tally = 0;

    pub fn new(tables: &'a Tables, query: &Query) -> Self {
        let formula = query.declared.and(tables.legitimacy());
        let empty = Counts {
            rest: tables.n() as u32,
            terms: formula.map(|formula| vec![0; formula.terms()]),
            tokens: 0,
            witnesses: 0,
        };
        Self {
            tables,
            declared: query.declared,
            k_tokens: query.k_tokens,
            all_witnesses: (1 << query.some.len()) - 1,
            addends: Vec::new(),
            marks: HashMap::new(),
            counts: vec![empty],
            tallies: HashMap::new(),
            sums: Vec::new(),
        }
    }

    /// The mark of a view, unless the query rules it out. All marks are made before any sum.
    pub fn mark(&mut self, query: &Query, outcome: &Outcome, own: Local) -> Option<Mark> {
        debug_assert!(self.sums.is_empty());
        if query.every.is_some_and(|test| !test(outcome, own)) {
            return None;
        }
        let passed = query.some.iter().enumerate();
        let addend = Addend {
            terms: query.declared.map_or(0, |_| outcome.terms),
            token: query.k_tokens.is_some() && outcome.token,
            witnesses: passed
                .map(|(i, test)| u8::from(test(outcome, own)) << i)
                .sum(),
        };
        // A view that leaves no hope on its own leaves none among others.
        self.sum(&self.counts[0], addend)?;
        Some(*self.marks.entry(addend).or_insert_with(|| {
            self.addends.push(addend);
            self.addends.len() as Mark - 1
        }))
    }

    /// Whether each test that some process must pass is passed by any view at all.
    pub fn can_be_witnessed(&self) -> bool {
        self.addends
            .iter()
            .fold(0, |all, addend| all | addend.witnesses)
            == self.all_witnesses
    }

    /// The tally with one more view, unless no configuration with it can match. After all n views
    /// this is exact.
    #[inline]
    pub fn add(&mut self, tally: Tally, mark: Mark) -> Option<Tally> {
        let place = tally as usize * self.addends.len() + mark as usize;
        let sum = match self.sums.get(place) {
            Some(&sum) if sum != UNTRIED => sum,
            _ => self.work_out(tally, mark, place),
        };
        (sum != HOPELESS).then_some(sum)
    }

    #[cold]
    fn work_out(&mut self, tally: Tally, mark: Mark, place: usize) -> Tally {
        self.sums
            .resize(self.counts.len() * self.addends.len(), UNTRIED);
        let counts = self.sum(&self.counts[tally as usize], self.addends[mark as usize]);
        self.sums[place] = counts.map_or(HOPELESS, |counts| {
            *self.tallies.entry(counts).or_insert_with_key(|counts| {
                self.counts.push(counts.clone());
                self.counts.len() as Tally - 1
            })
        });
        self.sums[place]
    }

    fn sum(&self, counts: &Counts, addend: Addend) -> Option<Counts> {
        let k = self.tables.spec().privileges.unwrap_or(0);
        let mut sum = Counts {
            rest: counts.rest - 1,
            terms: None,
            tokens: (counts.tokens + usize::from(addend.token)).min(k.saturating_add(1)),
            witnesses: counts.witnesses | addend.witnesses,
        };
        if let (Some(terms), Some(formula)) = (&counts.terms, self.tables.legitimacy()) {
            let low: Vec<u32> = (0..)
                .zip(terms)
                .map(|(t, c)| c + (addend.terms >> t & 1))
                .collect();
            let high: Vec<u32> = low.iter().map(|count| count + sum.rest).collect();
            // More views only shrink the box, so what it decides stays decided.
            match formula.decide(&low, &high) {
                None => sum.terms = Some(low),
                decided if decided == self.declared => {}
                Some(_) => return None,
            }
        }
        let hopeless = match self.k_tokens {
            Some(true) => sum.tokens > k || sum.tokens + (sum.rest as usize) < k,
            Some(false) => sum.rest == 0 && sum.tokens == k,
            None => false,
        };
        let unwitnessed = sum.rest == 0 && sum.witnesses != self.all_witnesses;
        (!hopeless && !unwitnessed).then_some(sum)
    }

    /// About how much memory it holds.
    pub fn bytes(&self) -> u64 {
        (self.counts.len() * 400 + self.sums.capacity() * 4) as u64
    }
}
