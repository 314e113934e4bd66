//! The viewer of an execution: its data, and the frame that the script draws in.

use super::rules::{self, MoveDetails, RuleCards};
use crate::execution::{Execution, turned};
use crate::format::counted;
use crate::{space_time, svg};
use maud::{Markup, html};
use ringcheck_jobs::Result;
use ringcheck_model::{Instance, Process};
use serde::Serialize;

/// parts.js declares the same types.
#[derive(Serialize)]
struct Data<'a> {
    variables: Vec<String>,
    frames: Vec<FrameData<'a>>,
    readings: Vec<&'a MoveDetails>,
    loop_start: Option<usize>,
    /// The steps of a round, if the loop is made of rounds.
    period: Option<usize>,
    /// How each round lies to the first, in words.
    turns: Vec<String>,
}

#[derive(Serialize)]
struct FrameData<'a> {
    states: &'a [String],
    privileged: &'a [Process],
    tokens: &'a [Process],
    /// Each mover, its rule, and the index of its reading.
    moves: Vec<(Process, &'a str, usize)>,
    by_rule: String,
    remark: String,
}

/// The ring beside the mover's rule, above the space-time diagram. `subject` names the download.
pub fn viewer(instance: &Instance, execution: &Execution, subject: &str) -> Result<Markup> {
    let (n, last) = (instance.n(), execution.frames.len() - 1);
    let (mut rules, mut frames) = (RuleCards::new(instance), Vec::new());
    for (step, frame) in execution.frames.iter().enumerate() {
        let moves = frame.moves.iter().map(|(process, rule)| {
            let reading = rules.read(frame, &execution.frames[step + 1], *process, rule)?;
            Ok((*process, rule.as_str(), reading))
        });
        frames.push(FrameData {
            states: &frame.states,
            privileged: &frame.privileged,
            tokens: &frame.tokens,
            moves: moves.collect::<Result<_>>()?,
            by_rule: frame.moves_by_rule(),
            remark: execution.remarks(step, last, None),
        });
    }
    let (fold, _) = execution.folded();
    let turns = fold.iter().flat_map(|fold| {
        (0..execution.looped().len() / fold.period).map(|round| match round * fold.turn % n {
            0 => "not turned".to_owned(),
            turn => turned(turn, n),
        })
    });
    let data = Data {
        variables: instance.variables(),
        frames,
        readings: rules.readings(),
        loop_start: execution.loop_start,
        period: fold.as_ref().map(|fold| fold.period),
        turns: turns.collect(),
    };
    let json = serde_json::to_string(&data).expect("an execution is plain data");
    let model = instance.model();
    let name = format!("{}-{n}-{subject}", model.name());
    Ok(html! {
        div.viewer.still[last == 0] tabindex="0" role="group" aria-label="Execution viewer" data-execution=(json) {
            div.stage {
                div.controls {
                    button data-go="first" title="Home" { "First" }
                    button data-go="back" title="Left arrow key" { "← Back" }
                    button data-go="play" { "Play" }
                    button data-go="next" title="Right arrow key" { "Next →" }
                    button data-go="last" title="End" { "Last" }
                    input type="range" max=(last) value="0" autocomplete="off" aria-label="Step";
                    span.position {}
                    span.keys.faint { "The keys " kbd { "←" } " " kbd { "→" } " step too" }
                }
                svg.ring viewBox="-200 -200 400 400" role="img" aria-label="The ring" {}
                div.reading {
                    p.caption aria-live="polite" {}
                    p.place.faint {}
                    div {
                        label { "Show the rule of " select autocomplete="off" {} }
                        p.view {}
                    }
                    @if last == 0 { (rules::all(model)) } @else { (rules.cards()) }
                }
            }
            @if let Some(fold) = &fold {
                p {
                    "The loop is " (data.turns.len()) " rounds of " (counted(fold.period, "step"))
                    ". Each is the one before it, " (turned(fold.turn, n)) ". A line marks where a round starts."
                }
            }
            div.diagram {}
            div.sheets {}
            p.legend {
                span { span.key.privileged {} " privileged" span.starred { " (*)" } }
                @if last > 0 { span { span.key.privileged.mover {} " moves next" } }
                @if execution.has_token { span { span.token {} " token" } }
                @if execution.loop_start.is_some() { span { span.key.looped {} " the loop" } }
                span.faint { "A state is " code { (execution.legend) } "." }
                (svg::download(&name, &space_time::file(execution)))
            }
            noscript { "The viewer needs JavaScript." }
        }
    })
}
