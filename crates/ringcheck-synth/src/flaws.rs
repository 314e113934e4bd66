//! Chooses the loops that are held against a candidate table.
//!
//! The solver learns most from a loop that depends on few entries of the table, however long it
//! is. So a loop is cut down by forgetting entries, one at a time, for as long as some loop is
//! left. The choice affects only the speed: every loop is replayed before it is blocked.

use crate::turns::{Flaw, Turns};
use ringcheck_base::Limit;
use ringcheck_cnf::BadLoop;
use ringcheck_explore::Component;
use std::cmp::Reverse;

/// The loops of each flaw that the broad strategy takes from one candidate.
const BROAD_LOOPS: usize = 4;

#[derive(Clone, Copy, PartialEq)]
pub enum Strategy {
    /// Several different loops of each candidate. It is best at finding tables.
    Broad,
    /// One loop, among the entries that earlier loops have used most. It is best where a small
    /// part of the table is already enough for a refutation.
    Focused,
}

pub struct Critic {
    strategy: Strategy,
    /// How many loops have depended on each view.
    uses: Vec<u64>,
}

impl Critic {
    pub fn new(strategy: Strategy, states: usize) -> Self {
        Self {
            strategy,
            uses: vec![0; states.pow(3)],
        }
    }

    /// Some bad loops of a table without deadlocks. There are none exactly if it works: the first
    /// search for each flaw fails only once it knows the whole table.
    pub fn bad_loops(&mut self, turns: &mut Turns) -> Result<Vec<BadLoop>, Limit> {
        let mut found = Vec::new();
        for flaw in Flaw::ALL {
            turns.flaw = flaw;
            let mut views: Vec<usize> = (0..self.uses.len()).collect();
            if self.strategy == Strategy::Focused {
                views.sort_by_key(|&view| Reverse(self.uses[view]));
            }
            for _ in 0..BROAD_LOOPS {
                let Some(component) = self.component_among(&views, turns)? else {
                    break;
                };
                let component = minimize(component, &views, turns)?;
                found.push(turns.bad_loop(&component)?);
                if self.strategy == Strategy::Focused {
                    for (uses, &used) in self.uses.iter_mut().zip(&turns.known) {
                        *uses += u64::from(used);
                    }
                    return Ok(found);
                }
                // The next loop must do without one of this one's entries.
                let last = views.iter().rposition(|&view| turns.known[view]);
                views.remove(last.expect("a loop has a turn"));
            }
        }
        Ok(found)
    }

    /// A component whose loops need only `views`, and if focused, only the first few of them.
    fn component_among(
        &self,
        views: &[usize],
        turns: &mut Turns,
    ) -> Result<Option<Component<u64>>, Limit> {
        let mut count = match self.strategy {
            Strategy::Broad => views.len(),
            Strategy::Focused => 4,
        };
        loop {
            turns.known.fill(false);
            for &view in views.iter().take(count) {
                turns.known[view] = true;
            }
            let component = turns.component()?;
            if component.is_some() || count >= views.len() {
                return Ok(component);
            }
            count += count.div_ceil(4);
        }
    }
}

/// Forgets entries, the last of `views` first, until each that is left is needed for a loop that
/// can be reached from `component`.
fn minimize(
    mut component: Component<u64>,
    views: &[usize],
    turns: &mut Turns,
) -> Result<Component<u64>, Limit> {
    confine(turns, &component);
    for &view in views.iter().rev() {
        if std::mem::take(&mut turns.known[view]) {
            match turns.component_from(&mut component.states.iter().copied())? {
                Some(smaller) => {
                    component = smaller;
                    confine(turns, &component);
                }
                None => turns.known[view] = true,
            }
        }
    }
    Ok(component)
}

/// Forgets every entry that no configuration of `component` sees.
fn confine(turns: &mut Turns, component: &Component<u64>) {
    let mut seen = vec![false; turns.known.len()];
    for view in component.states.iter().flat_map(|&c| turns.ring.views(c)) {
        seen[view] = turns.known[view];
    }
    turns.known = seen;
}
