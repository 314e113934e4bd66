//! Replays a counterexample against a table of which only some rows are known.
//!
//! A statement is *sure* if it holds however the other rows are filled. The argument is that of a
//! table that works. Its steps keep to the assumption and to L. A configuration is in L if a
//! permitted loop passes through it, since the loop must meet L, or if no step leaves it. So all that
//! such a configuration reaches has what the model asks of L, and each process gets what it is owed
//! on the loop. A replay shows that one of these things surely fails.

use crate::Rejection;
use crate::outcome::ensure;
use hashbrown::HashSet;
use itertools::{Itertools, iproduct};
use ringcheck_base::{Budget, Fairness, Limit};
use ringcheck_cnf::Fact;
use ringcheck_model::{
    ChoiceId, Daemon, Entry, Labels, Local, Process, RingCondition, RowId, Sketch, Tables, Term,
};
use serde::{Deserialize, Serialize};

/// An execution that may begin with a loop.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Lasso {
    /// The state of each process at the start.
    pub start: Vec<Local>,
    /// The movers of each step, ascending, with their next states.
    pub steps: Vec<Vec<(Process, Local)>>,
    /// The number of steps after which it is back at the start, or 0 without a loop.
    pub loop_steps: usize,
}

/// A [`Lasso`] that fits its ring, ready to be replayed under one set of facts after another.
pub struct PartialReplay<'a> {
    ring: &'a Tables<Entry>,
    daemon: Daemon,
    fairness: Fairness,
    lasso: &'a Lasso,
    /// The entry of each process, for one configuration after another.
    entries: Vec<&'a Entry>,
}

/// What is known of each row.
#[derive(Clone, Copy)]
struct Known<'a>(&'a [Option<Fact>]);

impl Known<'_> {
    /// The next states, if they are known.
    fn moves(self, entry: &Entry) -> Option<&[Local]> {
        match entry
            .row
            .map_or(Some(Fact::Is(ChoiceId::IDLE)), |row| self.0[row])
        {
            Some(Fact::Is(choice)) => Some(entry.moves(|_| choice)),
            _ => None,
        }
    }

    fn privileged(self, entry: &Entry) -> Option<bool> {
        if let Some(moves) = self.moves(entry) {
            return Some(!moves.is_empty());
        }
        // Of the choices that are not idle, only the last, the written one, can lack a move.
        let (_, last) = entry.alternatives().last()?;
        (self.0[entry.row?].is_some() && !last.is_empty()).then_some(true)
    }

    /// The labels that the view may have. They are the same if that is known.
    fn labels(self, entry: &Entry) -> [&Labels; 2] {
        let privileged = self.privileged(entry);
        [false, true].map(|unknown| entry.labels(privileged.unwrap_or(unknown)))
    }

    /// The least and the greatest number of processes that pass `test`.
    fn count(self, entries: &[&Entry], test: impl Fn(&Labels) -> bool) -> (u32, u32) {
        entries.iter().fold((0, 0), |(low, high), entry| {
            let [one, other] = self.labels(entry).map(&test);
            (
                low + u32::from(one && other),
                high + u32::from(one || other),
            )
        })
    }

    fn term(self, entries: &[&Entry], term: &Term) -> (u32, u32) {
        let labels = entries.iter().map(|entry| self.labels(entry));
        match *term {
            Term::View(bit) => self.count(entries, |labels| labels.bits >> bit & 1 == 1),
            Term::Neighbours(ref test) => {
                labels
                    .circular_tuple_windows()
                    .fold((0, 0), |(low, high), (left, own, right)| {
                        let passed =
                            iproduct!(left, own, right).filter(|&view| test.holds(view.into()));
                        let passed = passed.count();
                        (low + u32::from(passed == 8), high + u32::from(passed > 0))
                    })
            }
            Term::Different(index) => {
                let sure = labels.filter(|[a, b]| a.values[index] == b.values[index]);
                let sure = sure.map(|[labels, _]| labels.values[index]).collect_vec();
                let different = sure.iter().unique().count() as u32;
                (different, different + (entries.len() - sure.len()) as u32)
            }
        }
    }

    /// Whether a configuration meets `condition`, if that is sure.
    fn meets(self, entries: &[&Entry], condition: &RingCondition) -> Option<bool> {
        let terms = condition
            .terms()
            .iter()
            .map(|term| self.term(entries, term));
        let (low, high): (Vec<_>, Vec<_>) = terms.unzip();
        condition.decide(&low, &high)
    }
}

impl<'a> PartialReplay<'a> {
    /// Checks all that does not depend on the table.
    pub fn new(
        sketch: &'a Sketch,
        daemon: Daemon,
        fairness: Fairness,
        lasso: &'a Lasso,
    ) -> Result<Self, Rejection> {
        let n = lasso.start.len();
        let ring = sketch.ring(n);
        let ring = ring.ok_or_else(|| Rejection::Invalid(format!("{n} is not among its sizes")))?;
        let moves = lasso.steps.iter().flatten().copied();
        let mut states = Process::enumerate(lasso.start.iter().copied()).chain(moves);
        ensure!(
            states.all(|(p, state)| p.index() < n && state.index() < ring.states(p))
                && lasso.loop_steps <= lasso.steps.len(),
            "a counterexample does not fit its ring"
        );
        let mut here = lasso.start.clone();
        let mut entries = ring.outcomes(&here).collect_vec();
        for (step, number) in lasso.steps.iter().zip(1..) {
            ensure!(
                !step.is_empty() && step.is_sorted_by(|a, b| a.0 < b.0),
                "a step needs movers, in ascending order"
            );
            step.iter()
                .for_each(|&(process, state)| here[process] = state);
            ensure!(
                number != lasso.loop_steps || here == lasso.start,
                "a loop does not end where it starts"
            );
            entries.extend(ring.outcomes(&here));
        }
        Ok(Self {
            ring,
            daemon,
            fairness,
            lasso,
            entries,
        })
    }

    /// The rows that its configurations see, each at least once.
    pub fn rows(&self) -> impl Iterator<Item = RowId> {
        self.entries.iter().filter_map(|entry| entry.row)
    }

    /// The rows by which its processes move, each at least once.
    pub fn moving_rows(&self) -> impl Iterator<Item = RowId> {
        let steps = self.configurations().zip(&self.lasso.steps);
        steps.flat_map(|(entries, step)| {
            step.iter().filter_map(|&(process, _)| entries[process].row)
        })
    }

    /// Whether no table with these `facts`, one for each row, works.
    pub fn condemns(&self, facts: &[Option<Fact>], budget: &Budget) -> Result<bool, Limit> {
        let (known, spec) = (Known(facts), self.ring.spec());
        let start = &self.entries[..self.ring.n()];
        let mut steps = self.configurations().zip(&self.lasso.steps);
        if self.assumed(known, start) != Some(true)
            || !steps.all(|(from, step)| self.takes(known, from, step))
        {
            return Ok(false);
        }
        if self
            .configurations()
            .any(|entries| self.assumed(known, entries) == Some(false))
        {
            return Ok(true);
        }
        let terminal = start
            .iter()
            .all(|entry| known.privileged(entry) == Some(false));
        let unfit = || {
            self.configurations()
                .any(|entries| self.is_unfit(known, entries))
        };
        if terminal || self.loops(known) {
            return Ok(terminal && !spec.silent || self.starves(known) || unfit());
        }
        Ok(unfit() && self.starts_legitimate(known, budget)?)
    }

    fn configurations(&self) -> impl Iterator<Item = &[&'a Entry]> + Clone {
        self.entries.chunks(self.ring.n())
    }

    /// Those of the loop, or without one, the first.
    fn repeated(&self) -> impl Iterator<Item = &[&'a Entry]> + Clone {
        self.configurations().take(self.lasso.loop_steps.max(1))
    }

    fn assumed(&self, known: Known, entries: &[&Entry]) -> Option<bool> {
        let assumption = self.ring.conditions().assumption.as_ref();
        assumption.map_or(Some(true), |assumption| known.meets(entries, assumption))
    }

    /// Whether this is surely a step of the daemon.
    fn takes(&self, known: Known, from: &[&Entry], step: &[(Process, Local)]) -> bool {
        let n = from.len();
        let moves = |process| step.iter().any(|&(mover, _)| mover == process);
        let can = |&(p, next): &(Process, Local)| {
            known.moves(from[p]).is_some_and(|all| all.contains(&next))
        };
        step.iter().all(can)
            && match self.daemon {
                Daemon::Central => step.len() == 1,
                Daemon::Distributed => true,
                Daemon::Random => false,
                Daemon::LocallyCentral => !step.iter().any(|&(process, _)| moves(process.right(n))),
                Daemon::Synchronous => {
                    Process::all(n).all(|p| moves(p) || known.privileged(from[p]) == Some(false))
                }
            }
    }

    /// Whether it surely begins with a loop that the daemon may repeat for ever.
    fn loops(&self, known: Known) -> bool {
        let steps = &self.lasso.steps[..self.lasso.loop_steps];
        let served = |process: Process| {
            let idle = |entries: &[&Entry]| known.privileged(entries[process]) == Some(false);
            let moves = || steps.iter().flatten().any(|&(mover, _)| mover == process);
            match self.fairness {
                Fairness::Unfair => true,
                Fairness::Weak => moves() || self.repeated().any(idle),
                Fairness::Strong => moves() || self.repeated().all(idle),
            }
        };
        !steps.is_empty() && self.ring.processes().all(served)
    }

    /// Whether some process surely never gets its token, or is never live, where the ring stays.
    fn starves(&self, known: Known) -> bool {
        let spec = self.ring.spec();
        let someone_lacks = |has: fn(&Labels) -> bool| {
            self.ring.processes().any(|process| {
                !self
                    .repeated()
                    .flat_map(|entries| known.labels(entries[process]))
                    .any(has)
            })
        };
        spec.privileges.is_some_and(|k| k > 0) && someone_lacks(|labels| labels.token)
            || spec.has_live && someone_lacks(|labels| labels.live)
    }

    /// Whether a configuration surely lacks something that each one of L has.
    fn is_unfit(&self, known: Known, entries: &[&Entry]) -> bool {
        let spec = self.ring.spec();
        let tokens_differ = |k: usize| {
            let (low, high) = known.count(entries, |labels| labels.token);
            !(low as usize..=high as usize).contains(&k)
        };
        spec.silent
            && entries
                .iter()
                .any(|entry| known.privileged(entry) == Some(true))
            || known.meets(entries, &self.ring.conditions().target) == Some(false)
            || spec.privileges.is_some_and(tokens_differ)
    }

    /// Whether the start is surely in L. For an inferred L, that takes all that it can reach. Only
    /// silence ever needs that.
    fn starts_legitimate(&self, known: Known, budget: &Budget) -> Result<bool, Limit> {
        let (spec, target) = (self.ring.spec(), &self.ring.conditions().target);
        if spec.declared_legitimate || !spec.silent {
            let start = &self.entries[..self.ring.n()];
            return Ok(spec.declared_legitimate && known.meets(start, target) == Some(true));
        }
        let mut pending = vec![self.lasso.start.clone()];
        let mut seen: HashSet<_> = pending.iter().cloned().collect();
        while let Some(here) = pending.pop() {
            let entries = self.ring.outcomes(&here).collect_vec();
            if self.assumed(known, &entries) == Some(false) {
                // No working table reaches it, so this one is condemned either way.
                return Ok(true);
            }
            let moves: Option<Vec<_>> = entries.iter().map(|entry| known.moves(entry)).collect();
            let (Some(moves), Some(true)) = (moves, known.meets(&entries, target)) else {
                return Ok(false);
            };
            let movers = moves
                .iter()
                .positions(|moves| !moves.is_empty())
                .map(Process);
            let sets = movers.powerset().skip(1);
            for set in sets.take_while(|set| set.len() == 1 || self.daemon != Daemon::Central) {
                let options = set
                    .iter()
                    .map(|&p| moves[p].iter().map(move |&next| (p, next)));
                for step in options.multi_cartesian_product() {
                    budget.check()?;
                    let mut next = here.clone();
                    step.iter()
                        .for_each(|&(process, state)| next[process] = state);
                    if self.takes(known, &entries, &step) && seen.insert(next.clone()) {
                        pending.push(next);
                    }
                }
            }
        }
        Ok(true)
    }
}
