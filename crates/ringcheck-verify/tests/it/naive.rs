//! A checker that follows the definitions word for word, and shares nothing with the engines.

use crate::random::{Assumption, Legitimate, RandomModel, View};
use petgraph::algo::kosaraju_scc;
use petgraph::graph::DiGraph;
use ringcheck_base::Fairness;
use ringcheck_model::{Daemon, Property};

pub struct Naive<'a> {
    model: &'a RandomModel,
    /// The configurations that exist, and the view of each process in each.
    pub all: Vec<Vec<usize>>,
    views: Vec<Vec<View>>,
    /// The steps of each configuration: the target, and the movers as bits.
    pub steps: Vec<Vec<(usize, u32)>>,
    pub privileged: Vec<u32>,
    pub legitimate: Vec<bool>,
    keeps_assumption: bool,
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
        let views = |c: &Vec<usize>| -> Vec<View> {
            (0..n)
                .map(|i| [c[(i + n - 1) % n], c[i], c[(i + 1) % n]])
                .collect()
        };
        let privileged = |c: &Vec<usize>| {
            let enabled = |(i, view): &(usize, View)| model.moves[*i].contains_key(view);
            views(c)
                .into_iter()
                .enumerate()
                .filter(enabled)
                .map(|(i, _)| 1 << i)
                .sum::<u32>()
        };
        all.retain(|c| match &model.assumption {
            None => true,
            Some(Assumption::AtMost(listed, most)) => {
                views(c).iter().filter(|view| listed.contains(view)).count() <= *most
            }
            Some(Assumption::Distinct) => (0..n).all(|i| !c[..i].contains(&c[i])),
            Some(Assumption::Beside(listed)) => (0..n)
                .any(|i| listed.contains(&views(c)[i]) && privileged(c) >> ((i + 1) % n) & 1 == 0),
        });
        let mut naive = Self {
            model,
            views: all.iter().map(views).collect(),
            privileged: all.iter().map(privileged).collect(),
            all: all.clone(),
            steps: vec![],
            legitimate: vec![],
            keeps_assumption: true,
        };
        for (c, states) in all.iter().enumerate() {
            let privileged = naive.privileged[c];
            let mut steps = vec![];
            for movers in (1u32..1 << n).filter(|movers| movers & !privileged == 0) {
                let allowed = match daemon {
                    Daemon::Central | Daemon::Random => movers.count_ones() == 1,
                    Daemon::Distributed => true,
                    Daemon::Synchronous => movers == privileged,
                    Daemon::LocallyCentral => movers & (movers << 1 | movers >> (n - 1)) == 0,
                };
                if !allowed {
                    continue;
                }
                let mut results = vec![states.clone()];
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
                for result in &results {
                    match all.binary_search(result) {
                        Ok(d) => steps.push((d, movers)),
                        Err(_) => naive.keeps_assumption = false,
                    }
                }
            }
            naive.steps.push(steps);
        }
        naive.legitimate = (0..all.len()).map(|c| naive.is_on_target(c)).collect();
        let closed_part = match model.legitimate {
            Legitimate::Inferred => true,
            Legitimate::Eventually(_) => !model.silent,
            _ => false,
        };
        while closed_part && !naive.is_closed() {
            let stays = |c: usize| naive.steps[c].iter().all(|step| naive.legitimate[step.0]);
            naive.legitimate = (0..all.len())
                .map(|c| naive.legitimate[c] && stays(c))
                .collect();
        }
        naive
    }

    fn is_closed(&self) -> bool {
        let good = &self.legitimate;
        (0..good.len()).all(|c| !good[c] || self.steps[c].iter().all(|step| good[step.0]))
    }

    fn is_on_target(&self, c: usize) -> bool {
        let n = self.model.n;
        let count = |views: &[View]| self.holders(c, views).count_ones() as usize;
        let privileged = self.privileged[c].count_ones() as usize;
        match &self.model.legitimate {
            Legitimate::Inferred => self.has_k(c),
            Legitimate::Privileged(k) => privileged == *k,
            Legitimate::All(views) => count(views) == n,
            Legitimate::Mixed(first, second, bound) => {
                count(first) > 0 && count(second) <= *bound || privileged == 1
            }
            Legitimate::Eventually(views) if self.model.silent => {
                count(views) == n && privileged == 0
            }
            Legitimate::Eventually(views) => {
                count(views) == n && (self.model.privileges.is_none() || self.has_k(c))
            }
            Legitimate::Neighbours(views) => (0..n).all(|i| {
                let is = |place: usize| self.privileged[c] >> (place % n) & 1 == 1;
                let (left, own) = (self.views[c][(i + n - 1) % n], self.views[c][i]);
                !(is(i) && is(i + 1)) || views.contains(&left) && left[0] <= own[2]
            }),
        }
    }

    fn holders(&self, c: usize, views: &[View]) -> u32 {
        (0..self.model.n)
            .filter(|&i| views.contains(&self.views[c][i]))
            .map(|i| 1 << i)
            .sum()
    }

    fn tokens(&self, c: usize) -> u32 {
        let token = self.model.token.as_ref();
        token.map_or(self.privileged[c], |views| self.holders(c, views))
    }

    fn has_k(&self, c: usize) -> bool {
        Some(self.tokens(c).count_ones() as usize) == self.model.privileges
    }

    /// Whether a permitted infinite execution stays in `region`. What it visits for ever is strongly
    /// connected. For strong fairness, every guess of who is privileged infinitely often is tried.
    fn stays_in(&self, region: &dyn Fn(usize) -> bool, fairness: Fairness) -> bool {
        let (size, everyone) = (self.steps.len(), (1u32 << self.model.n) - 1);
        let region: Vec<bool> = (0..size).map(region).collect();
        let least_guess = if fairness == Fairness::Strong {
            0
        } else {
            everyone
        };
        (least_guess..=everyone).rev().any(|guess| {
            let part = |c: usize| region[c] && self.privileged[c] & !guess == 0;
            let steps = |c: usize| {
                self.steps[c]
                    .iter()
                    .map(move |step| (c as u32, step.0 as u32))
            };
            let edges = (0..size).filter(|&c| part(c)).flat_map(steps);
            let graph = DiGraph::<(), ()>::from_edges(edges.filter(|edge| part(edge.1 as usize)));
            kosaraju_scc(&graph).into_iter().any(|mut together| {
                together.sort();
                let (mut moved, mut always, mut sometimes) = (0, everyone, 0);
                for c in together.iter().map(|c| c.index()).filter(|&c| part(c)) {
                    always &= self.privileged[c];
                    sometimes |= self.privileged[c];
                    for &(d, movers) in &self.steps[c] {
                        if together.binary_search_by_key(&d, |c| c.index()).is_ok() {
                            moved |= movers;
                        }
                    }
                }
                moved != 0
                    && match fairness {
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
        let (good, silent) = (&self.legitimate, self.model.silent);
        let mut all = 0..good.len();
        let everyone_gets = |turn: &dyn Fn(usize) -> u32| {
            (0..self.model.n).all(|i| {
                let starved = |c: usize| good[c] && turn(c) >> i & 1 == 0;
                let stops = |c: usize| silent && self.privileged[c] == 0 && starved(c);
                !self.stays_in(&starved, fairness) && !(0..good.len()).any(stops)
            })
        };
        match property {
            Property::NoDeadlock => all.all(|c| self.privileged[c] != 0 || silent && good[c]),
            Property::Closure => self.is_closed(),
            Property::NoLivelock => !self.stays_in(&|c| !good[c], fairness),
            Property::Exclusion => all.all(|c| !good[c] || self.has_k(c)),
            Property::Silence => all.all(|c| !good[c] || self.privileged[c] == 0),
            Property::Fairness => everyone_gets(&|c| self.tokens(c)),
            Property::Liveness => {
                everyone_gets(&|c| self.holders(c, self.model.live.as_ref().unwrap()))
            }
            Property::Assumption => self.keeps_assumption,
        }
    }
}
