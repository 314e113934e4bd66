//! Lists configurations by walking round the ring and choosing one state after another.

use super::steps::states;
use crate::Rejection;
use hashbrown::{HashMap, HashSet};
use itertools::Itertools;
use ringcheck_base::Budget;
use ringcheck_model::{Class, Local, Outcome, Process, Tables};

/// A ring of at least three processes under the central daemon.
pub(super) struct CentralRing<'a> {
    pub n: usize,
    pub tables: &'a Tables,
    pub budget: &'a Budget,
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
pub(super) type OutcomeTest<'a> = &'a dyn Fn(&Outcome, Local) -> bool;

/// Which configurations to list.
pub(super) struct Wanted<'a> {
    /// Every process passes this test.
    pub every: OutcomeTest<'a>,
    /// Some process passes this one.
    pub some: OutcomeTest<'a>,
    pub judge: Judge<'a>,
}

/// Whether a configuration with these sums, and so many views still to add, is wanted. `None` if
/// that depends on those views.
pub(super) type Judge<'a> = &'a dyn Fn(&Sums, usize) -> Option<bool>;

pub(super) type VisitConfiguration<'a> = &'a mut dyn FnMut(&[Local]) -> Result<(), Rejection>;

impl CentralRing<'_> {
    /// Every step from `x`, stutters too: who moves, and the result.
    pub fn steps<'a>(&'a self, x: &'a [Local]) -> impl Iterator<Item = (Process, Vec<Local>)> + 'a {
        self.tables.processes().flat_map(move |process| {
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
    pub fn each(&self, wanted: &Wanted, visit: VisitConfiguration) -> Result<(), Rejection> {
        let kinds = self
            .tables
            .processes()
            .unique_by(|&process| self.tables.kind(process));
        let possible: Vec<_> = kinds
            .map(|process| self.possible(process, wanted))
            .try_collect()?;
        // In a model without stutters, this saves a walk through every view in search of one.
        if !possible.iter().any(|kind| kind.witnesses) {
            return Ok(());
        }
        let mut walk = Walk {
            ring: self,
            wanted,
            possible: &possible,
            visit,
            x: vec![Local(0); self.n],
            listed: 0,
            dead_ends: HashSet::new(),
        };
        for first in states(self.tables, Process(0)) {
            for &second in walk.after(Process(1), first) {
                (walk.x[0], walk.x[1]) = (first, second);
                walk.dead_ends.clear();
                walk.extend(Process(1), WalkSoFar::start())?;
            }
        }
        Ok(())
    }

    fn possible(&self, process: Process, wanted: &Wanted) -> Result<Possible, Rejection> {
        let table = self.tables.at(process);
        let mut possible = Possible {
            views: Vec::with_capacity(table.size()),
            states: vec![Vec::new(); table.left_class_count()],
            witnesses: false,
        };
        for own in states(self.tables, process) {
            self.budget.check()?;
            let mut known = HashMap::new();
            for (left, states) in Class::enumerate(&mut possible.states) {
                let before = possible.views.len();
                possible
                    .views
                    .extend(table.row(left, own).iter().map(|&id| {
                        *known.entry(id).or_insert_with(|| {
                            let outcome = &table.outcomes()[id];
                            let alone = WalkSoFar::start().add(wanted, outcome, own, self.n - 1);
                            possible.witnesses |= alone.is_some_and(|alone| alone.witnessed);
                            alone.is_some()
                        })
                    }));
                states.extend(possible.views[before..].contains(&true).then_some(own));
            }
        }
        Ok(possible)
    }
}

/// The views of one kind of process that are not unwanted on their own.
struct Possible {
    /// By own state, class of left neighbour and class of right neighbour.
    views: Vec<bool>,
    /// By class of left neighbour: the own states that have such a view.
    states: Vec<Vec<Local>>,
    /// Whether one of them passes the test that some process must.
    witnesses: bool,
}

/// What matters of the views that a walk has passed.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct WalkSoFar {
    /// `None` once the judge has accepted them.
    sums: Option<Sums>,
    witnessed: bool,
}

impl WalkSoFar {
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
    /// By kind of process.
    possible: &'a [Possible],
    visit: VisitConfiguration<'v>,
    x: Vec<Local>,
    listed: usize,
    /// Once the first two states are fixed, how a walk can go on depends on this key alone.
    dead_ends: HashSet<(Process, Local, Local, WalkSoFar)>,
}

impl<'a> Walk<'a, '_> {
    /// The states that `process` may have beside this left neighbour.
    fn after(&self, process: Process, left: Local) -> &'a [Local] {
        let tables = self.ring.tables;
        let class = tables.at(process).left_classes()[left];
        &self.possible[tables.kind(process)].states[class]
    }

    /// Completes `x[..=last]` in every way, and says whether there was one. `progress` covers the
    /// processes `1..last`. The depth is at most n, which the caller has bounded.
    fn extend(&mut self, last: Process, progress: WalkSoFar) -> Result<bool, Rejection> {
        let (n, tables) = (self.ring.n, self.ring.tables);
        let (left, own) = (self.x[last.left(n)], self.x[last]);
        if last.index() == n - 1 {
            let whole = self
                .add(progress, last, 1)
                .and_then(|progress| self.add(progress, Process(0), 0));
            let found = whole.is_some_and(|whole| whole.witnessed);
            if found {
                self.listed += 1;
                self.ring.budget.check()?;
                super::check_listed(self.listed)?;
                (self.visit)(&self.x)?;
            }
            return Ok(found);
        }
        let key = (last, left, own, progress);
        if self.dead_ends.contains(&key) {
            return Ok(false);
        }
        if self.dead_ends.len().is_multiple_of(64) {
            self.ring.budget.check()?;
        }
        let table = tables.at(last);
        let class = table.left_classes()[left];
        let (ids, rights) = (table.row(class, own), table.right_classes());
        let row = own.index() * table.left_class_count() + class.index();
        let possible = &self.possible[tables.kind(last)].views[row * ids.len()..];
        let (mut found, mut latest) = (false, None);
        for &right in self.after(last.right(n), own) {
            let class = rights[right];
            if !possible[class] {
                continue;
            }
            self.x[last.right(n)] = right;
            let sum = match latest {
                Some((id, sum)) if id == ids[class] => sum,
                _ => self.add(progress, last, n - last.index()),
            };
            latest = Some((ids[class], sum));
            if let Some(progress) = sum {
                found |= self.extend(last.right(n), progress)?;
            }
        }
        if !found {
            self.dead_ends.insert(key);
        }
        Ok(found)
    }

    fn add(&self, progress: WalkSoFar, process: Process, rest: usize) -> Option<WalkSoFar> {
        progress.add(
            self.wanted,
            self.ring.tables.outcome(&self.x, process),
            self.x[process],
            rest,
        )
    }
}
