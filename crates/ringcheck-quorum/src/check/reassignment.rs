//! Deals the sets out again so that every process is in its own: a perfect bipartite matching.

use crate::{Process, Quorums};
use ringcheck_base::{Budget, Limit};

/// For each process, the process whose set it takes. `None` if everyone is in their own set
/// already, or if no dealing achieves that.
pub(super) fn find(quorums: &Quorums, budget: &Budget) -> Result<Option<Vec<Process>>, Limit> {
    let (kept, loose): (Vec<_>, Vec<_>) = quorums.processes().partition(|&i| quorums.asks(i, i));
    if loose.is_empty() || quorums.has_separate_arbiters() {
        return Ok(None);
    }
    let mut matching = Matching {
        quorums,
        taken: vec![None; quorums.numbers()],
        reached: vec![None; quorums.numbers()],
    };
    for process in kept {
        matching.taken[process as usize] = Some(process);
    }
    for set in loose {
        budget.check()?;
        // A set with no augmenting path stays loose in some largest matching, so none is perfect.
        if !matching.place(set) {
            return Ok(None);
        }
    }
    Ok(Some(matching.taken.into_iter().flatten().collect()))
}

/// Sets are named by their first owners.
struct Matching<'a> {
    quorums: &'a Quorums,
    /// The set that each process has taken.
    taken: Vec<Option<Process>>,
    /// The last set in whose search each process was reached.
    reached: Vec<Option<Process>>,
}

impl Matching<'_> {
    /// Gives `loose` to one of its members, moving other sets along a shortest chain if need be.
    fn place(&mut self, loose: Process) -> bool {
        // A set, with the process that would give it up and the entry whose set that process takes.
        let mut queue = vec![(loose, None)];
        let mut entry = 0;
        while let Some(&(set, _)) = queue.get(entry) {
            for &member in self.quorums.set(set) {
                if self.reached[member as usize].replace(loose) == Some(loose) {
                    continue;
                }
                let mut trade = Some((member, entry));
                if let Some(held) = self.taken[member as usize] {
                    queue.push((held, trade));
                    continue;
                }
                while let Some((taker, entry)) = trade {
                    self.taken[taker as usize] = Some(queue[entry].0);
                    trade = queue[entry].1;
                }
                return true;
            }
            entry += 1;
        }
        false
    }
}
