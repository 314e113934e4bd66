//! A simulation as text or as JSON. Neither has a verdict.

use super::Args;
use super::record::{Change, End, Record};
use super::ring::Ring;
use crate::execution::{self, Execution, state};
use crate::format::{counted, grouped};
use crate::status::Result;
use crate::table::{Column, Table};
use crate::terminal::{Tone, paint};
use crate::{load, trace_table};
use itertools::Itertools;
use ringcheck_base::Fairness;
use ringcheck_model::{Daemon, Firing, Trace};
use serde::Serialize;

/// Whole configurations are printed for rings up to this size.
const LARGEST_SHOWN: usize = 100;

pub fn print_text(args: &Args, ring: &Ring, record: &Record, end: &End) -> Result<()> {
    let (instance, model) = (ring.instance, ring.instance.model());
    let mut title = load::title(
        instance,
        args.overrides.daemon(model),
        args.overrides.fairness(model),
    );
    if args.from.is_none() || args.schedule.is_none() {
        title += &format!(", seed {}", args.seed);
    }
    let mut text = paint(Tone::Strong, title) + "\n\n";
    let mut sentences = vec![ending(args, ring, record, end)];
    let unlisted = record.steps - record.listed.len() as u64;
    if ring.n() <= LARGEST_SHOWN {
        let execution = Execution::of(instance, &trace(ring, record))?;
        text += &trace_table::render_rows(&execution, usize::MAX);
        match unlisted {
            0 => sentences.extend(returned(&execution)),
            _ => {
                let states = (0..ring.n())
                    .map(|process| state(ring.state(process)))
                    .join(" ");
                sentences.push(format!("It ends in {states}"));
            }
        }
    } else if !record.listed.is_empty() {
        text += &changes(ring, record);
    }
    if unlisted > 0 {
        text += &format!(
            "  Not listed: {} (see --show).\n",
            counted(unlisted, "later step")
        );
    }
    if let Some(step) = record.left_at {
        let sentence = format!(
            "Step {} left the legitimate set, which breaks closure.",
            grouped(step)
        );
        sentences.push(paint(Tone::Bad, sentence));
    }
    sentences.push(paint(
        Tone::Faint,
        "This is one execution; `ringcheck verify` covers them all.",
    ));
    outln!("{}\n\n{}", text.trim_end(), sentences.join("\n"));
    Ok(())
}

fn ending(args: &Args, ring: &Ring, record: &Record, end: &End) -> String {
    let steps = counted(record.steps, "step");
    let spec = ring.instance.spec();
    let settled = match spec.privileges.filter(|_| !spec.declared_legitimate) {
        Some(k) => format!("at exactly {}", execution::holders(k, spec)),
        None => "legitimate".to_owned(),
    };
    let privileged = counted(ring.privileged().len(), "privileged process");
    let state = match record.settled_since {
        Some(step) => format!("The ring has been {settled} since step {}.", grouped(step)),
        None => format!("The ring is not {settled}; it has {privileged}."),
    };
    match end {
        End::Legitimate => format!("Legitimate after {steps}. Give --steps to run on."),
        End::Silent => format!("Silent after {steps}: no process is privileged. {state}"),
        End::Deadlock => paint(
            Tone::Bad,
            format!("Deadlock after {steps}: no process is privileged."),
        ),
        End::Done if args.schedule.is_some() => {
            format!("The schedule ended after {steps}. {state}")
        }
        End::Done if args.steps.is_some() => format!("Stopped after {steps}. {state}"),
        End::Done => format!("Stopped after {steps}; give --steps for more. {state}"),
        End::Limit(limit) => format!("Stopped after {steps}: {limit}. {state}"),
    }
}

/// Says so if an execution ends where it began, or in a rotation of that.
fn returned(execution: &Execution) -> Option<String> {
    let [first, .., last] = &execution.frames[..] else {
        return None;
    };
    Some(
        match (0..first.states.len()).find(|&turn| first.turns_into(last, turn))? {
            0 => "It ends where it began.".to_owned(),
            turn => format!(
                "It ends where it began, {}.",
                execution::turned(turn, first.states.len())
            ),
        },
    )
}

/// The first configuration, process by process.
fn start<'a>(ring: &Ring, record: &'a Record) -> Vec<&'a [i64]> {
    let variables = record.start.len() / ring.n();
    (0..ring.n())
        .map(|process| &record.start[process * variables..][..variables])
        .collect()
}

/// The listed steps, with every configuration in full.
fn trace(ring: &Ring, record: &Record) -> Trace {
    let mut configuration = start(ring, record).into_iter().map(Vec::from).collect_vec();
    let (mut configurations, mut steps) = (vec![configuration.clone()], Vec::new());
    for step in &record.listed {
        let fire = |change: &Change| {
            configuration[change.process].clone_from(&change.after);
            Firing {
                process: change.process,
                rule: ring.instance.rule_name(change.rule).to_owned(),
            }
        };
        steps.push(step.changes.iter().map(fire).collect());
        configurations.push(configuration.clone());
    }
    Trace {
        variables: ring.instance.variables(),
        configurations,
        steps,
        loop_start: None,
    }
}

/// The listed steps, by what they change.
fn changes(ring: &Ring, record: &Record) -> String {
    let change = |Change {
                      process,
                      rule,
                      before,
                      after,
                  }: &Change| {
        trace_table::change(
            *process,
            ring.instance.rule_name(*rule),
            &state(before),
            &state(after),
        )
    };
    let declared = ring.instance.spec().declared_legitimate;
    let rows = record.listed.iter().enumerate().map(|(number, step)| {
        let moves = trace_table::some_of(step.changes.iter().map(change));
        let remark = (declared && step.settled).then(|| paint(Tone::Faint, "legitimate"));
        [number.to_string(), grouped(step.privileged), moves]
            .into_iter()
            .chain(remark)
            .collect()
    });
    let columns = [
        Column::right("step"),
        Column::right("privileged"),
        Column::left("move"),
        Column::left(""),
    ];
    Table::new(columns).indented().render(&rows.collect_vec())
}

/// Borrowed, not built as a `Value`, which would take many times the ring's own memory.
#[derive(Serialize)]
struct Line<'a> {
    model: &'a str,
    n: usize,
    daemon: Daemon,
    fairness: Fairness,
    seed: u64,
    ended: &'static str,
    steps: u64,
    privileged: usize,
    settled_since: Option<u64>,
    left_legitimate_at: Option<u64>,
    variables: Vec<String>,
    from: Vec<&'a [i64]>,
    moves: Vec<Vec<ListedMove<'a>>>,
    to: Vec<&'a [i64]>,
}

#[derive(Serialize)]
struct ListedMove<'a> {
    process: usize,
    rule: &'a str,
    state: &'a [i64],
}

pub fn print_json<'a>(args: &Args, ring: &'a Ring, record: &'a Record, end: &End) {
    let (instance, model) = (ring.instance, ring.instance.model());
    let listed = |change: &'a Change| ListedMove {
        process: change.process,
        rule: instance.rule_name(change.rule),
        state: &change.after,
    };
    let line = Line {
        model: model.name(),
        n: ring.n(),
        daemon: args.overrides.daemon(model),
        fairness: args.overrides.fairness(model),
        seed: args.seed,
        ended: match end {
            End::Legitimate => "legitimate",
            End::Silent => "silent",
            End::Deadlock => "deadlock",
            End::Done => "steps",
            End::Limit(_) => "limit",
        },
        steps: record.steps,
        privileged: ring.privileged().len(),
        settled_since: record.settled_since,
        left_legitimate_at: record.left_at,
        variables: instance.variables(),
        from: start(ring, record),
        moves: record
            .listed
            .iter()
            .map(|step| step.changes.iter().map(listed).collect())
            .collect(),
        to: (0..ring.n()).map(|process| ring.state(process)).collect(),
    };
    outln!(
        "{}",
        serde_json::to_string(&line).expect("a line is plain data")
    );
}
