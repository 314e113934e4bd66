//! Finds a closed set within the target, to stand for an inferred L.
//!
//! Any such set lies in L, so a proof that no loop stays outside it holds for L too. The larger it
//! is, the likelier such a proof, so each attempt aims at L itself.

use crate::dfa::{Dfa, Next};
use crate::set::RegularSet;
use crate::steps::Steps;
use crate::views::Alphabet;
use crate::{Prover, Unproved};
use hashbrown::HashMap;
use ringcheck_base::{Interner, Limit};
use ringcheck_model::Region;
use ringcheck_proof::sizes::End;

/// How often what can leave the target is taken out of it, on all sizes at once.
const ROUNDS: usize = 3;
/// The most processes by which a guess tells two states apart.
const DEEPEST: usize = 6;

impl Prover<'_> {
    /// A set over states that none of `steps` leaves, within the target. It is `None` if the target
    /// is closed.
    pub(crate) fn closed_set(&self, steps: &Steps) -> Result<Option<RegularSet<'_>>, Limit> {
        let (family, effort) = (self.views.family, self.effort);
        let target = self.region(Region::Legitimate)?;
        if self.out_of(steps, &target)?.is_empty() {
            return Ok(None);
        }
        let steps = &steps.keep(End::Old, &target, effort)?;
        let mut set = self.sources(&self.steps(None)?.keep(End::Old, &target, effort)?)?;
        for _ in 0..ROUNDS {
            if !self.take_out_exits(steps, &mut set)? {
                return Ok(Some(set));
            }
        }
        for depth in 2..=DEEPEST {
            let largest = (family.places() + 2 * depth * family.period()) as u64;
            let count = |n: u64, _| (n + 1).min(largest + 1);
            let large = RegularSet::of_machine(
                &self.views,
                Alphabet::States,
                &count,
                &|n| n > largest,
                effort,
            )?;
            let mut exact = set.without(&large, effort)?;
            while self.take_out_exits(steps, &mut exact)? {}
            let dfa = match family.period() {
                0 => return Ok(Some(exact)),
                period => self.guess(&exact.dfa, family.places() / 2 + depth * period)?,
            };
            let guess = RegularSet { dfa, ..exact }.combine(&set, |a, b| a && b, effort)?;
            if exact.without(&guess, effort)?.is_empty() && self.out_of(steps, &guess)?.is_empty() {
                return Ok(Some(guess));
            }
        }
        Err(Limit::method(Unproved::Inferred))
    }

    /// The configurations that `steps` leave.
    fn sources(&self, steps: &Steps) -> Result<RegularSet<'_>, Limit> {
        let (alphabet, views) = (Alphabet::States, &self.views);
        let mut steps = steps.close(self.effort)?;
        for edge in &mut steps.edges {
            (edge.old, edge.new, edge.moved) = (views.letter(alphabet, edge.old), 0, false);
        }
        steps.merge(self.effort)?;
        Ok(RegularSet {
            dfa: steps.words(&|edge| edge.old, self.effort)?,
            alphabet,
            views,
        })
    }

    /// Takes from `set` the configurations from which a step leaves it, and says if there were any.
    fn take_out_exits<'s>(
        &'s self,
        steps: &Steps,
        set: &mut RegularSet<'s>,
    ) -> Result<bool, Limit> {
        let exits = self.sources(&self.out_of(steps, set)?)?;
        *set = set.without(&exits, self.effort)?;
        Ok(!exits.is_empty())
    }

    /// Extends a set of small rings to all sizes. States that accept the same words of up to `depth`
    /// letters are taken to be one, with the transitions of the first to be reached.
    fn guess(&self, small: &Dfa, depth: usize) -> Result<Dfa, Limit> {
        const NO_WORD: u32 = 0;
        let is_end = |state| small.row(state).is_empty();
        // Each round numbers the states by the words that they accept, of one letter more.
        let mut words: Vec<_> = (0..small.states()).map(|s| u32::from(is_end(s))).collect();
        for _ in 0..depth {
            self.effort.edges(small.transitions.len(), 0)?;
            let mut numbering = Interner::default();
            numbering.number((false, Vec::new()));
            let number = |state| {
                let arcs = small
                    .row(state)
                    .iter()
                    .map(|t| (t[1], words[t[2] as usize]));
                numbering.number((is_end(state), arcs.filter(|arc| arc.1 != NO_WORD).collect()))
            };
            words = (0..small.states()).map(number).collect();
        }
        // The states are numbered breadth-first.
        let mut first = HashMap::new();
        for (state, &words) in (0..).zip(&words) {
            first.entry(words).or_insert(state);
        }
        let next = |&[_, letter, to]: &[u32; 3]| match words[to as usize] {
            _ if is_end(to) => (letter, Next::End),
            NO_WORD => (letter, Next::State(to)),
            words => (letter, Next::State(first[&words])),
        };
        Dfa::explore(
            0,
            |&state| Ok(small.row(state).iter().map(next).collect()),
            self.effort,
        )
    }
}
