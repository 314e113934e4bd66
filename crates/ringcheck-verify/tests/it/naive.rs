//! A checker that follows the definitions word for word, and shares nothing with the engines.

use crate::random::{Legitimate, RandomModel, View};
use ringcheck_base::Fairness;
use ringcheck_model::{Daemon, Property};

pub struct Naive<'a> {
    model: &'a RandomModel,
    /// The view of each process in each configuration.
    views: Vec<Vec<View>>,
    /// The steps of each configuration: the target, and the movers as bits.
    steps: Vec<Vec<(usize, u32)>>,
    legitimate: Vec<bool>,
}

impl<'a> Naive<'a> {
    pub fn new(model: &'a RandomModel, daemon: Daemon) -> Self {
        let n = model.n;
        let mut all = vec![vec![]];
        for &size in &model.sizes {
            all = all
                .iter()
                .flat_map(|start: &Vec<usize>| (0..size).map(|s| [&start[..], &[s]].concat()))
                .collect();
        }
        let views = |c: &Vec<usize>| {
            (0..n)
                .map(|i| [c[(i + n - 1) % n], c[i], c[(i + 1) % n]])
                .collect()
        };
        let mut naive = Self {
            model,
            views: all.iter().map(views).collect(),
            steps: vec![],
            legitimate: vec![],
        };
        for (c, states) in all.iter().enumerate() {
            let privileged = naive.privileged(c);
            let mut steps = vec![];
            for movers in (1u32..1 << n).filter(|movers| movers & !privileged == 0) {
                let allowed = match daemon {
                    Daemon::Central => movers.count_ones() == 1,
                    Daemon::Distributed => true,
                    Daemon::Synchronous => movers == privileged,
                };
                let mut results = if allowed {
                    vec![states.clone()]
                } else {
                    vec![]
                };
                for i in (0..n).filter(|i| movers >> i & 1 == 1) {
                    let nexts = &model.moves[i][&naive.views[c][i]];
                    let with = |r: &Vec<usize>, next| [&r[..i], &[next], &r[i + 1..]].concat();
                    results = results
                        .iter()
                        .flat_map(|r| nexts.iter().map(|&next| with(r, next)))
                        .collect();
                    results.sort();
                    results.dedup();
                }
                steps.extend(
                    results
                        .iter()
                        .map(|result| (all.binary_search(result).unwrap(), movers)),
                );
            }
            naive.steps.push(steps);
        }
        naive.legitimate = (0..all.len()).map(|c| naive.is_legitimate(c)).collect();
        naive
    }

    fn is_legitimate(&self, c: usize) -> bool {
        let count = |views: &[View]| self.holders(c, views).count_ones() as usize;
        let privileged = self.privileged(c).count_ones() as usize;
        match &self.model.legitimate {
            Legitimate::Inferred => {
                let reached = self.reached(c, &|_| true);
                self.has_k(c) && (0..reached.len()).all(|d| !reached[d] || self.has_k(d))
            }
            Legitimate::Privileged(k) => privileged == *k,
            Legitimate::All(views) => count(views) == self.model.n,
            Legitimate::Mixed(first, second, bound) => {
                count(first) > 0 && count(second) <= *bound || privileged == 1
            }
        }
    }

    fn holders(&self, c: usize, views: &[View]) -> u32 {
        (0..self.model.n)
            .filter(|&i| views.contains(&self.views[c][i]))
            .map(|i| 1 << i)
            .sum()
    }

    fn privileged(&self, c: usize) -> u32 {
        (0..self.model.n)
            .filter(|&i| self.model.moves[i].contains_key(&self.views[c][i]))
            .map(|i| 1 << i)
            .sum()
    }

    fn tokens(&self, c: usize) -> u32 {
        self.model
            .token
            .as_ref()
            .map_or(self.privileged(c), |views| self.holders(c, views))
    }

    fn has_k(&self, c: usize) -> bool {
        Some(self.tokens(c).count_ones() as usize) == self.model.privileges
    }

    /// Where one step or more lead from `start`, without leaving `region`.
    fn reached(&self, start: usize, region: &dyn Fn(usize) -> bool) -> Vec<bool> {
        let (mut reached, mut pending) = (vec![false; self.steps.len()], vec![start]);
        while let Some(c) = pending.pop() {
            for &(d, _) in &self.steps[c] {
                if !reached[d] && region(d) {
                    reached[d] = true;
                    pending.push(d);
                }
            }
        }
        reached
    }

    /// Whether a permitted infinite execution stays in `region`. What it visits for ever is strongly
    /// connected. For strong fairness, every guess of who is privileged infinitely often is tried.
    fn stays_in(&self, region: &dyn Fn(usize) -> bool, fairness: Fairness) -> bool {
        let (size, everyone) = (self.steps.len(), (1u32 << self.model.n) - 1);
        let privileged: Vec<u32> = (0..size).map(|c| self.privileged(c)).collect();
        let region: Vec<bool> = (0..size).map(region).collect();
        let least_guess = if fairness == Fairness::Strong {
            0
        } else {
            everyone
        };
        (least_guess..=everyone).rev().any(|guess| {
            let part = |c: usize| region[c] && privileged[c] & !guess == 0;
            let reach: Vec<Vec<bool>> = (0..size)
                .map(|c| {
                    if part(c) {
                        self.reached(c, &part)
                    } else {
                        vec![]
                    }
                })
                .collect();
            (0..size).filter(|&c| part(c) && reach[c][c]).any(|c| {
                let together = |d: usize| reach[c][d] && reach[d][c];
                let (mut moved, mut always, mut sometimes) = (0, everyone, 0);
                for d in (0..size).filter(|&d| together(d)) {
                    always &= privileged[d];
                    sometimes |= privileged[d];
                    self.steps[d]
                        .iter()
                        .filter(|step| together(step.0))
                        .for_each(|step| moved |= step.1);
                }
                match fairness {
                    Fairness::Unfair => true,
                    Fairness::Weak => always & !moved == 0,
                    Fairness::Strong => sometimes & !moved == 0,
                }
            })
        })
    }

    pub fn legitimate_count(&self) -> usize {
        self.legitimate.iter().filter(|&&is| is).count()
    }

    pub fn holds(&self, property: Property, fairness: Fairness) -> bool {
        let good = &self.legitimate;
        let mut all = 0..good.len();
        let everyone_gets = |turn: &dyn Fn(usize) -> u32| {
            (0..self.model.n)
                .all(|i| !self.stays_in(&|c| good[c] && turn(c) >> i & 1 == 0, fairness))
        };
        match property {
            Property::NoDeadlock => {
                all.all(|c| self.privileged(c) != 0 || self.model.silent && good[c])
            }
            Property::Closure => {
                all.all(|c| !good[c] || self.steps[c].iter().all(|step| good[step.0]))
            }
            Property::NoLivelock => !self.stays_in(&|c| !good[c], fairness),
            Property::Exclusion => all.all(|c| !good[c] || self.has_k(c)),
            Property::Silence => all.all(|c| !good[c] || self.privileged(c) == 0),
            Property::Fairness => everyone_gets(&|c| self.tokens(c)),
            Property::Liveness => {
                everyone_gets(&|c| self.holders(c, self.model.live.as_ref().unwrap()))
            }
        }
    }

    /// The number of configurations with each worst case, unless one is unbounded.
    pub fn histogram(&self) -> Option<Vec<u64>> {
        let (mut done, mut histogram) = (
            self.legitimate.clone(),
            vec![self.legitimate_count() as u64],
        );
        while done.contains(&false) {
            let ready = |&c: &usize| {
                !done[c] && !self.steps[c].is_empty() && self.steps[c].iter().all(|s| done[s.0])
            };
            let layer: Vec<usize> = (0..done.len()).filter(ready).collect();
            if layer.is_empty() {
                return None;
            }
            histogram.push(layer.len() as u64);
            layer.into_iter().for_each(|c| done[c] = true);
        }
        Some(histogram)
    }
}
