//! The properties of a legitimate set that is small enough to list.

use crate::ring::Ring;
use hashbrown::HashSet;
use rayon::prelude::*;
use ringcheck_base::Limit;
use ringcheck_explore::{FairSystem, SparseMarks, Within, find_fair_component, step_where};
use ringcheck_model::{Counterexample, Outcome, Property};
use ringcheck_state::Encoding;
use std::ops::Range;

/// The configurations that one thread takes in one go.
const CHUNK: usize = 256;

/// Searches the legitimate set `members` for a counterexample to `property`, with all moves.
/// `no-deadlock` and `no-livelock` are about other configurations, and are not allowed here.
pub(crate) fn check<E: Encoding>(
    ring: &Ring<'_, E>,
    members: &[E::Code],
    property: Property,
) -> Result<Option<Counterexample>, Limit> {
    ring.budget.phase(property.name(), None);
    let _memory = ring.budget.reserve(3 * size_of_val(members) as u64)?;
    let set: HashSet<E::Code> = members.iter().copied().collect();
    let legitimate = |code| set.contains(&code);
    let first = |test: &(dyn Fn(E::Code) -> Option<Counterexample> + Sync)| {
        let in_chunk = |chunk: &[E::Code]| match ring.budget.advance(chunk.len() as u64) {
            Ok(()) => chunk.iter().find_map(|&code| test(code)).map(Ok),
            Err(limit) => Some(Err(limit)),
        };
        members
            .par_chunks(CHUNK)
            .find_map_first(in_chunk)
            .transpose()
    };
    let alone = |code| ring.finite_counterexample(&[code]);
    match property {
        Property::Closure => first(&|code| {
            let (next, _) = step_where(ring, code, |next, _| !legitimate(next))?;
            Some(ring.finite_counterexample(&[code, next]))
        }),
        Property::Exclusion => first(&|code| (!ring.has_k_tokens(code)).then(|| alone(code))),
        Property::Silence => first(&|code| (ring.enabled(code) != 0).then(|| alone(code))),
        Property::Fairness | Property::Liveness => {
            let turn = turn(property);
            for process in suspects(ring) {
                let starved =
                    |code| legitimate(code) && ring.processes_where(code, turn) >> process & 1 == 0;
                let roots = |chunk: usize| {
                    members[chunk * CHUNK..]
                        .iter()
                        .take(CHUNK)
                        .copied()
                        .filter(|&code| starved(code))
                };
                let system = Within {
                    system: ring,
                    keep: &starved,
                };
                let clean = SparseMarks::new(ring.budget)?;
                let (fairness, chunks) = (ring.options.fairness, members.len().div_ceil(CHUNK));
                if let Some(found) =
                    find_fair_component(&system, fairness, chunks, roots, &clean, ring.budget)?
                {
                    return Ok(Some(
                        ring.starvation(&ring.short_loop(&found, &starved)?, process),
                    ));
                }
            }
            Ok(None)
        }
        Property::NoDeadlock | Property::NoLivelock => {
            unreachable!("{property} is not about L alone")
        }
    }
}

/// What `fairness` or `liveness` demands of every process infinitely often.
pub(crate) fn turn(property: Property) -> fn(&Outcome) -> bool {
    match property {
        Property::Liveness => |outcome| outcome.live,
        _ => |outcome| outcome.token,
    }
}

/// The processes to test for starvation. Rotation maps a uniform ring, its legitimate set and its
/// fair loops to themselves, so if any process can starve there, process 0 can.
pub(crate) fn suspects<E: Encoding>(ring: &Ring<'_, E>) -> Range<usize> {
    0..if ring.tables.is_uniform() {
        1
    } else {
        ring.n()
    }
}
