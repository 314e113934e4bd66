//! Lists configurations by walking round the ring and choosing one state after another.

use super::steps::states;
use crate::Rejection;
use hashbrown::{HashMap, HashSet};
use itertools::{Itertools, iproduct};
use ringcheck_base::Budget;
use ringcheck_model::{Local, Outcome, Tables};

/// A ring of at least three processes under the central daemon.
pub(super) struct CentralRing<'a> {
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

/// What the views of some processes add up to. A ring has at most 128.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(super) struct Sums {
    /// How many have each of the [`bits`](ringcheck_model::Labels::bits).
    pub bits: [u8; 32],
    pub tokens: u8,
}

impl Sums {
    pub fn add(&mut self, outcome: &Outcome) {
        for (bit, count) in self.bits.iter_mut().enumerate() {
            *count += (outcome.labels.bits >> bit & 1) as u8;
        }
        self.tokens += u8::from(outcome.labels.token);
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
    pub judge: Judge<'a>,
}

/// Whether a configuration with these sums, and so many views still to add, is wanted. `None` if
/// that depends on those views.
pub(super) type Judge<'a> = &'a dyn Fn(&Sums, usize) -> Option<bool>;

pub(super) type Visit<'a> = &'a mut dyn FnMut(&[Local]) -> Result<(), Rejection>;

impl CentralRing<'_> {
    /// Every step from `x`, stutters too: who moves, and the result.
    pub fn steps<'a>(&'a self, x: &'a [Local]) -> impl Iterator<Item = (usize, Vec<Local>)> + 'a {
        (0..self.n).flat_map(move |process| {
            self.tables
                .outcome(x, process)
                .moves
                .iter()
                .map(move |step| {
                    let mut y = x.to_vec();
                    y[process] = step.next;
                    (process, y)
                })
        })
    }

    /// Visits every configuration that is wanted.
    pub fn each(&self, wanted: &Wanted, visit: Visit) -> Result<(), Rejection> {
        // In a model without stutters, this saves a walk through every view in search of one.
        let passes_somewhere = |process: usize| {
            let table = self.tables.at(process);
            iproduct!(states(self.tables, process), 0..table.left_class_count()).any(
                |(own, left)| {
                    let mut row = table.row(left as Local, own).iter();
                    row.any(|&id| (wanted.some)(&table.outcomes()[id as usize], own))
                },
            )
        };
        if !(0..self.n)
            .unique_by(|&process| self.tables.kind(process))
            .any(passes_somewhere)
        {
            return Ok(());
        }
        let rights = self.rights(wanted)?;
        let mut walk = Walk {
            ring: self,
            wanted,
            rights: &rights,
            visit,
            x: vec![0; self.n],
            listed: 0,
            dead_ends: HashSet::new(),
        };
        for start in iproduct!(states(self.tables, 0), states(self.tables, 1)) {
            (walk.x[0], walk.x[1]) = start;
            walk.dead_ends = HashSet::new();
            walk.extend(1, Progress::start())?;
        }
        Ok(())
    }

    /// The views that are not unwanted on their own.
    fn rights(&self, wanted: &Wanted) -> Result<Rights, Rejection> {
        let (n, tables) = (self.n, self.tables);
        let mut rights = Rights::new();
        for process in (0..n).unique_by(|&process| tables.kind(process)) {
            let table = tables.at(process);
            let mut by_own = Vec::new();
            for own in states(tables, process) {
                let mut allowed = HashMap::new();
                let mut by_left = Vec::new();
                for left in states(tables, (process + n - 1) % n) {
                    let mut list: Vec<Local> = states(tables, (process + 1) % n).collect();
                    list.retain(|&right| {
                        let id = table.outcome_id(left, own, right);
                        *allowed.entry(id).or_insert_with(|| {
                            let outcome = table.outcome(left, own, right);
                            Progress::start().add(wanted, outcome, own, n - 1).is_some()
                        })
                    });
                    list.shrink_to_fit();
                    by_left.push(list);
                }
                self.budget.check()?;
                by_own.push(by_left);
            }
            rights.push(by_own);
        }
        Ok(rights)
    }
}

/// By kind of process, own state and left state: some right states.
type Rights = Vec<Vec<Vec<Vec<Local>>>>;

/// What matters of the views that a walk has passed.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Progress {
    /// `None` once the judge has accepted them.
    sums: Option<Sums>,
    witnessed: bool,
}

impl Progress {
    fn start() -> Self {
        Self {
            sums: Some(Sums::default()),
            witnessed: false,
        }
    }

    /// Adds a view, after which `rest` remain, unless that ends the walk.
    fn add(mut self, wanted: &Wanted, outcome: &Outcome, own: Local, rest: usize) -> Option<Self> {
        if !(wanted.every)(outcome, own) {
            return None;
        }
        self.witnessed |= (wanted.some)(outcome, own);
        if let Some(sums) = &mut self.sums {
            sums.add(outcome);
            match (wanted.judge)(sums, rest) {
                Some(false) => return None,
                Some(true) => self.sums = None,
                None => {}
            }
        }
        Some(self)
    }
}

struct Walk<'a, 'v> {
    ring: &'a CentralRing<'a>,
    wanted: &'a Wanted<'a>,
    rights: &'a Rights,
    visit: Visit<'v>,
    x: Vec<Local>,
    listed: usize,
    /// Once the first two states are fixed, how a walk can go on depends on this key alone.
    dead_ends: HashSet<(usize, Local, Local, Progress)>,
}

impl Walk<'_, '_> {
    /// Completes `x[..=last]` in every way, and says whether there was one. `progress` covers the
    /// processes `1..last`. The depth is at most n, which the caller has bounded.
    fn extend(&mut self, last: usize, progress: Progress) -> Result<bool, Rejection> {
        let (n, tables) = (self.ring.n, self.ring.tables);
        let (left, own) = (self.x[last - 1], self.x[last]);
        let rights = &self.rights[tables.kind(last)][usize::from(own)][usize::from(left)];
        if rights.is_empty() {
            return Ok(false);
        }
        if last == n - 1 {
            let whole = self
                .add(progress, last, 1)
                .and_then(|progress| self.add(progress, 0, 0));
            let found = whole.is_some_and(|whole| whole.witnessed);
            if found {
                self.listed += 1;
                super::check_listed(self.listed)?;
                (self.visit)(&self.x)?;
            }
            return Ok(found);
        }
        let key = (last, left, own, progress);
        if self.dead_ends.contains(&key) {
            return Ok(false);
        }
        self.ring.budget.check()?;
        let mut found = false;
        let outcome = |&right: &Local| tables.at(last).outcome_id(left, own, right);
        for alike in rights.chunk_by(|a, b| outcome(a) == outcome(b)) {
            self.x[last + 1] = alike[0];
            if let Some(progress) = self.add(progress, last, n - last) {
                for &right in alike {
                    self.x[last + 1] = right;
                    found |= self.extend(last + 1, progress)?;
                }
            }
        }
        if !found {
            self.dead_ends.insert(key);
        }
        Ok(found)
    }

    fn add(&self, progress: Progress, process: usize, rest: usize) -> Option<Progress> {
        progress.add(
            self.wanted,
            self.ring.tables.outcome(&self.x, process),
            self.x[process],
            rest,
        )
    }
}
