//! Decides obligations on a region that is small enough to list.

use crate::ledger::Searched;
use crate::split::Cut;
use crate::transitions::Transitions;
use hashbrown::HashSet;
use rayon::prelude::*;
use ringcheck_explore::{SparseMarks, Within, find_fair_component, step_where};
use ringcheck_model::{Forbidden, Obligation, Selection};
use ringcheck_state::Encoding;

/// The configurations that one thread takes in one go.
const CHUNK: usize = 256;

/// Decides `obligation`, whose region consists of `members`. It is `sound` to split the steps of
/// a loop where no step leaves L or the assumption.
pub(crate) fn decide<E: Encoding>(
    ring: &Transitions<'_, E>,
    members: &[E::Code],
    obligation: Obligation,
    sound: bool,
) -> Searched {
    let set: HashSet<E::Code> = members.iter().copied().collect();
    let first = |test: &(dyn Fn(E::Code) -> Searched + Sync)| {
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
                && (selection.starving.is_none() || !ring.starving(code, selection).is_empty());
            found
                .then(|| ring.lone_configuration(code, selection))
                .transpose()
        }),
        Obligation::Empty(Forbidden::StepsOutOf(region)) => first(&|code| {
            let leaves = |next, _| !set.contains(&next) && ring.leaving_counts(region, next);
            Ok(step_where(&ring.reaching(), code, leaves).map(|step| ring.lone_step(code, step)))
        }),
        Obligation::NoLoop(selection) => fair_loop(ring, members, &set, selection, sound),
    }
}

fn fair_loop<E: Encoding>(
    ring: &Transitions<'_, E>,
    members: &[E::Code],
    set: &HashSet<E::Code>,
    selection: Selection,
    sound: bool,
) -> Searched {
    let (chunks, budget) = (members.len().div_ceil(CHUNK), ring.job.budget);
    for process in ring.suspects(selection) {
        let keep = |code| {
            set.contains(&code)
                && ring.has_count(code, selection.count)
                && process.is_none_or(|process| ring.starving(code, selection).contains(process))
        };
        let roots = |chunk: usize| {
            let chunk = members[chunk * CHUNK..].iter().take(CHUNK);
            chunk.copied().filter(|&code| keep(code))
        };
        let mut search = |cut, fairness| {
            let (system, keep) = (&ring.cut(cut), &keep);
            let clean = SparseMarks::default();
            find_fair_component(
                &Within { system, keep },
                fairness,
                chunks,
                roots,
                &clean,
                budget,
            )
        };
        let cut = Cut::for_loops(sound && selection.count.is_none(), process);
        if let Some(found) = ring.find_loop(cut, &mut search)? {
            let found = ring.short_loop(&found, &keep)?;
            return ring.endless(&found, selection, process).map(Some);
        }
    }
    Ok(None)
}
