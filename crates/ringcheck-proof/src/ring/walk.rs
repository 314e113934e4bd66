//! Lists configurations by walking round the ring and choosing one state after another.

use super::steps::states;
use crate::Rejection;
use hashbrown::HashSet;
use ringcheck_base::{Budget, Reservation};
use ringcheck_model::{Local, Outcome, Tables};

/// A ring of at least three processes under the central daemon.
pub(super) struct Ring<'a> {
    pub n: usize,
    pub tables: &'a Tables,
    pub budget: &'a Budget,
}

/// What `process` sees in `x`.
pub(super) fn view(x: &[Local], process: usize) -> [Local; 3] {
    let left = if process == 0 { x.len() } else { process } - 1;
    let right = if process + 1 == x.len() {
        0
    } else {
        process + 1
    };
    [x[left], x[process], x[right]]
}

/// What the views of some processes add up to.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(super) struct Sums {
    /// How many count for each term of `legitimate`.
    pub terms: [u32; 32],
    pub tokens: usize,
    witnessed: bool,
}

impl Sums {
    pub fn add(&mut self, outcome: &Outcome) {
        for (term, count) in self.terms.iter_mut().enumerate() {
            *count += outcome.terms >> term & 1;
        }
        self.tokens += usize::from(outcome.token);
    }
}

/// A test of one process, given its outcome and its state.
pub(super) type Test<'a> = &'a dyn Fn(&Outcome, Local) -> bool;

/// Which configurations to list.
pub(super) struct Wanted<'a> {
    /// Every process passes this test.
    pub every: Test<'a>,
    /// Some process passes this one.
    pub some: Test<'a>,
    /// False if no configuration is wanted that has these sums with so many views still to add.
    pub possible: &'a dyn Fn(&Sums, usize) -> bool,
}

pub(super) type Visit<'a> = &'a mut dyn FnMut(&[Local]) -> Result<(), Rejection>;

impl Ring<'_> {
    pub fn outcome(&self, x: &[Local], process: usize) -> &Outcome {
        let [left, own, right] = view(x, process);
        self.tables.at(process).outcome(left, own, right)
    }

    pub fn sums(&self, x: &[Local]) -> Sums {
        let mut sums = Sums::default();
        (0..self.n).for_each(|process| sums.add(self.outcome(x, process)));
        sums
    }

    /// Every step from `x`, stutters too: who moves, and the result.
    pub fn steps<'a>(&'a self, x: &'a [Local]) -> impl Iterator<Item = (usize, Vec<Local>)> + 'a {
        (0..self.n).flat_map(move |process| {
            self.outcome(x, process).moves.iter().map(move |step| {
                let mut y = x.to_vec();
                y[process] = step.next;
                (process, y)
            })
        })
    }

    /// Visits every configuration that is wanted.
    pub fn each(&self, wanted: &Wanted, visit: Visit) -> Result<(), Rejection> {
        let mut walk = Walk {
            ring: self,
            wanted,
            visit,
            x: vec![0; self.n],
            listed: 0,
            dead_ends: HashSet::new(),
            memory: self.budget.reserve(0)?,
        };
        for start in itertools::iproduct!(states(self.tables, 0), states(self.tables, 1)) {
            (walk.x[0], walk.x[1]) = start;
            walk.dead_ends = HashSet::new();
            walk.extend(1, Sums::default())?;
        }
        Ok(())
    }
}

struct Walk<'a, 'v> {
    ring: &'a Ring<'a>,
    wanted: &'a Wanted<'a>,
    visit: Visit<'v>,
    x: Vec<Local>,
    listed: usize,
    /// Once the first two states are fixed, how a walk can go on depends on this key alone.
    dead_ends: HashSet<(usize, Local, Local, Sums)>,
    memory: Reservation,
}

impl Walk<'_, '_> {
    /// Completes `x[..=last]` in every way, and says whether there was one. `sums` covers the
    /// processes `1..last`. The depth is at most n, which the caller has bounded.
    fn extend(&mut self, last: usize, sums: Sums) -> Result<bool, Rejection> {
        let (n, tables) = (self.ring.n, self.ring.tables);
        if last == n - 1 {
            let sums = self
                .add(sums, last, 1)
                .and_then(|sums| self.add(sums, 0, 0));
            let found = sums.is_some_and(|sums| sums.witnessed);
            if found {
                self.listed += 1;
                super::check_listed(self.listed)?;
                (self.visit)(&self.x)?;
            }
            return Ok(found);
        }
        let key = (last, self.x[last - 1], self.x[last], sums);
        if self.dead_ends.contains(&key) {
            return Ok(false);
        }
        self.ring.budget.check_time()?;
        let mut found = false;
        // States with one outcome tend to come in a row, so the last answer is kept.
        let mut latest = None;
        for next in states(tables, last + 1) {
            self.x[last + 1] = next;
            let id = tables.at(last).outcome_id(key.1, key.2, next);
            if latest.as_ref().is_none_or(|(known, _)| *known != id) {
                latest = Some((id, self.add(sums, last, n - last)));
            }
            if let Some((_, Some(sums))) = latest {
                found |= self.extend(last + 1, sums)?;
            }
        }
        if !found {
            self.memory.resize(self.dead_ends.len() as u64 * 500)?;
            self.dead_ends.insert(key);
        }
        Ok(found)
    }

    /// Adds the view of `process`, after which `rest` views remain, unless that ends the walk.
    fn add(&self, mut sums: Sums, process: usize, rest: usize) -> Option<Sums> {
        let (outcome, own) = (self.ring.outcome(&self.x, process), self.x[process]);
        if !(self.wanted.every)(outcome, own) {
            return None;
        }
        sums.add(outcome);
        sums.witnessed |= (self.wanted.some)(outcome, own);
        (self.wanted.possible)(&sums, rest).then_some(sums)
    }
}
