//! Follows a proof that no forbidden loop exists.
//!
//! It keeps an automaton that has every step of every such loop, in every ring of the family. On
//! one loop, the feature of a process is a function of the configuration. So the proof is complete
//! once the automaton is empty.

use super::automaton::{Automaton, Letter, admit, components};
use super::set::{AcceptedSet, STUCK, Stated};
use super::steps::NumberedViews;
use super::{End, ProofStep, Transition};
use crate::Rejection;
use crate::outcome::ensure;
use hashbrown::HashMap;
use ringcheck_base::{Budget, Fairness};
use ringcheck_model::Flag;

/// The loops that a property forbids.
pub(super) struct ForbiddenLoops<'a> {
    /// They stay in this set.
    pub region: AcceptedSet<'a>,
    /// One process lacks this flag all along.
    pub starving: Option<Flag>,
    /// This permits them.
    pub fairness: Fairness,
}

#[derive(Clone, Copy)]
struct FeatureNumber {
    view: u32,
    /// Whether the process moves somewhere on the loop, once that is tagged.
    moving: Option<bool>,
}

struct StepsLeft<'a> {
    steps: Automaton,
    features: Vec<FeatureNumber>,
    forbidden: &'a ForbiddenLoops<'a>,
    views: &'a NumberedViews<'a>,
    budget: &'a Budget,
}

/// Checks that `proof` leaves none of `steps`, whose features are views.
pub(super) fn check(
    steps: Automaton,
    forbidden: &ForbiddenLoops,
    proof: &[ProofStep],
    views: &NumberedViews,
    budget: &Budget,
) -> Result<(), Rejection> {
    let feature = |view| FeatureNumber { view, moving: None };
    let mut remainder = StepsLeft {
        steps,
        features: (0..views.count()).map(feature).collect(),
        forbidden,
        views,
        budget,
    };
    remainder.cycle_rule()?;
    for (index, step) in proof.iter().enumerate() {
        let applied = remainder.apply(step);
        super::within(format_args!("step {index}"), applied)?;
        remainder.cycle_rule()?;
    }
    ensure!(
        remainder.steps.edges.is_empty(),
        "the proof leaves steps that may lie on a loop"
    );
    Ok(())
}

/// `letter`, with one of the `parts` into which each feature is split.
fn split(letter: Letter, parts: u32, part: u32) -> Letter {
    Letter {
        old: letter.old * parts + part,
        new: letter.new * parts + part,
        ..letter
    }
}

impl StepsLeft<'_> {
    fn apply(&mut self, step: &ProofStep) -> Result<(), Rejection> {
        admit(8 * self.features.len(), self.budget)?;
        match step {
            ProofStep::Region => {
                let ends: [fn(Letter) -> u32; 2] = [|letter| letter.old, |letter| letter.new];
                for end in ends {
                    let view = |letter| self.features[end(letter) as usize].view;
                    let region = self.forbidden.region;
                    self.steps = self.steps.keep(&view, region, self.views, self.budget)?;
                }
            }
            ProofStep::Starve => self.starve()?,
            ProofStep::Tag => self.tag()?,
            ProofStep::Close => self.steps = self.steps.close(self.budget)?,
            ProofStep::Observe {
                end,
                direction,
                transitions,
            } => {
                self.steps.face(*direction);
                self.observe(*end, transitions)?;
                self.steps.face(*direction);
            }
            ProofStep::Weight { weights } => self.weight_rule(weights)?,
        }
        Ok(())
    }

    fn has(&self, feature: u32, flag: Flag) -> bool {
        let view = self.features[feature as usize].view;
        self.views.outcome(view).labels.has(flag)
    }

    /// The process that starves is the same all along the loop, so features may tell where it is.
    fn starve(&mut self) -> Result<(), Rejection> {
        let Some(flag) = self.forbidden.starving else {
            return Err(Rejection::Invalid(
                "this property has no process that starves".into(),
            ));
        };
        let read = |passed: u64, letter: Letter, ways: &mut Vec<_>| {
            if passed == 1 {
                return ways.push((split(letter, 3, 2), 1));
            }
            ways.push((split(letter, 3, 0), 0));
            if !self.has(letter.old, flag) && !self.has(letter.new, flag) {
                ways.push((split(letter, 3, 1), 1));
            }
        };
        let finish = |passed| (passed == 1).then_some(0);
        self.steps = self.steps.product(&[0], &read, &finish, self.budget)?;
        self.features = self.features.iter().flat_map(|&f| [f; 3]).collect();
        Ok(())
    }

    /// Whether a process ever moves is fixed for the loop. One that does not is never privileged if
    /// the fairness is strong. A state is the tag of the left neighbour, and then the process's own.
    fn tag(&mut self) -> Result<(), Rejection> {
        let strong = self.forbidden.fairness == Fairness::Strong;
        let read = |state: u64, letter: Letter, ways: &mut Vec<_>| {
            let (left, own) = (state as u32 / 2, state as u32 % 2);
            let privileged = |feature| self.has(feature, Flag::Privileged);
            let owed = strong && (privileged(letter.old) || privileged(letter.new));
            if own == 0 && (letter.moved || owed) {
                return;
            }
            let reads = self.views.reads(self.features[letter.old as usize].view);
            for right in 0..2 {
                let seen = 4 * left * u32::from(reads.0) + 2 * own + right * u32::from(reads.1);
                ways.push((split(letter, 8, seen), u64::from(2 * own + right)));
            }
        };
        self.steps = self
            .steps
            .product(&[0, 1, 2, 3], &read, &Some, self.budget)?;
        let tagged = |&FeatureNumber { view, .. }: &FeatureNumber| {
            (0..8).map(move |seen| FeatureNumber {
                view,
                moving: Some(seen & 2 != 0),
            })
        };
        self.features = self.features.iter().flat_map(tagged).collect();
        Ok(())
    }

    /// Each configuration of a loop is left by one of its steps and reached by one. So an automaton
    /// that accepts one end of all steps accepts both ends of the steps of a loop.
    fn observe(&mut self, end: End, transitions: &[Transition]) -> Result<(), Rejection> {
        let stated = Stated::new(transitions)?;
        let read = |state: u64, letter: Letter, ways: &mut Vec<_>| {
            let feature = if end == End::Old {
                letter.old
            } else {
                letter.new
            };
            ways.push((letter, stated.read(state as u32, feature).into()));
        };
        let stuck = |state| (state == u64::from(STUCK)).then_some(0);
        let rejected = self.steps.product(&[0], &read, &stuck, self.budget)?;
        ensure!(
            rejected.edges.is_empty(),
            "the automaton rejects a step that is left"
        );
        let read = |state: u64, letter: Letter, ways: &mut Vec<_>| {
            if let Some((old, a)) = stated.transition((state >> 32) as u32, letter.old)
                && let Some((new, b)) = stated.transition(state as u32, letter.new)
            {
                ways.push((
                    Letter { old, new, ..letter },
                    u64::from(a) << 32 | u64::from(b),
                ));
            }
        };
        self.steps = self.steps.product(&[0], &read, &|_| Some(0), self.budget)?;
        let known = |t: &Transition| self.features.get(t[1] as usize).copied();
        let features = transitions.iter().map(known).collect::<Option<_>>();
        self.features =
            features.ok_or_else(|| Rejection::Invalid("there is no such feature".into()))?;
        Ok(())
    }

    /// The changes of the total weight along a loop add up to 0. If no step raises it, the steps of a
    /// loop therefore leave it as it is.
    fn weight_rule(&mut self, weights: &[(u32, i64)]) -> Result<(), Rejection> {
        let weights: HashMap<_, _> = weights.iter().copied().collect();
        let weight = |feature| i128::from(weights.get(&feature).copied().unwrap_or(0));
        let Automaton { nodes, edges, .. } = &mut self.steps;
        let gains: Vec<_> = (edges.iter().map(|edge| edge.letter))
            .map(|letter| weight(letter.new) - weight(letter.old))
            .collect();
        // Bellman and Ford: the most that a path to each node gains. No edge gains more than the
        // difference between its ends, and those differences cancel along a step.
        let mut most = vec![0; *nodes as usize];
        for round in 0.. {
            ensure!(round <= *nodes, "a step raises the total weight");
            self.budget.check()?;
            let mut settled = true;
            for (edge, gain) in edges.iter().zip(&gains) {
                let reached = most[edge.source as usize] + gain;
                if reached > most[edge.target as usize] {
                    most[edge.target as usize] = reached;
                    settled = false;
                }
            }
            if settled {
                break;
            }
        }
        let mut gains = gains.into_iter();
        edges.retain(|edge| {
            gains.next() == Some(most[edge.target as usize] - most[edge.source as usize])
        });
        self.steps.trim();
        Ok(())
    }

    /// On a loop a process comes back to its feature, so it stays within one component of the graph
    /// from old to new features. There it must move if it is tagged as moving, and be unprivileged
    /// at some time if it is tagged as frozen and the daemon is fair.
    fn cycle_rule(&mut self) -> Result<(), Rejection> {
        loop {
            self.budget.check()?;
            let before = self.steps.edges.len();
            let letters = || self.steps.edges.iter().map(|edge| edge.letter);
            let changes = letters()
                .map(|l| (l.old, l.new))
                .filter(|(old, new)| old != new);
            let component = components(self.features.len(), changes);
            let inside = |l: &Letter| component[l.old as usize] == component[l.new as usize];
            let mut possible = vec![false; component.len()];
            for letter in letters().filter(inside) {
                let unfair = self.forbidden.fairness == Fairness::Unfair;
                possible[component[letter.old as usize]] |=
                    match self.features[letter.old as usize].moving {
                        None => true,
                        Some(true) => letter.moved,
                        Some(false) => unfair || !self.has(letter.old, Flag::Privileged),
                    };
            }
            let keep = |l: &Letter| inside(l) && possible[component[l.old as usize]];
            self.steps.edges.retain(|edge| keep(&edge.letter));
            if self.steps.edges.len() == before {
                return self.steps.merge(self.budget);
            }
            self.steps.trim();
        }
    }
}
