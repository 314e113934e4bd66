//! Uniform rule tables.

use crate::{MAX_STATES, Setting, ViewNumber};
use ringcheck_base::Local;
use std::fmt::Write;

/// For each view, the next state of a privileged process, or `None` if it is not privileged.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct RuleTable {
    states: usize,
    entries: Vec<Option<Local>>,
}

impl RuleTable {
    /// The table with `entry(view)` in each view.
    pub fn from_fn(states: usize, entry: impl FnMut(ViewNumber) -> Option<Local>) -> Self {
        assert!(states <= MAX_STATES);
        let entries = Vec::from_iter(ViewNumber::all(states).map(entry));
        assert!(entries.iter().flatten().all(|next| next.index() < states));
        Self { states, entries }
    }

    /// The table with these rows `[left, own, right, next]`, or the reason why there is none.
    pub fn from_rows(states: usize, rows: &[[Local; 4]]) -> Result<Self, String> {
        let mut table = Self::from_fn(states, |_| None);
        for row @ &[left, own, right, next] in rows {
            if row.iter().any(|state| state.index() >= states) {
                return Err(format!(
                    "the row {row:?} has a state that is not below {states}"
                ));
            }
            let entry = &mut table.entries[ViewNumber::of(states, [left, own, right]).0];
            if entry.replace(next).is_some() {
                return Err(format!("the view of the row {row:?} is listed twice"));
            }
        }
        Ok(table)
    }

    /// The number of states.
    pub fn states(&self) -> usize {
        self.states
    }

    /// The next state in `view`, if it is privileged.
    #[inline]
    pub fn entry(&self, view: ViewNumber) -> Option<Local> {
        self.entries[view.0]
    }

    /// `[left, own, right, next]` for each privileged view, in order.
    pub fn rows(&self) -> Vec<[Local; 4]> {
        let row = |view: ViewNumber| {
            let [left, own, right] = view.digits(self.states);
            Some([left, own, right, self.entry(view)?])
        };
        ViewNumber::all(self.states).filter_map(row).collect()
    }

    /// The table with `states` states, in which every new state acts as state 0 does.
    ///
    /// It works if this one does, and has no more stutters. Reading the new states as 0 keeps
    /// every privilege, and matches each step of either table with a step of the other by the
    /// same process, so the two have the same executions and the same legitimate set.
    pub fn widened(&self, states: usize) -> Self {
        let old = |state: Local| {
            if state.index() < self.states {
                state
            } else {
                Local(0)
            }
        };
        Self::from_fn(states, |view| {
            self.entry(ViewNumber::of(self.states, view.digits(states).map(old)))
        })
    }

    /// A `.ring` model of the table, which expects to pass in `setting`.
    pub fn model(&self, setting: &Setting) -> String {
        let Setting { n, k, fairness, .. } = setting;
        let states = self.states;
        let mut text = format!(
            "# A {states}-state table for {k}-exclusion on a uniform ring of {n}, \
             found by `ringcheck synthesize`.\n\
             model synthesized\n\
             require n == {n}\n\n\
             var x: 0..{}\n\n",
            states - 1
        );
        let gap = if states > 10 { "_" } else { "" };
        // Writing to a string cannot fail.
        for [left, own, right, next] in self.rows() {
            let _ = writeln!(
                text,
                "rule R{left}{gap}{own}{gap}{right}: \
                 left.x == {left} && x == {own} && right.x == {right} -> x := {next}"
            );
        }
        text + &format!("\ndaemon central {fairness}\nprivileges {k}\n\nexpect n = {n}: pass\n")
    }
}
