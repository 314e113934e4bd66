//! Finds one small end component in what an elimination leaves, and a short loop through it.

use crate::choice::{Pick, movers};
use crate::elimination::{Eliminator, INSIDE, is_safe};
use crate::{Code, Mdp};
use hashbrown::{HashMap, HashSet};
use itertools::Itertools;
use petgraph::graph::{DiGraph, NodeIndex};
use ringcheck_base::{Fairness, Limit};
use ringcheck_explore::{Component, FairSystem, Loop, Service, System, shorten};
use ringcheck_model::{Counterexample, Firing, Member, Processes, Trace};
use std::collections::VecDeque;
use std::ops::ControlFlow;

/// About how many steps to look at for the sake of a shorter loop.
const POLISH: u64 = 60_000;

/// Some configurations, each with some of its safe choices, and all the outcomes of those.
struct SafeChoices<'a> {
    elimination: &'a Eliminator<'a>,
    choices: HashMap<Code, Vec<Vec<Pick<'a>>>>,
    graph: DiGraph<Code, (), usize>,
    nodes: HashMap<Code, NodeIndex<usize>>,
}

impl Eliminator<'_> {
    /// From each configuration that remains, safe choices must be able to serve each process that is
    /// privileged in it.
    ///
    /// A configuration is first given the one choice that brings in the fewest others. While no
    /// bottom component is fair, each gains the shortest way to serve the processes that it wrongs.
    /// That is a new choice every time, or it would have served them, so this ends.
    pub fn counterexample(&self, fairness: Fairness) -> Result<Counterexample, Limit> {
        let (mdp, budget) = (self.mdp, self.mdp.budget);
        budget.phase("finding an end component", None);
        let transitions = |&code: &Code| mdp.situation(code).transitions() as u64;
        let start = self.remaining.codes.iter().copied().min_by_key(transitions);
        let mut strategy = SafeChoices {
            elimination: self,
            choices: HashMap::new(),
            graph: DiGraph::default(),
            nodes: HashMap::new(),
        };
        strategy.node(start.expect("something remains"));
        let mut closed = 0;
        let states = loop {
            strategy.close(closed)?;
            closed = strategy.graph.node_count();
            let bottoms = strategy.bottoms();
            let debts = bottoms
                .iter()
                .map(|it| strategy.debt(it, fairness))
                .collect_vec();
            let fair = bottoms
                .iter()
                .zip(&debts)
                .filter(|(_, debt)| debt.is_empty());
            if let Some((states, _)) = fair.min_by_key(|(states, _)| states.len()) {
                break states.clone();
            }
            for (states, debt) in bottoms.iter().zip(debts) {
                strategy.serve(states, debt, fairness)?;
            }
        };
        let members: HashSet<Code> = states.iter().copied().collect();
        strategy.choices.retain(|code, _| members.contains(code));
        let found = Loop::through(&strategy, fairness, &Component { states }, budget)?;
        Ok(strategy.counterexample(&shorten(&strategy, fairness, found, POLISH, budget)))
    }
}

impl<'a> SafeChoices<'a> {
    fn mdp(&self) -> &'a Mdp<'a> {
        self.elimination.mdp
    }

    fn node(&mut self, code: Code) -> NodeIndex<usize> {
        *self
            .nodes
            .entry(code)
            .or_insert_with(|| self.graph.add_node(code))
    }

    fn safe_choices(&self, code: Code) -> Result<Vec<Vec<Pick<'a>>>, Limit> {
        self.mdp().budget.check()?;
        let (situation, mut safe) = (self.mdp().situation(code), Vec::new());
        situation.choices(&mut |choice| {
            if is_safe(situation.value(choice, &self.elimination.marks)) {
                safe.push(choice.to_vec());
            }
            ControlFlow::Continue(())
        })?;
        Ok(safe)
    }

    /// The outcomes of a safe choice that exist.
    fn outcomes(&self, code: Code, choice: &[Pick]) -> Vec<Code> {
        let (mdp, mut outcomes) = (self.mdp(), Vec::new());
        mdp.situation(code).outcomes(choice, &mut |slot, _| {
            outcomes.extend((self.elimination.marks[slot] == INSIDE).then(|| mdp.code(slot)));
        });
        outcomes
    }

    fn add(&mut self, code: Code, choice: Vec<Pick<'a>>) {
        let name = |choice: &[Pick]| {
            choice
                .iter()
                .map(|it| (it.process, it.action.rule))
                .collect_vec()
        };
        let mut known = self.choices.get(&code).into_iter().flatten();
        if known.any(|other| name(other) == name(&choice)) {
            return;
        }
        for next in self.outcomes(code, &choice) {
            let (from, to) = (self.node(code), self.node(next));
            self.graph.add_edge(from, to, ());
        }
        self.choices.entry(code).or_default().push(choice);
    }

    /// Gives a choice to each configuration that has none, from the node with this index on.
    fn close(&mut self, first: usize) -> Result<(), Limit> {
        for node in (first..).map(NodeIndex::new) {
            let Some(&code) = self.graph.node_weight(node) else {
                break;
            };
            if self.choices.contains_key(&code) {
                continue;
            }
            let cost = |choice: &Vec<Pick>| {
                let outcomes = self.outcomes(code, choice);
                let new = outcomes.iter().filter(|&it| !self.nodes.contains_key(it));
                (new.count(), outcomes.len(), choice.len())
            };
            let best = self.safe_choices(code)?.into_iter().min_by_key(cost);
            self.add(code, best.expect("what remains has a safe choice"));
        }
        Ok(())
    }

    /// The strongly connected components that no step leaves, each in ascending order.
    fn bottoms(&self) -> Vec<Vec<Code>> {
        let components = petgraph::algo::kosaraju_scc(&self.graph).into_iter();
        let components = components.map(|nodes| nodes.into_iter().sorted_unstable().collect_vec());
        let is_bottom = |nodes: &Vec<_>| {
            let mut targets = nodes.iter().flat_map(|&node| self.graph.neighbors(node));
            targets.all(|node| nodes.binary_search(&node).is_ok())
        };
        let codes = |nodes: Vec<_>| {
            nodes
                .into_iter()
                .map(|node| self.graph[node])
                .sorted()
                .collect()
        };
        components.filter(is_bottom).map(codes).collect()
    }

    /// The processes that a bottom component wrongs.
    fn debt(&self, states: &[Code], fairness: Fairness) -> Processes {
        let mut service = Service::EMPTY;
        for &code in states {
            service.visit(self.enabled(code));
            (self.choices[&code].iter()).for_each(|choice| service.step(movers(choice).into()));
        }
        service.debt(fairness)
    }

    /// Adds a shortest path from `states` to a step that serves one of the `wronged`.
    fn serve(
        &mut self,
        states: &[Code],
        wronged: Processes,
        fairness: Fairness,
    ) -> Result<(), Limit> {
        let mut open: VecDeque<Code> = states.iter().copied().collect();
        let mut parents: HashMap<_, _> = states.iter().map(|&code| (code, None)).collect();
        let mut last = 'search: loop {
            let code = open.pop_front().expect("the elimination left a way");
            for choice in self.safe_choices(code)? {
                let outcomes = self.outcomes(code, &choice);
                let relieves = |&next: &Code| {
                    fairness == Fairness::Weak && !self.enabled(next).includes(wronged)
                };
                if wronged.meets(movers(&choice).into()) || outcomes.iter().any(relieves) {
                    break 'search Some((code, choice));
                }
                for next in outcomes {
                    parents.entry(next).or_insert_with(|| {
                        open.push_back(next);
                        Some((code, choice.clone()))
                    });
                }
            }
        };
        while let Some((code, choice)) = last {
            self.add(code, choice);
            last = parents.remove(&code).flatten();
        }
        Ok(())
    }

    /// Shows `visit` the target and the movers of each step from `code`.
    fn steps(&self, code: Code, visit: &mut dyn FnMut(Code, &[Pick<'a>])) {
        for choice in &self.choices[&code] {
            // The random daemon's one choice holds all its steps.
            for step in choice.chunks(if self.mdp().random { 1 } else { choice.len() }) {
                (self.outcomes(code, step).into_iter()).for_each(|next| visit(next, step));
            }
        }
    }

    fn counterexample(&self, found: &Loop<Code>) -> Counterexample {
        let (mdp, instance) = (self.mdp(), self.mdp().instance);
        let values = |code| instance.configuration(&mdp.decode(code)[..mdp.n]);
        let firings = |picks: &[Pick]| -> Vec<Firing> {
            let firing = |pick: &Pick| Firing {
                process: pick.process,
                rule: instance.rule_name(pick.action.rule).to_owned(),
            };
            picks
                .iter()
                .map(firing)
                .sorted_by_key(|f| f.process)
                .collect()
        };
        let step = |(&(code, moved), &(target, _)): (&(Code, Processes), &(Code, Processes))| {
            let mut step = None;
            self.steps(code, &mut |next, picks| {
                if (next, movers(picks).into()) == (target, moved) {
                    step.get_or_insert_with(|| firings(picks));
                }
            });
            step.expect("a loop consists of steps")
        };
        let member = |code| Member {
            configuration: values(code),
            choices: match mdp.random {
                true => Vec::new(),
                false => self.choices[&code].iter().map(|c| firings(c)).collect(),
            },
        };
        let closed = || found.steps.iter().chain(&found.steps[..1]);
        Counterexample {
            trace: Trace {
                variables: instance.variables(),
                configurations: closed().map(|step| values(step.0)).collect(),
                steps: closed().tuple_windows().map(step).collect(),
                loop_start: Some(0),
            },
            process: None,
            escape: None,
            end_component: self.choices.keys().copied().sorted().map(member).collect(),
        }
    }
}

impl System for SafeChoices<'_> {
    type State = Code;

    fn successors(&self, code: Code, mut visit: impl FnMut(Code, Processes)) {
        self.steps(code, &mut |next, picks| visit(next, movers(picks).into()));
    }
}

impl FairSystem for SafeChoices<'_> {
    fn enabled(&self, code: Code) -> Processes {
        self.mdp().privileged(code).into()
    }
}
