//! Expected steps and the chance of having stabilized: in words, in cells, as JSON and as a curve.

use super::histogram::PLOT;
use crate::execution::state;
use crate::format::{counted, grouped, tick};
use crate::table::Column;
use crate::text::Text;
use itertools::Itertools;
use maud::{Markup, html};
use ringcheck_base::Verdict;
use ringcheck_jobs::Run;
use ringcheck_model::{Firing, Member};
use ringcheck_verify::{ExpectedSteps, Interval};
use serde_json::{Value, json};

/// The most points that a curve is drawn through.
const MOST_POINTS: usize = 320;
/// The curve has a mark where it reaches each of these, and at its end.
const MILESTONES: [f64; 3] = [0.5, 0.9, 0.99];
/// The most members of an end component that a page lists.
const MOST_MEMBERS: usize = 200;

/// The seven leading digits of a narrow interval, or else its ends, rounded outwards.
fn number(Interval { low, high }: Interval) -> String {
    let digits = |value: f64| match format!("{value:.6e}").parse().expect("it is a number") {
        rounded @ (0.0 | 1e-6..1e15) => f64::to_string(&rounded),
        rounded => format!("{rounded:e}"),
    };
    // The allowance for underflow is not worth showing.
    if high - low <= 1e-6 * low + 1e-200 {
        return digits(if low == 0.0 { low } else { low.midpoint(high) });
    }
    let low = digits(low * (1.0 - 1e-6));
    match high.is_finite() {
        true => format!("between {low} and {}", digits(high * (1.0 + 1e-6))),
        false => format!("at least {low}"),
    }
}

/// What the verdicts mean where chance has a say.
pub fn meaning(run: &Run) -> Option<String> {
    let sentence = "Verdicts hold with probability 1: a loop counts only if no coin can end it.";
    let by_chance = run.instance.spec().by_chance(run.options.daemon);
    by_chance.then(|| sentence.to_owned())
}

/// A sentence on each measure that was asked for.
pub fn sentences(run: &Run) -> Vec<String> {
    let (chances, mut sentences) = (&run.report.chances, Vec::new());
    let expected =
        |steps: &str| format!("Worst expected steps to reach the legitimate set: {steps}.");
    match &chances.expected {
        None => {}
        Some(ExpectedSteps::Bounded(steps)) => {
            sentences.push(expected(&number(steps.worst)));
            sentences.extend(steps.start.iter().map(|start| {
                let states = start.iter().map(|values| state(values)).join(" ");
                format!("A start that takes them: {states}")
            }));
            sentences.push(format!("The mean over all starts: {}.", number(steps.mean)));
        }
        Some(ExpectedSteps::Unbounded) => sentences.push(expected(
            "unbounded, as a deadlock or an end component (fair or not) lies outside it",
        )),
        Some(ExpectedSteps::Unknown(_, None)) => sentences.push(expected("unknown")),
        Some(ExpectedSteps::Unknown(_, Some(steps))) => {
            sentences.push(expected(&format!("unknown, but {}", number(steps.worst))));
        }
    }
    sentences.extend(
        run.options
            .within
            .zip(chances.within.as_ref())
            .map(|(steps, within)| {
                let chance = within
                    .as_ref()
                    .map_or("unknown".to_owned(), |&chance| number(chance));
                let steps = counted(steps, "step");
                format!(
                    "Least probability of reaching the legitimate set within {steps}: {chance}."
                )
            }),
    );
    sentences
}

/// The cells of a row of the table.
pub fn cells(run: &Run) -> Vec<(Column, Text)> {
    let column = |title: &str| Column::right(title).at_least("1.234567e-10".len());
    let (chances, mut cells) = (&run.report.chances, Vec::new());
    if let Some(expected) = &chances.expected {
        let both: [Text; 2] = match expected {
            ExpectedSteps::Bounded(steps) => [steps.worst, steps.mean].map(|it| number(it).into()),
            ExpectedSteps::Unbounded => ["unbounded"; 2].map(Text::from),
            ExpectedSteps::Unknown(..) => [Verdict::Unknown; 2].map(Text::from),
        };
        cells.extend(["expected steps", "mean"].map(column).into_iter().zip(both));
    }
    if let Some((steps, within)) = run.options.within.zip(chances.within.as_ref()) {
        let cell = within
            .as_ref()
            .map_or(Verdict::Unknown.into(), |&it| number(it).into());
        cells.push((column(&format!("within {steps}")), cell));
    }
    cells
}

/// Adds the measures to the JSON of `run`. Null means unbounded, so what is unknown says so.
pub fn fields(run: &Run, line: &mut Value) {
    let interval = |Interval { low, high }| json!({ "low": low, "high": high });
    let chances = &run.report.chances;
    if let Some(expected) = &chances.expected {
        [line["expected_steps"], line["mean_expected_steps"]] = match expected {
            ExpectedSteps::Bounded(steps) => [steps.worst, steps.mean].map(interval),
            ExpectedSteps::Unbounded => [Value::Null, Value::Null],
            ExpectedSteps::Unknown(..) => ["unknown"; 2].map(Value::from),
        };
    }
    match &chances.expected {
        Some(ExpectedSteps::Bounded(steps)) => line["worst_start"] = json!(steps.start),
        Some(ExpectedSteps::Unknown(limit, so_far)) => {
            line["steps_reason"] = json!(limit.to_string());
            if let Some(steps) = so_far {
                line["expected_steps_so_far"] = interval(steps.worst);
            }
        }
        _ => {}
    }
    match &chances.within {
        None => {}
        Some(Ok(chance)) => line["within"] = interval(*chance),
        Some(Err(limit)) => {
            line["within"] = json!("unknown");
            line["within_reason"] = json!(limit.to_string());
        }
    }
}

/// The page's section with the curve, if there is one.
pub fn section(run: &Run) -> Markup {
    let curve = &run.report.chances.curve;
    let [left, top, width, height] = PLOT;
    let last = curve.len().saturating_sub(1);
    let x = |steps: usize| format!("{:.1}", left + width * steps as f64 / last.max(1) as f64);
    let y = |chance: f64| format!("{:.1}", top + height * (1.0 - chance));
    let drawn = (0..last)
        .step_by(curve.len().div_ceil(MOST_POINTS).max(1))
        .chain([last]);
    let point = |steps: usize| format!("{},{}", x(steps), y(curve[steps].low));
    let reached = |chance: f64| curve.iter().position(|it| it.high >= chance);
    let milestones = MILESTONES.into_iter().filter_map(reached).chain([last]);
    let milestones = milestones.dedup().collect_vec();
    let told =
        |&steps: &usize| format!("{} after {}", number(curve[steps]), counted(steps, "step"));
    html! {
        @if !curve.is_empty() {
            section {
                h2 { "The chance of having stabilized" }
                p { "For each number of steps, it is the least over the starts and the daemon's choices." }
                svg.chart viewBox="0 0 760 248" role="img" aria-label="Probability by steps" {
                    text x=(left - 8.0) y="10" text-anchor="end" { "probability" }
                    @for chance in [0.0, 0.25, 0.5, 0.75, 1.0] {
                        line x1=(left) x2=(left + width) y1=(y(chance)) y2=(y(chance)) {}
                        text x=(left - 8.0) y=(y(chance)) dy="4" text-anchor="end" { (chance) }
                    }
                    polyline points=(drawn.clone().map(point).join(" ")) {}
                    @for steps in drawn {
                        circle cx=(x(steps)) cy=(y(curve[steps].low)) r="4" {
                            title { (counted(steps, "step")) ": " (number(curve[steps])) }
                        }
                    }
                    g.marked {
                        @for &steps in &milestones { circle cx=(x(steps)) cy=(y(curve[steps].low)) r="4" {} }
                    }
                    @for steps in (0..=last).step_by(tick(last as u64, 12)) {
                        text x=(x(steps)) y=(top + height + 16.0) text-anchor="middle" { (grouped(steps)) }
                    }
                    text x=(left + width / 2.0) y=(top + height + 38.0) text-anchor="middle" { "steps" }
                }
                p { "At the marks, it is " (milestones.iter().map(told).join("; ")) "." }
            }
        }
    }
}

/// The configurations of an end component, with the steps by which the daemon stays in it.
pub fn end_component(members: &[Member]) -> Markup {
    let step = |firings: &Vec<Firing>| {
        let moves = firings
            .iter()
            .map(|it| format!("{} at {}", it.rule, it.process));
        moves.format(" + ").to_string()
    };
    html! {
        @if let Some(first) = members.first() {
            details {
                summary { "The end component, of " (counted(members.len(), "configuration")) }
                table {
                    tr {
                        th { "configuration" }
                        @if !first.choices.is_empty() { th { "the daemon's steps there, taken in turn" } }
                    }
                    @for member in members.iter().take(MOST_MEMBERS) {
                        tr {
                            td { code { (member.configuration.iter().map(|values| state(values)).join(" ")) } }
                            td { code { (member.choices.iter().map(step).join("; ")) } }
                        }
                    }
                }
                @if members.len() > MOST_MEMBERS { p.faint { "These are the first " (MOST_MEMBERS) "." } }
            }
        }
    }
}
