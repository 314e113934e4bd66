//! The refinements: each drops steps, or lets features tell more apart, and loses no loop.

use crate::Effort;
use crate::dfa::{Dfa, Next};
use crate::set::RegularSet;
use crate::steps::{Companion, Edge, Feature, ObservedEdge, Steps, Tag};
use crate::views::Views;
use hashbrown::HashSet;
use itertools::Itertools;
use ringcheck_base::{Fairness, Interner, Limit};
use ringcheck_model::Flag;
use ringcheck_proof::sizes::End;

impl Steps {
    /// The steps whose configuration at this `end` is in `set`.
    pub fn keep(&self, end: End, set: &RegularSet, effort: &Effort) -> Result<Self, Limit> {
        let read = |state: u64, edge: &Edge, readings: &mut Vec<ObservedEdge>| {
            let view = self.features[edge.feature(end) as usize].view;
            readings.extend(
                set.next(state as u32, view)
                    .map(|next| same(edge, next.into())),
            );
        };
        let mut kept = self.product(&plain(&read), self.features.clone(), effort)?;
        kept.merge(effort)?;
        Ok(kept)
    }

    /// The steps from a configuration of `old` to one of `new`.
    pub fn between(
        &self,
        old: &RegularSet,
        new: &RegularSet,
        effort: &Effort,
    ) -> Result<Self, Limit> {
        self.keep(End::Old, old, effort)?
            .keep(End::New, new, effort)
    }

    /// The same steps with a single seam, so that a path cannot run from one ring into another.
    /// Every node then remembers how its ring closes.
    pub fn close(&self, effort: &Effort) -> Result<Self, Limit> {
        let machine = Companion {
            copies: 1,
            start: &|seam, _| seam.into(),
            read: &|state, edge, readings| readings.push(same(edge, state)),
            finish: &|state, seam| (state == u64::from(seam)).then_some(0),
        };
        let mut closed = self.product(&machine, self.features.clone(), effort)?;
        if let Some(extra) = closed.seams.checked_sub(1) {
            let numbers: Vec<_> = (0..closed.nodes).map(|n| n.saturating_sub(extra)).collect();
            closed.rename(&numbers, closed.nodes - extra);
            closed.seams = 1;
        }
        Ok(closed)
    }

    /// Marks one process that lacks `flag` before and after the step. Feature f becomes 3f before
    /// that process, 3f + 1 at it, and 3f + 2 after it.
    pub fn starve(&self, flag: Flag, views: &Views, effort: &Effort) -> Result<Self, Limit> {
        let lacks = |feature: u32| {
            let view = self.features[feature as usize].view;
            !views.all[view as usize].outcome.labels.has(flag)
        };
        let read = |passed: u64, edge: &Edge, readings: &mut Vec<ObservedEdge>| {
            readings.push(split(edge, passed, 3, 2 * passed as u32));
            if passed == 0 && lacks(edge.old) && lacks(edge.new) {
                readings.push(split(edge, 1, 3, 1));
            }
        };
        let machine = Companion {
            finish: &|passed, _| (passed == 1).then_some(0),
            ..plain(&read)
        };
        let features = self.features.iter().flat_map(|&feature| [feature; 3]);
        self.product(&machine, features.collect(), effort)
    }

    /// Tags each process as frozen or moving. Feature f becomes 8f, plus 4, 2 and 1 if the left
    /// neighbour, the process and the right neighbour are moving. One that is not read adds nothing.
    pub fn tag(&self, fairness: Fairness, views: &Views, effort: &Effort) -> Result<Self, Limit> {
        let view = |feature: u32| views.all[self.features[feature as usize].view as usize];
        // A state is the tags of the previous process and of this one.
        let read = |state: u64, edge: &Edge, readings: &mut Vec<ObservedEdge>| {
            let wronged = fairness == Fairness::Strong
                && [edge.old, edge.new]
                    .iter()
                    .any(|&f| view(f).outcome.privileged());
            if state & 1 == 0 && (edge.moved || wronged) {
                return;
            }
            let [left, right] = views.reads(view(edge.old).place).map(u64::from);
            for tags in [state << 1, state << 1 | 1] {
                let seen = tags & (left << 2 | 2 | right);
                readings.push(split(edge, tags & 3, 8, seen as u32));
            }
        };
        let machine = Companion {
            copies: 4,
            start: &|_, copy| copy.into(),
            read: &read,
            finish: &|state, _| Some(state as u32),
        };
        let tagged = |&Feature { view, .. }: &Feature| {
            let tag = |tags: u32| {
                if tags & 2 == 0 {
                    Tag::Frozen
                } else {
                    Tag::Moving
                }
            };
            (0..8).map(tag).map(move |tag| Feature { view, tag })
        };
        let features = self.features.iter().flat_map(tagged).collect();
        self.product(&machine, features, effort)
    }

    /// The steps between configurations that `set` accepts, where it reads features. The new
    /// feature of a process is the number of the transition that reads it.
    pub fn observe(&self, set: &Dfa, effort: &Effort) -> Result<Self, Limit> {
        let read = |state: u64, edge: &Edge, readings: &mut Vec<ObservedEdge>| {
            if let Some(old) = set.transition((state >> 32) as u32, edge.old)
                && let Some(new) = set.transition(state as u32, edge.new)
            {
                let next = |transition: usize| u64::from(set.transitions[transition][2]);
                readings.push(ObservedEdge {
                    state: next(old) << 32 | next(new),
                    old: old as u32,
                    new: new as u32,
                });
            }
        };
        let features = set.transitions.iter().map(|t| self.features[t[1] as usize]);
        self.product(&plain(&read), features.collect(), effort)
    }

    /// As much as the steps use of a machine that `read`s views, as an automaton over features.
    pub fn lift(&self, read: &dyn Fn(u32, u32) -> u32, effort: &Effort) -> Result<Dfa, Limit> {
        let leaving = self.leaving();
        let mut transitions = HashSet::new();
        for end in [End::Old, End::New] {
            let (mut found, mut done) = (Interner::default(), 0);
            (0..self.seams).for_each(|seam| _ = found.number((seam, 0)));
            while let Some(&(node, state)) = found.get(done) {
                effort.edges(2 * leaving[node as usize].len(), transitions.len())?;
                for edge in &leaving[node as usize] {
                    let feature = edge.feature(end);
                    let next = read(state, self.features[feature as usize].view);
                    transitions.insert([state, feature, next]);
                    if edge.target >= self.seams {
                        found.number((edge.target, next));
                    }
                }
                done += 1;
            }
        }
        Ok(Dfa::new(
            transitions.into_iter().sorted_unstable().collect(),
        ))
    }

    /// The words that the steps spell, where each edge is a `letter`. With several seams it also
    /// has those of the paths from one seam to another.
    pub fn words(&self, letter: &dyn Fn(&Edge) -> u32, effort: &Effort) -> Result<Dfa, Limit> {
        let leaving = self.leaving();
        let mut stored = 0;
        let row = |nodes: &Vec<u32>| {
            let edges = nodes.iter().flat_map(|&node| &leaving[node as usize]);
            let mut arcs: Vec<_> = edges.map(|edge| (letter(edge), edge.target)).collect();
            stored += nodes.len();
            effort.edges(arcs.len(), stored / 8)?;
            arcs.sort_unstable();
            arcs.dedup();
            let transition = |arcs: &[(u32, u32)]| match arcs[0] {
                (letter, target) if target < self.seams => (letter, Next::End),
                (letter, _) => (letter, Next::State(arcs.iter().map(|a| a.1).collect())),
            };
            Ok(arcs.chunk_by(|a, b| a.0 == b.0).map(transition).collect())
        };
        Dfa::explore((0..self.seams).collect(), row, effort)
    }
}

/// A machine that starts in state 0 and may finish in any.
fn plain(read: &dyn Fn(u64, &Edge, &mut Vec<ObservedEdge>)) -> Companion<'_> {
    Companion {
        copies: 1,
        start: &|_, _| 0,
        read,
        finish: &|_, _| Some(0),
    }
}

/// Reads `edge` and leaves its features as they are.
fn same(edge: &Edge, state: u64) -> ObservedEdge {
    split(edge, state, 1, 0)
}

/// Reads `edge` with one of the `parts` into which each feature is split.
fn split(edge: &Edge, state: u64, parts: u32, part: u32) -> ObservedEdge {
    ObservedEdge {
        state,
        old: edge.old * parts + part,
        new: edge.new * parts + part,
    }
}
