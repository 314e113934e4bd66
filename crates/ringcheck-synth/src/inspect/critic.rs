//! Chooses the loops that are held against a candidate.
//!
//! The solver learns most from a loop that depends on few rows, however long it is. So a loop is cut
//! down by forgetting rows, one at a time, for as long as some loop is left. The choice affects only
//! the speed: every loop is replayed before it is blocked.

use super::Flaw;
use super::turns::Turns;
use ringcheck_base::Limit;
use ringcheck_explore::Component;
use ringcheck_model::Sketch;
use std::cmp::Reverse;
use std::collections::VecDeque;

/// The loops in each trap that the broad strategy takes from one candidate.
const BROAD_LOOPS: usize = 4;

/// The loops of a ring that is not listed from which the next search sets out.
const RECENT_LOOPS: usize = 64;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Strategy {
    /// Several different loops of each candidate. It is best at finding tables.
    Broad,
    /// One loop, among the rows that earlier loops have used most. It is best where a small part of
    /// the table is already enough for a refutation.
    Focused,
}

pub struct Critic {
    pub strategy: Strategy,
    /// The work that inspections have taken.
    pub work: u64,
    /// How many loops have depended on each row.
    uses: Vec<u64>,
    /// A size and a configuration for each of the latest loops, the last first.
    recent: VecDeque<(usize, u64)>,
}

impl Critic {
    pub fn new(strategy: Strategy, sketch: &Sketch) -> Self {
        Self {
            strategy,
            work: 0,
            uses: vec![0; sketch.rows().len()],
            recent: VecDeque::new(),
        }
    }

    /// Where the loops of earlier candidates lay on the ring of `n`.
    pub fn recent(&self, n: usize) -> Vec<u64> {
        self.recent
            .iter()
            .filter(|&&(size, _)| size == n)
            .map(|&(_, code)| code)
            .collect()
    }

    /// Some loops in the trap of `turns` that can be reached from `roots`. In a listed ring it finds
    /// one if there is any, as the first search fails only once it knows the whole table.
    pub fn loops(
        &mut self,
        turns: &mut Turns,
        roots: &[u64],
        escape: bool,
    ) -> Result<Vec<Flaw>, Limit> {
        let mut found = Vec::new();
        let mut rows: Vec<usize> = (0..self.uses.len()).collect();
        if self.strategy == Strategy::Focused {
            // Of several rings most have no loop, and one search of the whole table shows that.
            turns.know(rows.iter().copied());
            let several = turns.candidate.sketch.rings().len() > 1;
            if several && turns.component_from(&mut roots.iter().copied())?.is_none() {
                return Ok(found);
            }
            rows.sort_by_key(|&row| Reverse(self.uses[row]));
        }
        while found.len() < BROAD_LOOPS
            && let Some(component) = self.component_among(&rows, turns, roots)?
        {
            let component = minimize(component, &rows, turns)?;
            if !turns.candidate.configurations.is_listed() {
                self.recent.truncate(RECENT_LOOPS - 1);
                self.recent
                    .push_front((turns.candidate.ring.n(), component.states[0]));
            }
            found.push(turns.flaw(turns.loop_in(&component)?, escape)?);
            if self.strategy == Strategy::Focused {
                for (uses, &used) in self.uses.iter_mut().zip(&turns.known) {
                    *uses += u64::from(used);
                }
                break;
            }
            // The next loop must do without one of this one's rows.
            match rows.iter().rposition(|&row| turns.known[row]) {
                Some(last) => rows.remove(last),
                None => break,
            };
        }
        Ok(found)
    }

    /// A component whose loops need only `rows`, and if focused, only the first few of them.
    fn component_among(
        &self,
        rows: &[usize],
        turns: &mut Turns,
        roots: &[u64],
    ) -> Result<Option<Component<u64>>, Limit> {
        let mut count = match self.strategy {
            Strategy::Broad => rows.len(),
            Strategy::Focused => 4,
        };
        loop {
            turns.know(rows.iter().copied().take(count));
            let component = turns.component_from(&mut roots.iter().copied())?;
            if component.is_some() || count >= rows.len() {
                return Ok(component);
            }
            count += count.div_ceil(4);
        }
    }
}

/// Forgets rows, the last of `rows` first, until each that is left is needed for a loop that can be
/// reached from `component`.
fn minimize(
    mut component: Component<u64>,
    rows: &[usize],
    turns: &mut Turns,
) -> Result<Component<u64>, Limit> {
    turns.confine(&component);
    for &row in rows.iter().rev() {
        if std::mem::take(&mut turns.known[row]) {
            match turns.component_from(&mut component.states.iter().copied())? {
                Some(smaller) => {
                    component = smaller;
                    turns.confine(&component);
                }
                None => turns.known[row] = true,
            }
        }
    }
    Ok(component)
}
