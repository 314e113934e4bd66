//! Records CaDiCaL's reasoning, and cuts it down to a standard LRAT proof.
//!
//! The solver numbers clauses as it meets them, so those added between calls are mixed with its
//! lemmas. The proof is renumbered as if the whole formula had been given at the start.

use cadical_sys::ProofTracer;
use ringcheck_proof::lrat::{Lrat, Step};

/// Marks a reference to a lemma. Without it, a reference is the index of a clause of the formula.
const LEMMA: u32 = 1 << 31;

/// Spent lemmas are deleted in steps of at least this many, which keeps the proof short.
const DELETED_TOGETHER: usize = 64;

/// The steps that the empty clause rests on.
pub struct TrimmedProof {
    pub lrat: Lrat,
    /// For each optional clause, whether the proof's formula has it.
    pub used: Vec<bool>,
}

#[derive(Default)]
pub struct Recorder {
    /// The reference for each of the solver's clause numbers.
    references: Vec<u32>,
    originals: usize,
    literals: Vec<i32>,
    hints: Vec<u32>,
    /// Where each lemma ends in `literals` and in `hints`.
    ends: Vec<(usize, usize)>,
    /// The first lemma that is the empty clause.
    empty: Option<usize>,
}

impl Recorder {
    /// The number of clauses that the solver has derived.
    pub fn lemmas(&self) -> usize {
        self.ends.len()
    }

    fn refer(&mut self, number: i64, reference: u32) {
        let number = number as usize;
        if self.references.len() <= number {
            self.references.resize(number + 1, u32::MAX);
        }
        self.references[number] = reference;
    }

    fn record(&mut self, clause: &[i32], hints: &[i64]) {
        if clause.is_empty() {
            self.empty.get_or_insert(self.ends.len());
        }
        self.literals.extend(clause);
        let references = hints.iter().map(|&hint| self.references[hint as usize]);
        self.hints.extend(references);
        self.ends.push((self.literals.len(), self.hints.len()));
    }

    fn lemma(&self, index: usize) -> (&[i32], &[u32]) {
        let start = index.checked_sub(1).map_or((0, 0), |i| self.ends[i]);
        let end = self.ends[index];
        (&self.literals[start.0..end.0], &self.hints[start.1..end.1])
    }

    /// Of the formula's clauses from index `optional` on, the proof is about those that it uses.
    pub fn trim(&self, optional: usize) -> TrimmedProof {
        let empty = self.empty.expect("a refutation ends in the empty clause");
        let mut kept = vec![false; self.originals - optional];
        // The last lemma that needs each lemma.
        let mut last_use = vec![None; empty + 1];
        last_use[empty] = Some(empty as u32);
        for index in (0..=empty).rev() {
            if last_use[index].is_none() {
                continue;
            }
            for &hint in self.lemma(index).1 {
                if hint >= LEMMA {
                    last_use[(hint - LEMMA) as usize].get_or_insert(index as u32);
                } else if let Some(offset) = (hint as usize).checked_sub(optional) {
                    kept[offset] = true;
                }
            }
        }
        let mut latest = optional as i64;
        let mut number_if = |used| {
            latest += i64::from(used);
            latest
        };
        let kept_numbers: Vec<i64> = kept.iter().map(|&used| number_if(used)).collect();
        let numbers: Vec<i64> = last_use.iter().map(|u| number_if(u.is_some())).collect();
        let number = |&hint: &u32| match hint as usize {
            _ if hint >= LEMMA => numbers[(hint - LEMMA) as usize],
            index if index >= optional => kept_numbers[index - optional],
            index => index as i64 + 1,
        };
        let mut proof = Lrat::default();
        let mut spent = Step::default();
        for index in (0..=empty).filter(|&index| last_use[index].is_some()) {
            let (literals, hints) = self.lemma(index);
            proof.push(&Step {
                adds: Some(numbers[index]),
                literals: literals.to_vec(),
                hints: hints.iter().map(number).collect(),
            });
            let is_spent = |&&hint: &&u32| {
                hint >= LEMMA && last_use[(hint - LEMMA) as usize] == Some(index as u32)
            };
            spent
                .hints
                .extend(hints.iter().filter(is_spent).map(number));
            if spent.hints.len() >= DELETED_TOGETHER && index < empty {
                proof.push(&spent);
                spent.hints.clear();
            }
        }
        TrimmedProof {
            lrat: proof,
            used: kept,
        }
    }
}

impl ProofTracer for Recorder {
    fn add_original_clause(&mut self, id: i64, _: bool, clause: &[i32], restored: bool) {
        // The solver's deletions are ignored, so a clause that it restores is still known.
        if !restored {
            self.refer(id, self.originals as u32);
            self.originals += 1;
        }
        // The solver derives nothing from an empty clause, but a proof has to.
        if clause.is_empty() {
            self.record(&[], &[id]);
        }
    }

    fn add_derived_clause(&mut self, id: i64, _: bool, _: i32, clause: &[i32], hints: &[i64]) {
        self.refer(id, LEMMA + self.ends.len() as u32);
        self.record(clause, hints);
    }

    fn delete_clause(&mut self, _: i64, _: bool, _: &[i32]) {}
    fn weaken_minus(&mut self, _: i64, _: &[i32]) {}
    fn strengthen(&mut self, _: i64) {}
    fn finalize_clause(&mut self, _: i64, _: &[i32]) {}
    fn add_assumption(&mut self, _: i32) {}
    fn add_constraint(&mut self, _: &[i32]) {}
    fn reset_assumptions(&mut self) {}
    fn add_assumption_clause(&mut self, _: i64, _: &[i32], _: &[i64]) {}
    fn conclude_sat(&mut self, _: i32, _: &[i32]) {}
    fn conclude_unsat(&mut self, _: i32, _: &[i64]) {}
    fn conclude_unknown(&mut self, _: &[i32]) {}
}
