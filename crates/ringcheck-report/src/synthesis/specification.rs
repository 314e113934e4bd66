//! A synthesis from a model with holes, or a repair.

use crate::document::{Block, Document, Grid, Section};
use crate::format::{abridged, counted, schedule};
use itertools::Itertools;
use ringcheck_base::Limit;
use ringcheck_proof::Unrealizable;
use ringcheck_synth::{Algorithm, Change, Existence, MoveTable, RingSizes, Synthesis};
use serde_json::{Value, json};
use std::time::Duration;

/// The result in words.
pub fn document(result: &Synthesis) -> Document {
    let request = &result.request;
    let consts = request
        .set
        .iter()
        .map(|(name, value)| format!(", {name} = {value}"))
        .join("");
    let daemon = schedule(request.daemon, request.fairness);
    let search = Section::of("The search", sentences(result));
    let algorithm = result
        .algorithm
        .as_ref()
        .map(|algorithm| algorithm_section(result, algorithm));
    Document {
        title: format!(
            "{}, n = {}{consts}, {daemon}",
            result.model.name(),
            sizes(result)
        ),
        verdict: (result.verdict().into(), result.verdict().into()),
        summary: summary(result),
        sections: algorithm.into_iter().chain([search]).collect(),
    }
}

/// The result, which took this `time`, as one object.
pub fn json(result: &Synthesis, time: Duration) -> Value {
    let Synthesis {
        request, algorithm, ..
    } = result;
    let repair = algorithm.as_ref().filter(|_| request.repair);
    let change = |Change { row, before, after }: &Change| json!({"row": row, "before": before, "after": after});
    let refuted = |refutation: &Unrealizable| {
        json!({
            "sizes": refutation.sizes,
            "self_disabling": refutation.scope.self_disabling,
            "most_changes": refutation.scope.most_changes,
        })
    };
    json!({
        "name": result.model.name(),
        "sizes": sizes(result),
        "set": Value::from_iter(request.set.iter().cloned()),
        "daemon": request.daemon,
        "fairness": request.fairness,
        "self_disabling": request.self_disabling,
        "verdict": result.verdict().to_string(),
        "model": algorithm.as_ref().map(|algorithm| &algorithm.source),
        "rows": result.rows,
        "changes": repair.map(|repair| repair.changes.iter().map(change).collect_vec()),
        "fewest": repair.map(|_| result.is_fewest()),
        "refuted": result.refutation.as_ref().map(refuted),
        "searched": result.searched,
        "skipped": result.skipped,
        "candidates": result.candidates,
        "undecided": result.undecided,
        "passed_up_to": result.passed_up_to,
        "limit": result.limit.as_ref().map(Limit::to_string),
        "seconds": time.as_secs_f64(),
    })
}

/// The sizes that were asked for, as `--n` reads them.
fn sizes(result: &Synthesis) -> String {
    match &result.request.sizes {
        RingSizes::Listed(sizes) => abridged(sizes),
        RingSizes::From(first) => format!("{first}.."),
    }
}

fn summary(result: &Synthesis) -> String {
    let sort = if result.request.self_disabling {
        "self-disabling"
    } else {
        "deterministic"
    };
    let what = if result.request.repair {
        "repair"
    } else {
        "table"
    };
    match (&result.algorithm, result.verdict()) {
        (Some(_), _) if !result.request.repair => "rules for every hole".into(),
        (Some(repair), _) if repair.changes.is_empty() => {
            "it passes as it is, so no row is changed".into()
        }
        (Some(repair), _) => {
            let rank = if result.is_fewest() {
                "the fewest possible"
            } else {
                "which may not be the fewest"
            };
            format!(
                "a repair of {}, {rank}",
                counted(repair.changes.len(), "row")
            )
        }
        (_, Existence::None) => format!("no {sort} {what} works at every size"),
        _ if result.limit.is_some() => "the search met a limit".into(),
        _ => "no candidate is left, but some were neither proved nor refuted".into(),
    }
}

fn sentences(result: &Synthesis) -> Vec<String> {
    let mut sentences = Vec::new();
    if !result.skipped.is_empty() {
        sentences.push(format!(
            "The model rules out n = {}.",
            abridged(&result.skipped)
        ));
    }
    sentences.extend(
        result
            .refutation
            .as_ref()
            .map(|refutation| refuted(result, refutation)),
    );
    if result.verdict() == Existence::None && result.request.self_disabling {
        sentences.push(
            "This covers only the tables in which a move ends its mover's privilege. Without \
             --self-disabling the others are searched too."
                .into(),
        );
    }
    if result.undecided > 0 {
        let candidates = counted(result.undecided, "candidate");
        sentences.push(format!(
            "It set aside {candidates} that it could neither prove nor refute."
        ));
    }
    if let Some(limit) = &result.limit {
        let best = match (result.passed_up_to, result.searched.first()) {
            (Some(n), _) if result.algorithm.is_none() => {
                format!(" The best of them had no flaw up to n = {n}.")
            }
            (None, Some(n)) if result.candidates > 0 => format!(" None of them passed at n = {n}."),
            _ => String::new(),
        };
        sentences.push(format!(
            "It stopped after {}: {limit}.{best}",
            counted(result.candidates, "candidate")
        ));
    }
    if sentences.is_empty() {
        sentences.push(format!("It had {} to choose.", counted(result.rows, "row")));
    }
    sentences
}

fn refuted(result: &Synthesis, refutation: &Unrealizable) -> String {
    let sort = if refutation.scope.self_disabling {
        "self-disabling"
    } else {
        "deterministic"
    };
    let rows = counted(result.rows, "row");
    let tables = match refutation.scope.most_changes {
        Some(0) if !refutation.scope.self_disabling => "The model as it is fails".to_owned(),
        Some(most) => format!("Every {sort} change to at most {most} of the {rows} fails"),
        None => format!("Every {sort} table for the {rows} fails"),
    };
    format!(
        "{tables} at {}n = {}. The proof, of {} and {}, has been checked.",
        if refutation.sizes.len() > 1 {
            "one of "
        } else {
            ""
        },
        abridged(&refutation.sizes),
        counted(refutation.counterexamples.len(), "counterexample"),
        counted(refutation.proof.lemmas(), "lemma"),
    )
}

fn algorithm_section(result: &Synthesis, algorithm: &Algorithm) -> Section {
    let verified = match result.request.sizes {
        RingSizes::Listed(_) => {
            let passed = result
                .searched
                .iter()
                .copied()
                .filter(|n| !result.skipped.contains(n));
            format!(
                "The verifier passes it at n = {}.",
                abridged(&passed.collect_vec())
            )
        }
        RingSizes::From(first) => {
            format!("It is proved for every size from {first} that the model allows.")
        }
    };
    let changes = algorithm
        .changes
        .iter()
        .map(|Change { row, before, after }| format!("Row {row}: was `{before}`, is `{after}`."));
    let mut section = Section::of("The algorithm", [verified].into_iter().chain(changes));
    let variables = result
        .model
        .tree()
        .variables
        .iter()
        .map(|variable| format!("next {}", variable.name.text));
    let grid = |table: &MoveTable| {
        let cells = |values: &[i64], marked| {
            values
                .iter()
                .map(move |value| (value.to_string(), marked))
                .collect_vec()
        };
        let grid = Grid {
            caption: format!(
                "The moves for `{}`. In its other rows a process is not privileged.",
                table.statement
            ),
            header: table
                .inputs
                .iter()
                .cloned()
                .chain(variables.clone())
                .collect(),
            rows: table
                .moves
                .iter()
                .map(|(row, next)| [cells(row, false), cells(next, true)].concat())
                .collect(),
        };
        Block::Grid(grid, String::new())
    };
    section.blocks.extend(algorithm.tables.iter().map(grid));
    section.blocks.push(Block::Source(algorithm.source.clone()));
    section
}
