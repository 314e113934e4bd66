//! No livelock and no starvation, over all configurations, by ranks.
//!
//! Both say that no permitted loop avoids a goal: L, or a privilege of process 0. One process is
//! enough, since rotating a loop that starves any process gives one that starves process 0. Loops
//! outside L need no exception here, because a working table has none.
//!
//! Take the graph of turns, without those that leave the goal. Let the rank of a configuration be
//! the height of its strongly connected component: 0 in the goal, and positive elsewhere. No turn
//! raises the rank. Under the unfair daemon a working table has no loop of moves outside the goal,
//! so every move lowers it. Under the weakly fair one each component has *helpful* processes, all
//! of whose turns leave it, or else one loop in it would give everyone a turn.
//!
//! Conversely, the rank is constant on a loop, so its helpful processes stay helpful and never get
//! a turn. So only tables that work satisfy these clauses.

use crate::{Formula, Literal};
use ringcheck_base::{Budget, Fairness, Limit, Local, Process};

#[derive(Clone, Copy, PartialEq)]
enum Goal {
    /// It is its own rotation, so heights and helpful processes turn with the ring and are stored
    /// once for each class. A path meets each class in one component at most: a component that
    /// reaches its own rotation is reached back by it. So no height passes the number of classes.
    Legitimate,
    /// It is about one fixed process, so rotations are not alike.
    FirstIsPrivileged,
}

impl Formula {
    pub(crate) fn add_ranks(&mut self, budget: &Budget) -> Result<(), Limit> {
        self.add_rank(Goal::Legitimate, budget)?;
        self.add_rank(Goal::FirstIsPrivileged, budget)
    }

    fn add_rank(&mut self, goal: Goal, budget: &Budget) -> Result<(), Limit> {
        let Self {
            cnf,
            numbering,
            entries,
            legitimate,
            ..
        } = self;
        let n = numbering.processes();
        let weak = self.problem.setting.fairness == Fairness::Weak;
        let (nodes, pointed) = match goal {
            Goal::Legitimate => (legitimate.representatives.clone(), numbering.size()),
            Goal::FirstIsPrivileged => {
                ((0..numbering.size() as u32).collect(), numbering.size() * n)
            }
        };
        let bits = nodes.len().ilog2() as usize + 1;
        let rank_bits = cnf.fresh(nodes.len() * bits);
        let helpers = cnf.fresh(if weak { pointed } else { 0 });
        let rank = |configuration: usize, bit| match goal {
            Goal::Legitimate => rank_bits(legitimate.classes[configuration] as usize * bits + bit),
            Goal::FirstIsPrivileged => rank_bits(configuration * bits + bit),
        };
        let helpful = |configuration, process: Process| match goal {
            Goal::Legitimate => helpers(numbering.rotate(configuration, process)),
            Goal::FirstIsPrivileged => helpers(configuration * n + process.index()),
        };
        for from in nodes.iter().map(|&node| node as usize) {
            budget.check()?;
            let reached: Literal = match goal {
                Goal::Legitimate => legitimate.holds(from),
                Goal::FirstIsPrivileged => entries.privileged(numbering.view(from, Process(0))),
            };
            if weak {
                cnf.add(
                    Process::all(n)
                        .map(|process| helpful(from, process))
                        .chain([reached]),
                );
            }
            for process in Process::all(n) {
                let view = numbering.view(from, process);
                let outcomes = Local::all(entries.states).map(|state| {
                    (
                        entries.next(view, state),
                        numbering.with(from, process, state),
                    )
                });
                // The bits of the rank after the turn.
                let after = cnf.fresh(bits);
                for (taken, to) in outcomes.clone() {
                    (0..bits).for_each(|bit| cnf.add([-taken, -rank(to, bit), after(bit)]));
                }
                let level = cnf.at_least(-reached, (0..bits).map(|b| (rank(from, b), after(b))));
                if !weak {
                    cnf.add([-level, -entries.privileged(view)]);
                    continue;
                }
                cnf.add([-level, -helpful(from, process)]);
                for (taken, to) in outcomes.filter(|&(_, to)| to != from) {
                    for other in Process::all(n).filter(|&other| other != process) {
                        cnf.add([-level, -taken, -helpful(from, other), helpful(to, other)]);
                    }
                }
            }
        }
        Ok(())
    }
}
