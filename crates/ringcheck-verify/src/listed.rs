//! Decides obligations on a region that is small enough to list.

use crate::ledger::Answer;
use crate::transitions::Transitions;
use hashbrown::HashSet;
use rayon::prelude::*;
use ringcheck_explore::{SparseMarks, Within, find_fair_component, step_where};
use ringcheck_model::{Forbidden, Obligation, Selection};
use ringcheck_state::Encoding;

/// The configurations that one thread takes in one go.
const CHUNK: usize = 256;

/// Decides `obligation`, whose region consists of `members`, with all steps.
pub(crate) fn decide<E: Encoding>(
    ring: &Transitions<'_, E>,
    members: &[E::Code],
    obligation: Obligation,
) -> Answer {
    let set: HashSet<E::Code> = members.iter().copied().collect();
    let first = |test: &(dyn Fn(E::Code) -> Answer + Sync)| {
        let in_chunk = |chunk: &[E::Code]| match ring.job.budget.advance(chunk.len() as u64) {
            Ok(()) => chunk.iter().find_map(|&code| test(code).transpose()),
            Err(limit) => Some(Err(limit)),
        };
        let found = members.par_chunks(CHUNK).find_map_first(in_chunk);
        found.transpose()
    };
    match obligation {
        Obligation::Empty(Forbidden::Configurations(selection)) => first(&|code| {
            let found = ring.has_count(code, selection.count)
                && (selection.starving.is_none() || ring.starving(code, selection) != 0);
            found
                .then(|| ring.lone_configuration(code, selection))
                .transpose()
        }),
        Obligation::Empty(Forbidden::StepsOutOf(region)) => first(&|code| {
            let leaves = |next, _| !set.contains(&next) && ring.leaving_counts(region, next);
            Ok(step_where(ring, code, leaves).map(|(next, _)| ring.lone_step(code, next)))
        }),
        Obligation::NoLoop(selection) => fair_loop(ring, members, &set, selection),
    }
}

fn fair_loop<E: Encoding>(
    ring: &Transitions<'_, E>,
    members: &[E::Code],
    set: &HashSet<E::Code>,
    selection: Selection,
) -> Answer {
    let (fairness, budget) = (ring.job.options.fairness, ring.job.budget);
    for process in ring.suspects(selection) {
        let keep = |code| {
            set.contains(&code)
                && ring.has_count(code, selection.count)
                && process.is_none_or(|process| ring.starving(code, selection) >> process & 1 == 1)
        };
        let roots = |chunk: usize| {
            let chunk = members[chunk * CHUNK..].iter().take(CHUNK);
            chunk.copied().filter(|&code| keep(code))
        };
        let system = Within {
            system: ring,
            keep: &keep,
        };
        let (chunks, clean) = (members.len().div_ceil(CHUNK), SparseMarks::default());
        if let Some(found) = find_fair_component(&system, fairness, chunks, roots, &clean, budget)?
        {
            let found = ring.short_loop(ring, &found, &keep)?;
            return ring.endless(&found, selection, process).map(Some);
        }
    }
    Ok(None)
}
