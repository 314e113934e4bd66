//! A trace as a message sequence chart: a line for each process, and a row for each step.

use super::story;
use itertools::Itertools;
use maud::{Markup, html};
use ringcheck_quorum::{Action, Message, Process, Trace};

const ROW: usize = 30;
const TOP: usize = 30;
/// The room for the step numbers.
const MARGIN: usize = 30;
/// The room for a step's event, and for each letter of its effect.
const EVENT: usize = 160;
const LETTER: usize = 7;

/// A message between two processes, with the rows in which it is sent and received.
struct Flight {
    message: Message,
    sent: usize,
    received: Option<usize>,
}

fn flights(trace: &Trace) -> Vec<Flight> {
    let mut flights: Vec<Flight> = Vec::new();
    for (row, step) in (1..).zip(&trace.steps) {
        let is_taken = |flight: &&mut Flight| {
            flight.received.is_none() && step.action == Action::Receive(flight.message)
        };
        if let Some(flight) = flights.iter_mut().find(is_taken) {
            flight.received = Some(row);
        }
        let leaving = step
            .sends
            .iter()
            .filter(|message| message.from != message.to);
        flights.extend(leaving.map(|&message| Flight {
            message,
            sent: row,
            received: None,
        }));
    }
    flights
}

/// The chart, with each step told in words beside its row. Each chart of a page has its own `name`.
pub fn sequence_chart(name: &str, trace: &Trace) -> Markup {
    let flights = flights(trace);
    let receivers = flights.iter().map(|flight| flight.message.to);
    let actors = trace.steps.iter().map(|step| step.process);
    let processes = actors.chain(receivers).sorted().dedup().collect_vec();
    let lane = (640 / processes.len()).clamp(64, 150);
    let x =
        |process: Process| MARGIN + lane * processes.partition_point(|&p| p < process) + lane / 2;
    let y = |row: usize| TOP + ROW * row;
    let end = trace.steps.len() + 1;
    let words = MARGIN + lane * processes.len() + 10;
    let effects = trace.steps.iter().map(story::effect).collect_vec();
    let longest = effects.iter().map(String::len).max().unwrap_or(0);
    let (width, height) = (words + EVENT + LETTER * longest, y(end) + ROW);
    let exit_of = |process: Process| {
        let mut steps = trace.steps.iter();
        let exit = steps.position(|step| step.process == process && step.action == Action::Exit);
        exit.map_or(end, |index| index + 1)
    };
    html! {
        svg.sequence viewBox={ "0 0 " (width) " " (height) } width=(width)
            style={ "min-width: " (width * 3 / 4) "px" } role="img" aria-label="Message sequence chart" {
            defs {
                marker id=(name) viewBox="0 0 10 10" refX="14" refY="5" markerWidth="7" markerHeight="7" orient="auto" {
                    path d="M0 1 L10 5 L0 9 z" {}
                }
            }
            @for (row, step) in (1..).zip(&trace.steps) {
                g.row {
                    rect x="0" y=(y(row) - ROW / 2) width=(width) height=(ROW) {}
                    text.count x=(MARGIN - 8) y=(y(row)) { (row) }
                    text.words x=(words) y=(y(row)) { (story::event(step)) }
                    text.words.effect x=(words + EVENT) y=(y(row)) { (effects[row - 1]) }
                }
            }
            @for &process in &processes {
                line.life x1=(x(process)) x2=(x(process)) y1=(TOP) y2=(y(end)) {}
                circle.head cx=(x(process)) cy=(TOP - 12) r="15" {}
                text x=(x(process)) y=(TOP - 12) { (process) }
                @if trace.inside.contains(&process) {
                    text.outcome x=(x(process)) y=(y(end) + 14) { "inside" }
                } @else if trace.waits.iter().any(|wait| wait.process == process) {
                    text.outcome x=(x(process)) y=(y(end) + 14) { "waits" }
                }
            }
            @for (row, step) in (1..).zip(&trace.steps).filter(|(_, step)| step.enters) {
                rect.inside x=(x(step.process) - 5) y=(y(row)) width="10"
                    height=(y(exit_of(step.process)) - y(row)) {}
            }
            @for Flight { message, sent, received } in &flights {
                g class={ "flight " (message.kind) @if received.is_none() { " pending" } } {
                    title { (message) }
                    line x1=(x(message.from)) y1=(y(*sent)) x2=(x(message.to))
                        y2=(y(received.unwrap_or(end))) marker-end={ "url(#" (name) ")" } {}
                }
            }
            @for (row, step) in (1..).zip(&trace.steps) {
                @let (x, y) = (x(step.process), y(row));
                circle.event cx=(x) cy=(y) r="3.5" {}
                @match step.action {
                    Action::Receive(message) => {
                        text class={ "label " (message.kind) } x=(x) y=(y + 12) { (message.content()) }
                    }
                    Action::Request => { text.label x=(x) y=(y - 11) { "requests" } }
                    Action::Exit => { text.label x=(x) y=(y - 11) { "exits" } }
                }
            }
        }
        p.legend.faint {
            "Time runs down. A dashed message is still under way, and a bar marks a process that \
             is inside. Messages to oneself are told only in the words."
        }
    }
}
