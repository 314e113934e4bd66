//! What is kept of a simulation: its start, its first steps, and a few counts.

use super::ring::{Move, Ring};
use ringcheck_base::Limit;
use ringcheck_model::Values;

/// No further step is listed once this many moves are.
const MOST_LISTED_MOVES: u64 = 100_000;

/// Why a simulation ended.
pub enum End {
    /// It reached the declared legitimate set.
    Legitimate,
    /// A silent model has come to rest, as it should.
    Silent,
    Deadlock,
    /// It took the steps that it was to take.
    Done,
    Limit(Limit),
}

pub struct Change {
    pub process: usize,
    pub rule: u32,
    pub before: Values,
    pub after: Values,
}

/// A step, with the configuration that it leaves.
pub struct Step {
    pub privileged: usize,
    pub settled: bool,
    pub changes: Vec<Change>,
}

pub struct Record {
    /// The first configuration's values, process by process.
    pub start: Vec<i64>,
    pub listed: Vec<Step>,
    most_listed: u64,
    pub steps: u64,
    pub moves: u64,
    /// The step since which [`Ring::is_settled`] has held without a break.
    pub settled_since: Option<u64>,
    /// The first step that left a declared legitimate set.
    pub left_at: Option<u64>,
}

impl Record {
    pub fn new(start: Vec<i64>, ring: &Ring, most_listed: u64) -> Self {
        let settled_since = ring.is_settled().then_some(0);
        Self {
            start,
            listed: Vec::new(),
            most_listed,
            steps: 0,
            moves: 0,
            settled_since,
            left_at: None,
        }
    }

    /// Notes a step that `ring` is about to take.
    pub fn before(&mut self, ring: &Ring, moves: &[Move]) {
        if self.steps < self.most_listed && self.moves < MOST_LISTED_MOVES {
            let change = |Move {
                              process,
                              rule,
                              next,
                          }: &Move| Change {
                process: *process,
                rule: *rule,
                before: ring.state(*process).to_vec(),
                after: next.clone(),
            };
            self.listed.push(Step {
                privileged: ring.privileged().len(),
                settled: self.settled_since.is_some(),
                changes: moves.iter().map(change).collect(),
            });
        }
        self.moves += moves.len() as u64;
    }

    /// Notes where that step has led.
    pub fn after(&mut self, ring: &Ring) {
        if ring.is_settled() {
            self.settled_since.get_or_insert(self.steps + 1);
        } else if self.settled_since.take().is_some() && ring.instance.spec().declared_legitimate {
            self.left_at.get_or_insert(self.steps);
        }
        self.steps += 1;
    }
}
