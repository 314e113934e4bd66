//! An execution as a space-time diagram in SVG: a column for each process, and a row for each step.
//!
//! A loop that repeats under rotation is cut to its first round. Nothing else is left out: where the
//! states would be too many to read, the diagram keeps every step and shows only the marks.

use crate::execution::{Execution, Frame};
use crate::format::{grouped, tick};
use crate::svg::{self, BLUE, FAINT, INK, MOVER, PRIVILEGED, RED};
use itertools::Itertools;
use maud::{Markup, html};
use ringcheck_model::Process;

/// The most processes times steps that a command draws on request.
pub const MOST_CELLS: u64 = 1_000_000;
/// The most rows and columns of a diagram that writes the states out.
const MOST_ROWS: usize = 200;
const MOST_COLUMNS: usize = 64;
const ROW: i32 = 18;
/// The room for one letter.
const LETTER: i32 = 7;
/// The room for the step numbers.
const MARGIN: i32 = 56;
/// The width and the height of a diagram of marks.
const PLOT: (i32, i32) = (480, 560);

/// The diagram as a file of its own.
pub fn file(execution: &Execution) -> String {
    let (fold, last) = execution.folded();
    let frames = &execution.frames[..=last];
    let written = frames.len() <= MOST_ROWS && frames[0].states.len() <= MOST_COLUMNS;
    let (drawing, (width, bottom)) = match written {
        true => states(execution, frames),
        false => marks(execution, frames),
    };
    let states = match written {
        true => format!("A state is {}.", execution.legend),
        false => "The states are too many to write out.".to_owned(),
    };
    let notes = [states].into_iter();
    let notes = notes.chain(fold.map(|fold| execution.rounds(&fold)));
    let notes = notes.collect_vec();
    let swatch =
        |fill, stroke| html! { rect y="-10" width="12" height="12" fill=(fill) stroke=(stroke) {} };
    let keys = [
        Some((swatch(PRIVILEGED, "none"), "privileged")),
        (last > 0).then(|| {
            (
                swatch(if written { PRIVILEGED } else { MOVER }, MOVER),
                "moves next",
            )
        }),
        (execution.has_token).then(|| {
            (
                html! { circle cx="6" cy="-4" r="3" fill=(BLUE) {} },
                "token",
            )
        }),
        (execution.loop_start).map(|_| {
            (
                html! { rect x="5" y="-10" width="3" height="12" fill=(RED) {} },
                "the loop",
            )
        }),
    ];
    let keys = keys.into_iter().flatten().collect_vec();
    let line = |line: usize| bottom + ROW * (line as i32 + 1) + 4;
    let width = (notes.iter().map(|note| 8 + room(note)))
        .fold(width.max(8 + 96 * keys.len() as i32), i32::max);
    let drawing = html! {
        g fill=(INK) {
            (drawing)
            g text-anchor="start" {
                @for (x, (key, meaning)) in (8..).step_by(96).zip(&keys) {
                    g transform={ "translate(" (x) " " (line(0)) ")" } { (key) text x="17" { (meaning) } }
                }
                @for (index, note) in notes.iter().enumerate() { text x="8" y=(line(index + 1)) { (note) } }
            }
        }
    };
    svg::file(
        "Space-time diagram",
        -ROW - 4,
        (width, line(notes.len()) + ROW + 12),
        drawing,
    )
}

/// The width of `words` at most.
fn room(words: &str) -> i32 {
    let letter = |letter: char| match letter {
        ' ' | '.' | ',' | ';' | 'i' | 'l' | 't' => 4,
        'A'..='Z' | 'm' | 'w' => 11,
        _ => LETTER,
    };
    words.chars().map(letter).sum()
}

/// The table of states, with its width and height.
fn states(execution: &Execution, frames: &[Frame]) -> (Markup, (i32, i32)) {
    let (fold, last) = execution.folded();
    let n = frames[0].states.len();
    let widest = |texts: &[String]| texts.iter().map(|text| room(text)).fold(0, i32::max);
    let states = frames.iter().map(|frame| widest(&frame.states));
    let padding = if execution.has_token { 20 } else { 10 };
    let column = states.fold(room(&format!("p{n}")), i32::max) + padding;
    let x = |process: Process| MARGIN + column * process.index() as i32;
    let moves = frames[..last]
        .iter()
        .map(Frame::moves_by_rule)
        .collect_vec();
    let remarks = (0..=last).map(|step| execution.remarks(step, last, fold.as_ref()));
    let remarks = remarks.collect_vec();
    let heading = if last > 0 { "next move" } else { "" };
    let moves_at = x(Process(n)) + 10;
    let remarks_at = moves_at + widest(&moves).max(room(heading)) + 8;
    let y = |step: usize| ROW * step as i32;
    let cell = |process: Process, fill, stroke: Option<&str>| {
        html! { rect x=(x(process) + 1) y="1" width=(column - 2) height=(ROW - 2) fill=(fill) stroke=[stroke] {} }
    };
    let drawing = html! {
        g fill=(FAINT) {
            text x=(MARGIN - 12) y="-6" text-anchor="end" { "step" }
            @for process in Process::all(n) { text x=(x(process) + column / 2) y="-6" { "p" (process) } }
            text x=(moves_at) y="-6" text-anchor="start" { (heading) }
        }
        @if let Some(start) = execution.loop_start {
            rect x=(MARGIN - 6) y=(y(start)) width="3" height=(y(last + 1 - start)) fill=(RED) {}
        }
        @for (step, frame) in frames.iter().enumerate() {
            g transform={ "translate(0 " (y(step)) ")" } {
                text x=(MARGIN - 12) y="13" text-anchor="end" fill=(FAINT) { (step) }
                @for &process in &frame.privileged {
                    (cell(process, PRIVILEGED, (step < last && frame.is_mover(process)).then_some(MOVER)))
                }
                @for &process in &frame.tokens { circle cx=(x(process) + 6) cy="9" r="3" fill=(BLUE) {} }
                @for (process, state) in Process::enumerate(&frame.states) {
                    text x=(x(process) + column / 2) y="13" { (state) }
                }
                @if let Some(moves) = moves.get(step) { text x=(moves_at) y="13" text-anchor="start" { (moves) } }
                @if !remarks[step].is_empty() {
                    text x=(remarks_at) y="13" text-anchor="start" fill=(FAINT) { (remarks[step]) }
                }
            }
        }
    };
    (drawing, (remarks_at + widest(&remarks) + 8, y(last + 1)))
}

/// The marks alone, stretched over a fixed area, with its width and height.
fn marks(execution: &Execution, frames: &[Frame]) -> (Markup, (i32, i32)) {
    let (n, rows) = (frames[0].states.len(), frames.len());
    let (width, height) = (PLOT.0, PLOT.1.min(ROW.saturating_mul(rows as i32)));
    let (across, down) = (f64::from(width) / n as f64, f64::from(height) / rows as f64);
    let at = |index: usize, pitch: f64| format!("{:.1}", (index as f64 + 0.5) * pitch);
    // One rectangle for each unbroken stretch of steps in which a process has the mark.
    let stretches = |marked: &dyn Fn(&Frame, Process) -> bool| {
        let mut path = String::new();
        for process in 0..n {
            let mut top = 0;
            let marks = frames.iter().map(|frame| marked(frame, Process(process)));
            for (length, marked) in marks.dedup_with_count() {
                if marked {
                    path += &format!("M{process} {top}h1v{length}h-1z");
                }
                top += length;
            }
        }
        path
    };
    let drawing = html! {
        text x=(MARGIN - 12) y="-6" text-anchor="end" fill=(FAINT) { "step" }
        g transform={ "translate(" (MARGIN) ")" } fill=(FAINT) {
            @for process in (0..n).step_by(tick(n as u64, 10)) {
                text x=(at(process, across)) y="-6" { "p" (process) }
            }
            @for step in (0..rows).step_by(tick(rows as u64, 14)) {
                text x="-12" y=(at(step, down)) dy="8" text-anchor="end" { (grouped(step)) }
            }
            @if let Some(start) = execution.loop_start {
                path d={ "M-5 " (at(start, down)) "V" (height) } stroke=(RED) stroke-width="3" {}
            }
            g transform={ "scale(" (across) " " (down) ")" } {
                path fill=(PRIVILEGED) d=(stretches(&|frame, p| frame.privileged.binary_search(&p).is_ok())) {}
                path fill=(MOVER) d=(stretches(&Frame::is_mover)) {}
                path fill=(BLUE) d=(stretches(&|frame, p| frame.tokens.binary_search(&p).is_ok())) {}
            }
            rect width=(width) height=(height) fill="none" stroke=(FAINT) stroke-width="0.5" {}
        }
    };
    (drawing, (MARGIN + width + 20, height))
}
