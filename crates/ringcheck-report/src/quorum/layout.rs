//! Draws sets: each in the grid, triangle or circle that it came from, and all in one matrix.

use super::origin::{self, equation};
use itertools::Itertools;
use maud::{Markup, html};
use ringcheck_quorum::{Arrangement, Construction, NamedQuorums, Origin, Process, Quorums};
use std::f64::consts::TAU;

/// The most sets that get a picture, and the most members in all those pictures.
const PICTURES: usize = 36;
const MEMBERS: usize = 20_000;
/// The largest n for which a circle numbers every process, a table every cell, and the matrix is drawn.
const NUMBERED_CIRCLE: usize = 31;
const NUMBERED_TABLE: usize = 121;
const MATRIX: usize = 75;

/// The sets of `system`. Those of `marked` come first, in the colour of a failure.
pub fn section(system: &NamedQuorums, marked: &[Process]) -> Markup {
    let quorums = &system.quorums;
    let arbiters = quorums.arbiters().count();
    let largest = quorums.sets().iter().map(Vec::len).max().unwrap_or(1);
    let stride = quorums.n().div_ceil((MEMBERS / largest).clamp(1, PICTURES));
    let sample = quorums.processes().step_by(stride);
    let shown = marked.iter().copied().chain(sample).unique().collect_vec();
    html! {
        section {
            h2 { "The sets of " (system.name) }
            @if let Some(note) = origin::note(system) { p.note { (note) } }
            p.faint {
                @if quorums.has_informs() {
                    "The members of I_i are filled, and the other members of R_i are hollow."
                } @else { "The members of a set are filled." }
                @if !quorums.has_separate_arbiters() { " The process that asks is outlined." }
                @if stride > 1 { " One set in " (stride) " is drawn." }
            }
            div.sets.large[arbiters > NUMBERED_CIRCLE] {
                @for process in shown {
                    figure.marked[marked.contains(&process)] {
                        @match &system.origin {
                            Origin::Scheme(Construction::Arrangement { arrangement, .. }) => (in_table(quorums, process, arrangement)),
                            _ => (on_circle(quorums, process)),
                        }
                        figcaption {
                            (equation('R', process, quorums.set(process)))
                            @if quorums.has_informs() { br; (equation('I', process, quorums.inform(process))) }
                        }
                    }
                }
            }
            @if quorums.n().max(arbiters) <= MATRIX {
                h3 { "Who asks whom" }
                (matrix(quorums, marked))
            }
        }
    }
}

/// Everyone where there is room for their numbers, and otherwise the set and its owner.
fn drawn(quorums: &Quorums, owner: Process, numbered: bool) -> Vec<Process> {
    match numbered {
        true => quorums.arbiters().collect(),
        false => {
            let own = (!quorums.has_separate_arbiters()).then_some(owner);
            quorums.set(owner).iter().copied().chain(own).collect()
        }
    }
}

/// The classes of `arbiter` in a drawing of the sets of `owner`.
fn role(quorums: &Quorums, owner: Process, arbiter: Process) -> String {
    let informed = quorums.inform(owner).binary_search(&arbiter).is_ok();
    let classes = [
        (informed, "member"),
        (!informed && quorums.asks(owner, arbiter), "uninformed"),
        (
            arbiter == owner && !quorums.has_separate_arbiters(),
            "owner",
        ),
    ];
    classes
        .iter()
        .filter(|(applies, _)| *applies)
        .map(|(_, class)| class)
        .join(" ")
}

fn in_table(quorums: &Quorums, owner: Process, table: &Arrangement) -> Markup {
    let numbered = quorums.n() <= NUMBERED_TABLE;
    let columns = table.rows.iter().map(Vec::len).max().unwrap_or(1);
    let cell = |process: Process| {
        let row = table.rows.partition_point(|row| row[0] <= process) - 1;
        (30 * (process - table.rows[row][0]), 30 * row)
    };
    let outline = table
        .rows
        .iter()
        .map(|row| format!("H{} v30", 30 * row.len()));
    html! {
        svg viewBox={ "-2 -2 " (30 * columns + 4) " " (30 * table.rows.len() + 4) }
            style={ "max-width: " (40 * columns) "px" } {
            @if !numbered { path.ground d={ "M0 0 " (outline.format(" ")) " H0 z" } {} }
            @for process in drawn(quorums, owner, numbered) {
                @let (x, y) = cell(process);
                g class=(role(quorums, owner, process)) {
                    rect x=(x + 1) y=(y + 1) width="28" height="28" rx="4" {}
                    @if numbered { text x=(x + 15) y=(y + 15) { (process) } }
                }
            }
        }
    }
}

fn on_circle(quorums: &Quorums, owner: Process) -> Markup {
    let n = quorums.arbiters().count();
    let numbered = n <= NUMBERED_CIRCLE;
    let radius = if numbered { (5 * n).max(50) } else { 120 };
    let point = |process: Process| {
        let (sin, cos) =
            (TAU * f64::from(process - quorums.arbiters().start()) / n as f64).sin_cos();
        [sin, -cos].map(|unit| format!("{:.1}", unit * radius as f64))
    };
    let corners = quorums.set(owner).iter().flat_map(|&member| point(member));
    let half = radius + 16;
    html! {
        svg viewBox={ "-" (half) " -" (half) " " (2 * half) " " (2 * half) } {
            circle.track r=(radius) {}
            polygon points=(corners.format(" ")) {}
            @for process in drawn(quorums, owner, numbered) {
                @let [x, y] = point(process);
                g class=(role(quorums, owner, process)) {
                    circle cx=(x) cy=(y) r=(if numbered { 13 } else { 3 }) {}
                    @if numbered { text x=(x) y=(y) { (process) } }
                }
            }
        }
    }
}

/// A row for each set, and a column for each arbiter. As a drawing it shrinks to fit, and prints.
fn matrix(quorums: &Quorums, marked: &[Process]) -> Markup {
    let (width, height) = (18 * quorums.arbiters().count() + 42, 18 * quorums.n() + 20);
    let columns = || (0..).step_by(18).zip(quorums.arbiters());
    html! {
        svg.matrix viewBox={ "-40 -18 " (width) " " (height) } width=(width) role="img" aria-label="Who asks whom" {
            @for (x, arbiter) in columns() { text x=(x + 9) y="-9" { (arbiter) } }
            @for (y, process) in (0..).step_by(18).zip(quorums.processes()) {
                text x="-20" y=(y + 9) { "R_" (process) }
                g.marked[marked.contains(&process)] {
                    @for (x, arbiter) in columns() {
                        g class=(role(quorums, process, arbiter)) {
                            rect x=(x + 2) y=(y + 2) width="14" height="14" rx="2" {}
                        }
                    }
                }
            }
        }
    }
}
