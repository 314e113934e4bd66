//! The steps that can lie on a forbidden loop, as far as some rows of a candidate tell.
//!
//! Under weak fairness a process that is not privileged takes an idle *turn*, which changes nothing.
//! A loop is then fair exactly if it gives each process a turn, and that rests only on the rows of
//! its turns. A loop of idle turns alone is a ring that has stopped, and is as forbidden as any other.

use super::Flaw;
use super::candidate::{Candidate, Decided, Place};
use ringcheck_base::{Budget, Fairness, Limit};
use ringcheck_explore::{Bfs, Component, DenseMarks, FairSystem, Loop, Probe, SparseMarks, System};
use ringcheck_explore::{probe_fair_component, steps_along};
use ringcheck_model::{Flag, Process, Processes, Region};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// The steps after which a search of a ring that is not listed gives up.
const PROBE_EFFORT: u64 = 8000;

/// The set in which no loop may stay.
#[derive(Clone, Copy)]
pub struct Trap {
    pub region: Region,
    /// This process lacks this flag.
    pub starving: Option<(Process, Flag)>,
}

impl Trap {
    const EVERYWHERE: Self = Self {
        region: Region::Anywhere,
        starving: None,
    };
}

pub struct Turns<'a> {
    pub candidate: &'a Candidate<'a>,
    pub trap: Trap,
    /// For each row, whether a loop may depend on it. One more stands for the written rules.
    pub known: Vec<bool>,
    /// In a ring that is not listed, configurations that the verifier has found in the region. They ascend.
    pub vouched: Vec<u64>,
    fairness: Fairness,
    budget: &'a Budget,
    /// The configurations that searches have expanded. Only one thread counts at a time.
    expanded: AtomicU64,
}

impl<'a> Turns<'a> {
    pub fn new(candidate: &'a Candidate, fairness: Fairness, budget: &'a Budget) -> Self {
        Self {
            candidate,
            trap: Trap::EVERYWHERE,
            known: vec![true; candidate.sketch.rows().len() + 1],
            vouched: Vec::new(),
            // A daemon that leaves nobody waiting is always fair.
            fairness: if candidate.relation.waiting {
                fairness
            } else {
                Fairness::Unfair
            },
            budget,
            expanded: AtomicU64::new(0),
        }
    }

    /// The work done so far, in units that take about as long as the solver's ticks.
    pub fn work(&self) -> u64 {
        6 * self.expanded.load(Relaxed)
    }

    /// Knows just these rows.
    pub fn know(&mut self, rows: impl IntoIterator<Item = usize>) {
        let written = self.known.len() - 1;
        self.known[..written].fill(false);
        rows.into_iter().for_each(|row| self.known[row] = true);
    }

    /// Forgets every row that no configuration of `component` sees.
    pub fn confine(&mut self, component: &Component<u64>) {
        let mut seen = vec![false; self.known.len()];
        seen[self.known.len() - 1] = true;
        for &code in &component.states {
            self.candidate.with_entries(code, |entries| {
                let rows = entries.iter().map(|id| self.candidate.decided[*id].row);
                rows.for_each(|row| seen[row] = self.known[row]);
            });
        }
        self.known = seen;
    }

    #[inline(always)]
    fn admits(&self, code: u64) -> bool {
        let in_region = match self.candidate.places.get(code as usize) {
            Some(place) => place.is_in(self.trap.region),
            None => self.admits_unlisted(code),
        };
        in_region && (self.trap.starving).is_none_or(|starving| self.starves(code, starving))
    }

    #[inline(never)]
    fn admits_unlisted(&self, code: u64) -> bool {
        self.vouched.binary_search(&code).is_ok()
            || self.candidate.place_by_target(code).is_in(self.trap.region)
    }

    /// Whether `process` lacks `flag`, whatever the rows that are not known say.
    fn starves(&self, code: u64, (process, flag): (Process, Flag)) -> bool {
        let id = (self.candidate).with_entries(code, |entries| entries[process]);
        let decided = &self.candidate.decided[id];
        let lacks = |privileged| !decided.entry.labels(privileged).has(flag);
        !decided.labels.has(flag) && (self.known[decided.row] || lacks(false) && lacks(true))
    }

    /// A component with a forbidden loop that can be reached from one of `roots`. In a listed ring,
    /// `None` means that there is none.
    pub fn component_from(
        &self,
        roots: &mut dyn Iterator<Item = u64>,
    ) -> Result<Option<Component<u64>>, Limit> {
        let Self {
            fairness, budget, ..
        } = *self;
        let mut roots = roots.filter(|&root| self.admits(root)).peekable();
        let probe = match self.candidate.places.len() as u64 {
            _ if roots.peek().is_none() => Probe::Clean,
            0 => probe_fair_component(
                self,
                fairness,
                roots,
                PROBE_EFFORT,
                &SparseMarks::default(),
                budget,
            )?,
            all => probe_fair_component(
                self,
                fairness,
                roots,
                u64::MAX,
                &DenseMarks::new(all, budget)?,
                budget,
            )?,
        };
        Ok(match probe {
            Probe::Found(component) => Some(component),
            Probe::Clean | Probe::GaveUp => None,
        })
    }

    /// A loop in `component`.
    pub fn loop_in(&self, component: &Component<u64>) -> Result<Vec<(u64, Processes)>, Limit> {
        // This search may use several threads, so what it adds to the count is not exact.
        let expanded = self.expanded.load(Relaxed);
        let Loop { steps } = Loop::through(self, self.fairness, component, self.budget)?;
        (self.expanded).store(expanded + 30 * steps.len() as u64, Relaxed);
        Ok(steps)
    }

    /// A loop as a flaw. If it is to `escape`, it goes on to a configuration outside the target,
    /// which shows that it lies outside an inferred L.
    pub fn flaw(&self, mut steps: Vec<(u64, Processes)>, escape: bool) -> Result<Flaw, Limit> {
        let (loop_steps, mut end) = (steps.len(), steps[0].0);
        let path = if escape {
            self.escape(&steps)?
        } else {
            Vec::new()
        };
        if let [first, .., last] = path[..] {
            let start = steps.iter().position(|&(code, _)| code == first);
            steps.rotate_left(start.expect("an escape starts on its loop"));
            steps.extend(steps_along(&Unconfined(self.candidate, None), &path));
            end = last;
        }
        let starved = self.trap.starving.map(|(process, _)| process);
        Ok(Flaw {
            loop_steps,
            starved,
            ..Flaw::along(self.candidate, &steps, end)
        })
    }

    /// A shortest path from a loop out of the target, by the rows that are known if there is one.
    fn escape(&self, steps: &[(u64, Processes)]) -> Result<Vec<u64>, Limit> {
        let is_out = |code| self.candidate.place_by_target(code) != Place::Legitimate;
        let roots = || steps.iter().map(|&(code, _)| code);
        for known in [Some(&self.known[..]), None]
            .into_iter()
            .filter(|_| !roots().any(is_out))
        {
            let system = Unconfined(self.candidate, known);
            let mut search = Bfs::new(&system, roots(), self.budget)?;
            if let Some(node) = search.run_until(is_out)? {
                return Ok(search.path(node));
            }
        }
        Ok(Vec::new())
    }
}

impl System for Turns<'_> {
    type State = u64;

    fn successors(&self, code: u64, mut visit: impl FnMut(u64, Processes)) {
        (self.expanded).store(self.expanded.load(Relaxed) + 1, Relaxed);
        let candidate = self.candidate;
        let (idling, single) = (self.fairness == Fairness::Weak, !candidate.relation.several);
        candidate.with_entries(code, |entries| {
            let stays = idling && self.admits(code);
            for (process, &id) in Process::enumerate(entries) {
                let entry = &candidate.decided[id];
                if !self.known[entry.row] {
                    continue;
                }
                if stays && entry.moves.is_empty() {
                    visit(code, Processes::only(process));
                }
                for &next in if single { entry.moves } else { &[] } {
                    let next = candidate.after(code, process, entry, next);
                    if self.admits(next) {
                        visit(next, Processes::only(process));
                    }
                }
            }
            if !single {
                let usable = |entry: &Decided| self.known[entry.row];
                candidate.joint_steps(code, entries, &usable, &mut |next, movers| {
                    if self.admits(next) {
                        visit(next, movers);
                    }
                });
            }
        });
    }
}

impl FairSystem for Turns<'_> {
    /// Every process can always take a turn. Strong fairness is owed to all that may be privileged.
    fn enabled(&self, code: u64) -> Processes {
        if self.fairness != Fairness::Strong {
            return Processes((1 << self.candidate.ring.n()) - 1);
        }
        let idle = |entry: &Decided| self.known[entry.row] && entry.moves.is_empty();
        self.candidate.with_entries(code, |entries| {
            Processes::answering(entries.iter().map(|&id| !idle(&self.candidate.decided[id])))
        })
    }
}

/// The steps of a candidate: all of them, or those whose movers have known rows.
struct Unconfined<'a>(&'a Candidate<'a>, Option<&'a [bool]>);

impl System for Unconfined<'_> {
    type State = u64;

    fn successors(&self, code: u64, mut visit: impl FnMut(u64, Processes)) {
        let Self(candidate, known) = *self;
        let unknown = candidate.with_entries(code, |entries| {
            let rows = entries.iter().map(|&id| candidate.decided[id].row);
            Processes::answering(rows.map(|row| known.is_some_and(|known| !known[row])))
        });
        candidate.steps(code, |next, movers| {
            if !movers.meets(unknown) {
                visit(next, movers);
            }
        });
    }
}
