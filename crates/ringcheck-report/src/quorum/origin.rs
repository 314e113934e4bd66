//! How some sets were made or read, in words.

use super::listed;
use crate::format::counted;
use itertools::Itertools;
use ringcheck_quorum::{Block, Construction, NamedQuorums, Origin, Process, Quorums, braces};
use serde_json::{Value, json};

/// The cure for sets that lack only their owners.
pub const INCLUDE_SELF: &str =
    "the sets would meet if each process were in its own; --include-self adds it";

/// What a reader should know about how the sets came about.
pub fn note(system: &NamedQuorums) -> Option<String> {
    let mut sentences = match &system.origin {
        Origin::Scheme(construction) => Vec::from_iter(made(construction, system)),
        Origin::File(block) => read(block, &system.quorums),
        Origin::Size => Vec::new(),
    };
    if system.self_added {
        sentences.push("Each process has been added to its own set.".into());
    }
    (!sentences.is_empty()).then(|| sentences.join(" "))
}

fn made(construction: &Construction, system: &NamedQuorums) -> Option<String> {
    let size = system.quorums.set(1).len();
    Some(match *construction {
        Construction::Shared => return None,
        Construction::Arrangement { mended_with, .. } => format!(
            "The last row also asks process {}, or it would not meet the row above.",
            mended_with?
        ),
        Construction::Plane { order } => {
            format!("The sets are the lines of the projective plane of order {order}.")
        }
        Construction::Cover { lower_bound } if lower_bound == size => {
            "The sets are the shifts of R_1, a smallest difference cover.".into()
        }
        Construction::Cover { lower_bound } => format!(
            "The sets are the shifts of R_1, a difference cover of {size} members. \
             It is not proved smallest: a cover needs at least {lower_bound}."
        ),
    })
}

fn read(block: &Block, quorums: &Quorums) -> Vec<String> {
    let (first, last) = block.lines.clone().into_inner();
    let arbiters = [quorums.arbiters().start(), quorums.arbiters().end()].map(|&a| quorums.site(a));
    let others = quorums.n() as Process - 1;
    let may_be_count = !block.is_labelled
        && quorums.sets()[0] == [others]
        && others > 1
        && quorums.sets().iter().all(|set| set.last() <= Some(&others));
    let sentences = [
        (
            block.skipped > 0,
            format!(
                "The sets are lines {first} to {last}, and {} left aside.",
                match block.skipped {
                    1 => "1 line is".into(),
                    skipped => counted(skipped, "line") + " are",
                }
            ),
        ),
        (
            block.has_id_column,
            "The first column numbers the sets.".into(),
        ),
        (
            *quorums.processes().start() == 0,
            "The processes are numbered from 0.".into(),
        ),
        (
            quorums.has_separate_arbiters(),
            format!(
                "The members are separate arbiters, {}.",
                arbiters.iter().dedup().format(" to ")
            ),
        ),
        (
            may_be_count,
            format!(
                "Line {first} is read as a set; if it is the number of sets, start it with `#`."
            ),
        ),
    ];
    let true_ones = sentences.into_iter().filter(|&(applies, _)| applies);
    true_ones.map(|(_, sentence)| sentence).collect()
}

/// The first line and the last that hold a file's sets. A scheme has null.
pub fn lines(system: &NamedQuorums) -> Value {
    match &system.origin {
        Origin::File(block) => json!([block.lines.start(), block.lines.end()]),
        _ => Value::Null,
    }
}

/// The numbers of the first separate arbiter and the last, or null.
pub fn separate_arbiters(quorums: &Quorums) -> Value {
    let (first, last) = quorums.arbiters().into_inner();
    json!(quorums.has_separate_arbiters().then_some([first, last]))
}

/// `R_2 = {2, 3, 5}`, cut short if it is long.
pub fn equation(letter: char, process: Process, set: &[Process]) -> String {
    match set.len() {
        ..=16 => format!("{letter}_{process} = {}", braces(set)),
        _ => format!("{letter}_{process} = {{{}}}", listed(set)),
    }
}
