//! A simulation as text or as JSON. Neither has a verdict.

use crate::execution::{self, Execution, state};
use crate::format::{self, counted, grouped};
use crate::table::{Column, Table};
use crate::text::{Text, Tone, paint};
use crate::{space_time, trace_table};
use itertools::Itertools;
use ringcheck_base::Fairness;
use ringcheck_jobs::Result;
use ringcheck_model::{Daemon, Instance, Process};
use ringcheck_simulate::{Change, End, Options, Simulation};
use serde::Serialize;

/// Whole configurations are printed for rings up to this size.
const LARGEST_SHOWN: usize = 100;

/// The first steps of `simulation`, and how it ended.
pub fn text(instance: &Instance, options: &Options, simulation: &Simulation) -> Result<Text> {
    let mut title = format::title(instance, options.daemon, options.fairness);
    if options.from.is_none() || options.schedule.is_none() {
        title += &format!(", seed {}", options.seed);
    }
    let mut steps = Text::default();
    let mut sentences = vec![ending(instance, options, simulation)];
    let unlisted = simulation.steps - simulation.listed.len() as u64;
    if instance.n() <= LARGEST_SHOWN {
        let execution = Execution::of(instance, &simulation.trace(instance))?;
        steps = trace_table::render_rows(&execution, usize::MAX);
        let last = simulation.last().into_iter().map(state).join(" ");
        let ends = match unlisted {
            0 => returned(&execution),
            _ => Some(format!("It ends in {last}")),
        };
        sentences.extend(ends.map(Text::from));
    } else if !simulation.listed.is_empty() {
        steps = changes(instance, simulation);
    }
    if unlisted > 0 {
        let later = counted(unlisted, "later step");
        steps += format!("  Not listed: {later} (see --show).\n");
    }
    if let Some(step) = simulation.left_at.map(grouped) {
        let sentence = format!("Step {step} left the legitimate set, which breaks closure.");
        sentences.push(paint(Tone::Bad, sentence));
    }
    let caution = "This is one execution; `ringcheck verify` covers them all.";
    sentences.push(paint(Tone::Faint, caution));
    let title = paint(Tone::Strong, title) + "\n";
    Ok(Text::join([title, steps, Text::lines(sentences)], "\n"))
}

/// The space-time diagram of the steps that are listed.
pub fn diagram(instance: &Instance, simulation: &Simulation) -> Result<String> {
    let execution = Execution::of(instance, &simulation.trace(instance))?;
    Ok(space_time::file(&execution))
}

pub(crate) fn ending(instance: &Instance, options: &Options, simulation: &Simulation) -> Text {
    let steps = counted(simulation.steps, "step");
    let spec = instance.spec();
    let settled = match spec.privileges.filter(|_| !spec.declared_legitimate) {
        _ if spec.eventually && !spec.declared_legitimate => "as `eventually` asks".to_owned(),
        Some(k) => format!("at exactly {}", execution::holders(k, spec)),
        None => "legitimate".to_owned(),
    };
    let privileged = counted(simulation.privileged, "privileged process");
    let state = match simulation.settled_since {
        Some(step) => format!("The ring has been {settled} since step {}.", grouped(step)),
        None => format!("The ring is not {settled}; it has {privileged}."),
    };
    Text::from(match &simulation.end {
        End::Legitimate => format!("Legitimate after {steps}. Give --steps to run on."),
        End::Silent => format!("Silent after {steps}: no process is privileged. {state}"),
        End::Deadlock => {
            let sentence = format!("Deadlock after {steps}: no process is privileged.");
            return paint(Tone::Bad, sentence);
        }
        End::LeftAssumption => {
            let step = grouped(simulation.steps - 1);
            return paint(Tone::Bad, format!("Step {step} broke the `assume` lines."));
        }
        End::Done if options.schedule.is_some() => {
            format!("The schedule ended after {steps}. {state}")
        }
        End::Done if options.steps.is_some() => format!("Stopped after {steps}. {state}"),
        End::Done => format!("Stopped after {steps}; give --steps for more. {state}"),
        End::Limit(limit) => format!("Stopped after {steps}: {limit}. {state}"),
    })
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

/// The listed steps, by what they change.
fn changes(instance: &Instance, simulation: &Simulation) -> Text {
    let change = |it: &Change| {
        let rule = instance.rule_name(it.rule);
        trace_table::change(it.process, rule, &state(&it.before), &state(&it.after))
    };
    let declared = instance.spec().declared_legitimate;
    let rows = simulation.listed.iter().enumerate().map(|(number, step)| {
        let moves = trace_table::some_of(step.changes.iter().map(change));
        let remark = (declared && step.settled).then(|| paint(Tone::Faint, "legitimate"));
        [number.to_string(), grouped(step.privileged), moves]
            .map(Text::from)
            .into_iter()
            .chain(remark)
    });
    let columns = [
        Column::right("step"),
        Column::right("privileged"),
        Column::left("move"),
        Column::left(""),
    ];
    Table::new(columns).indented().render(rows)
}

/// Borrowed, not built as a `Value`, which would take many times the ring's own memory.
#[derive(Serialize)]
struct SimulationJson<'a> {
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
    process: Process,
    rule: &'a str,
    state: &'a [i64],
}

/// The line that `--json` prints.
pub fn json<'a>(instance: &'a Instance, options: &Options, simulation: &'a Simulation) -> Text {
    let listed = |change: &'a Change| ListedMove {
        process: change.process,
        rule: instance.rule_name(change.rule),
        state: &change.after,
    };
    Text::json(&SimulationJson {
        model: instance.model().name(),
        n: instance.n(),
        daemon: options.daemon,
        fairness: options.fairness,
        seed: options.seed,
        ended: ended(&simulation.end),
        steps: simulation.steps,
        privileged: simulation.privileged,
        settled_since: simulation.settled_since,
        left_legitimate_at: simulation.left_at,
        variables: instance.variables(),
        from: simulation.first(),
        moves: simulation
            .listed
            .iter()
            .map(|step| step.changes.iter().map(listed).collect())
            .collect(),
        to: simulation.last(),
    })
}

/// The word for `end` in JSON.
pub(crate) fn ended(end: &End) -> &'static str {
    match end {
        End::Legitimate => "legitimate",
        End::Silent => "silent",
        End::Deadlock => "deadlock",
        End::LeftAssumption => "assumption",
        End::Done => "steps",
        End::Limit(_) => "limit",
    }
}
