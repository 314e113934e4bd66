//! Runs the cases of a sweep: small ones side by side, and large ones alone.
//!
//! Each thread of the pool takes the next case when it is done with one. Cases are never rayon jobs,
//! so none can be buried under another on a waiting thread's stack. A thread that finds no case
//! left steals from the engines of the others, so the last case gets all the cores.
//!
//! Side by side, a case is [on trial](Budget::on_trial). If it lacks memory, its result is thrown
//! away with those of all later cases, and it is run again alone. So no row depends on what ran
//! beside it.

use crate::{Case, Outcome, Result, Row};
use ringcheck_base::Budget;
use std::collections::VecDeque;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

/// The memory of each case that runs beside others. One that needs more keeps all threads busy itself.
const SHARE: u64 = 32 << 20;
/// Cases that run side by side take at most one part in so many of the free memory. So no engine
/// chooses a leaner method than it would alone, and the backstop stays far away.
const PARTS: u64 = 4;
/// A large case is mostly followed by more, so cases stay alone until one takes less than this.
const BRIEF: Duration = Duration::from_millis(100);

/// Runs `cases` in the current rayon pool, and gives `each` their rows in order, from any of its
/// threads. The first error, of a case or of `each`, ends it. To skip them all is an error too.
pub fn run_cases(
    cases: &[Case],
    budget: &Budget,
    each: &mut (dyn FnMut(Row) -> Result<()> + Send),
) -> Result<()> {
    let (mut skipped, mut first_unmet) = (0, None);
    run_in_order(cases, budget, &mut |row| {
        if let Outcome::Skipped(unmet) = &row.outcome {
            skipped += 1;
            first_unmet.get_or_insert_with(|| unmet.clone());
        }
        each(row)
    })?;
    (first_unmet.filter(|_| skipped == cases.len())).map_or(Ok(()), |unmet| Err(unmet.into()))
}

fn run_in_order(
    mut cases: &[Case],
    budget: &Budget,
    each: &mut (dyn FnMut(Row) -> Result<()> + Send),
) -> Result<()> {
    let mut alone = false;
    while let [first, rest @ ..] = cases {
        let affordable = (budget.free_memory() / PARTS / SHARE) as usize;
        let lanes = (rayon::current_num_threads().min(cases.len())).min(affordable);
        if alone || lanes < 2 {
            let row = first.clone().run(budget)?;
            (cases, alone) = (rest, row.time() >= BRIEF);
            each(row)?;
        } else {
            (cases, alone) = (&cases[side_by_side(cases, lanes, budget, each)?..], true);
        }
    }
    Ok(())
}

/// The cases that have been started.
struct Queue<'a> {
    /// How many rows `each` has had.
    given: usize,
    /// The budgets of the cases after those, and their rows once they have ended.
    pending: VecDeque<(Budget, Option<Row>)>,
    /// Whether more may be started.
    open: bool,
    each: &'a mut (dyn FnMut(Row) -> Result<()> + Send),
    result: Result<()>,
}

/// Runs `cases` on `lanes` threads up to the first that must be alone, and counts those before it.
fn side_by_side(
    cases: &[Case],
    lanes: usize,
    budget: &Budget,
    each: &mut (dyn FnMut(Row) -> Result<()> + Send),
) -> Result<usize> {
    let ceiling = budget.in_use() + lanes as u64 * SHARE;
    let queue = Mutex::new(Queue {
        given: 0,
        pending: VecDeque::new(),
        open: true,
        each,
        result: Ok(()),
    });
    let lock = || queue.lock().unwrap_or_else(PoisonError::into_inner);
    let start = || {
        let mut queue = lock();
        let index = queue.given + queue.pending.len();
        let case = cases.get(index).filter(|_| queue.open)?;
        let trial = budget.on_trial(lanes, ceiling);
        queue.pending.push_back((trial.clone(), None));
        Some((index, case.clone(), trial))
    };
    rayon::broadcast(|thread| {
        while thread.index() < lanes
            && let Some((index, case, trial)) = start()
        {
            let row = case.run(&trial);
            let mut queue = lock();
            match row {
                Ok(row) if !trial.is_void() => queue.finish(index, row),
                // An error comes again when the case is alone, after the rows before it.
                _ => queue.close_from(index),
            }
        }
    });
    let queue = queue.into_inner().unwrap_or_else(PoisonError::into_inner);
    queue.result.map(|()| queue.given)
}

impl Queue<'_> {
    fn finish(&mut self, index: usize, row: Row) {
        self.pending[index - self.given].1 = Some(row);
        while let Some(row) = self.pending.front_mut().and_then(|(_, row)| row.take()) {
            self.pending.pop_front();
            self.given += 1;
            self.result = (self.each)(row);
            if self.result.is_err() {
                self.close_from(self.given);
            }
        }
    }

    /// Calls off the case with this index, and all after it.
    fn close_from(&mut self, index: usize) {
        self.open = false;
        let kept = (index - self.given).min(self.pending.len());
        for (trial, _) in self.pending.drain(kept..) {
            trial.void_trial();
        }
    }
}
