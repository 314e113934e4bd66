//! Checks that a set holds no fair end component, by the stages in which it was taken apart.
//!
//! A choice of the daemon's is *safe* if all its outcomes lie in what remains of the set. An end
//! component within that has only safe choices, and no stage takes out a part of a fair one.

use super::invalid;
use crate::Rejection;
use crate::outcome::ensure;
use ringcheck_base::{Budget, Fairness};
use ringcheck_model::{Daemon, Local, Move, Process, Tables};
use serde::{Deserialize, Serialize};
use std::cell::Cell;

/// The proof that the configurations which its stages take out hold no fair end component.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Elimination {
    /// Each configuration stands for all its rotations.
    pub rotations: bool,
    /// Each is about what those before it leave.
    pub stages: Vec<Stage>,
}

/// One reason why some configurations lie in no fair end component.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Stage {
    /// The configurations, as mixed-radix numbers with process 0 as the most significant digit.
    /// Each is written as its difference from the one before, with spaces between.
    pub configurations: String,
    /// Without this, they have no safe choice, and are taken out.
    ///
    /// With it, each has a set of processes, written as bits. No safe choice moves those, and every
    /// outcome of one has them in its set too. Under weak fairness they are privileged as well. The
    /// configurations in which one of them is privileged are taken out.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub starved: Option<String>,
}

/// A set of processes, as bits.
type StarvedSet = u32;
/// A mover, and the results of the rule that it takes.
type RulePick<'a> = (Process, &'a [Move]);

/// Configurations are numbered here as in the exhaustive check, with process 0 least significant.
struct StageChecker<'a> {
    tables: &'a Tables,
    daemon: Daemon,
    weights: &'a [u32],
    budget: &'a Budget,
    choices_seen: Cell<u32>,
}

impl Elimination {
    /// For each configuration by its number under `weights`, whether the proof covers it.
    pub(super) fn check(
        &self,
        tables: &Tables,
        weights: &[u32],
        (daemon, fairness): (Daemon, Fairness),
        budget: &Budget,
    ) -> Result<Vec<bool>, Rejection> {
        let n = tables.n();
        ensure!(
            n < StarvedSet::BITS as usize,
            "the ring is too large for an elimination"
        );
        ensure!(
            !self.rotations || tables.is_uniform(),
            "the ring is not uniform"
        );
        let checker = StageChecker {
            tables,
            daemon,
            weights,
            budget,
            choices_seen: Cell::new(0),
        };
        let size = weights[n - 1] as usize * tables.states(Process(n - 1));
        let turns = if self.rotations { n } else { 1 };
        let mut covered = vec![false; size];
        for stage in &self.stages {
            checker.each(stage, size, &mut |x, _| {
                checker.turn(x, 0, turns, |y, _| covered[y] = true);
                Ok(())
            })?;
        }
        let (mut remaining, mut starved) = (covered.clone(), Vec::new());
        for stage in &self.stages {
            if stage.starved.is_none() {
                checker.each(stage, size, &mut |x, _| {
                    let leaves = &mut |choice: &[RulePick]| {
                        checker.any_outcome(x, choice, &|y| !remaining[y])
                    };
                    ensure!(checker.all_choices(x, leaves)?, "{x:?} has a safe choice");
                    checker.turn(x, 0, turns, |y, _| remaining[y] = false);
                    Ok(())
                })?;
                continue;
            }
            ensure!(
                fairness != Fairness::Unfair,
                "the unfair daemon may starve a process"
            );
            starved.clear();
            starved.resize(size, 0);
            checker.each(stage, size, &mut |x, set| {
                checker.turn(x, set, turns, |y, set| starved[y] |= set);
                Ok(())
            })?;
            let mut wronged = Vec::new();
            checker.each(stage, size, &mut |x, set| {
                let waiting = tables.outcomes(x).zip(0..);
                let waiting: StarvedSet =
                    waiting.map(|(it, p)| u32::from(it.privileged()) << p).sum();
                let keeps = &mut |choice: &[RulePick]| {
                    checker.any_outcome(x, choice, &|y| !remaining[y])
                        || choice.iter().all(|(mover, _)| set >> mover.0 & 1 == 0)
                            && !checker.any_outcome(x, choice, &|y| starved[y] & set != set)
                };
                ensure!(
                    checker.all_choices(x, keeps)?
                        && (fairness == Fairness::Strong || set & !waiting == 0),
                    "a process that is said to starve in {x:?} need not"
                );
                if set & waiting != 0 {
                    checker.turn(x, 0, turns, |y, _| wronged.push(y));
                }
                Ok(())
            })?;
            wronged.into_iter().for_each(|y| remaining[y] = false);
        }
        ensure!(
            !remaining.contains(&true),
            "an elimination leaves a configuration"
        );
        Ok(covered)
    }
}

type VisitMember<'a> = &'a mut dyn FnMut(&[Local], StarvedSet) -> Result<(), Rejection>;

impl<'a> StageChecker<'a> {
    /// Shows `visit` the states of each configuration of `stage`, and its starved processes.
    fn each(&self, stage: &Stage, size: usize, visit: VisitMember) -> Result<(), Rejection> {
        let number = |word: &str| {
            word.parse::<u32>()
                .or_else(|_| invalid("a stage has a bad number"))
        };
        let mut sets = stage
            .starved
            .iter()
            .flat_map(|sets| sets.split_whitespace());
        let (mut x, mut code) = (vec![Local(0); self.tables.n()], 0);
        for (count, gap) in stage.configurations.split_whitespace().enumerate() {
            if count % 1024 == 0 {
                self.budget.check()?;
            }
            code += number(gap)? as usize;
            ensure!(
                code < size,
                "a stage has a configuration that the ring has not"
            );
            let mut rest = code;
            for (process, state) in self.tables.processes().zip(&mut x).rev() {
                let states = self.tables.states(process);
                (*state, rest) = (Local::new(rest % states), rest / states);
            }
            let set = sets.next().map_or(Ok(0), number)?;
            ensure!(
                set >> x.len() == 0,
                "a stage has a process that the ring has not"
            );
            visit(&x, set)?;
        }
        Ok(())
    }

    fn number(&self, x: &[Local]) -> usize {
        let digits = x.iter().zip(self.weights);
        digits
            .map(|(&state, &weight)| state.index() * weight as usize)
            .sum()
    }

    /// Shows `visit` the numbers of so many rotations of `x`, with `set` turned along.
    fn turn(
        &self,
        x: &[Local],
        mut set: StarvedSet,
        turns: usize,
        mut visit: impl FnMut(usize, StarvedSet),
    ) {
        let (mut y, last) = (self.number(x), x.len() - 1);
        for &first in &x[..turns] {
            visit(y, set);
            y = y / self.tables.states(Process(0)) + first.index() * self.weights[last] as usize;
            set = set >> 1 | (set & 1) << last;
        }
    }

    /// Whether every choice of the daemon's in `x` passes `test`. The random daemon has just one,
    /// which lists all that it draws from.
    fn all_choices(
        &self,
        x: &[Local],
        test: &mut dyn FnMut(&[RulePick<'a>]) -> bool,
    ) -> Result<bool, Rejection> {
        let rules = |process| {
            let moves = &self.tables.outcome(x, process).moves;
            moves
                .chunk_by(|a, b| a.rule == b.rule)
                .map(move |results| (process, results))
        };
        let all: Vec<RulePick> = self.tables.processes().flat_map(rules).collect();
        Ok(match self.daemon {
            Daemon::Random => test(&all) || all.is_empty(),
            Daemon::Central => all.iter().all(|&pick| test(&[pick])),
            _ => self.all_extensions(&all, &mut Vec::new(), test)?,
        })
    }

    /// Likewise for the choices that add to `chosen` from `rest`, which belong to later processes.
    fn all_extensions(
        &self,
        rest: &[RulePick<'a>],
        chosen: &mut Vec<RulePick<'a>>,
        test: &mut dyn FnMut(&[RulePick<'a>]) -> bool,
    ) -> Result<bool, Rejection> {
        let Some(own) = rest.chunk_by(|a, b| a.0 == b.0).next() else {
            if self
                .choices_seen
                .replace(self.choices_seen.get().wrapping_add(1))
                .is_multiple_of(256)
            {
                self.budget.check()?;
            }
            return Ok(chosen.is_empty() || test(chosen));
        };
        let (process, later) = (own[0].0, &rest[own.len()..]);
        let beside = |other: Process| process.neighbourhood(self.tables.n()).contains(&other);
        let barred = self.daemon == Daemon::LocallyCentral && chosen.iter().any(|it| beside(it.0));
        let mut all =
            self.daemon == Daemon::Synchronous || self.all_extensions(later, chosen, test)?;
        for &pick in own.iter().filter(|_| !barred) {
            chosen.push(pick);
            all = all && self.all_extensions(later, chosen, test)?;
            chosen.pop();
        }
        Ok(all)
    }

    /// Whether the number of some outcome of `choice` passes `test`.
    fn any_outcome(&self, x: &[Local], choice: &[RulePick], test: &impl Fn(usize) -> bool) -> bool {
        let y = self.number(x);
        match self.daemon {
            Daemon::Random => choice
                .iter()
                .any(|&pick| self.any_from(x, y, &[pick], test)),
            _ => self.any_from(x, y, choice, test),
        }
    }

    fn any_from(
        &self,
        x: &[Local],
        y: usize,
        picks: &[RulePick],
        test: &impl Fn(usize) -> bool,
    ) -> bool {
        let Some((&(process, results), rest)) = picks.split_first() else {
            return test(y);
        };
        let weight = self.weights[process] as usize;
        let without = y - x[process].index() * weight;
        (results.iter()).any(|it| self.any_from(x, without + it.next.index() * weight, rest, test))
    }
}
