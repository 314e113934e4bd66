//! Draws sets: each in the grid, triangle or circle that it came from, and all in one matrix.

use super::source::System;
use itertools::Itertools;
use maud::{Markup, html};
use ringcheck_quorum::{Construction, Process, Quorums, Table};
use std::f64::consts::TAU;

/// The most sets that get a picture, and the most members in all those pictures.
const PICTURES: usize = 36;
const MEMBERS: usize = 20_000;
/// The largest n for which a circle numbers every process, a table every cell, and the matrix is drawn.
const NUMBERED_CIRCLE: usize = 31;
const NUMBERED_TABLE: usize = 121;
const MATRIX: usize = 75;

/// The sets of `system`. Those of `marked` come first, in the colour of a failure.
pub fn section(system: &System, marked: &[Process]) -> Markup {
    let quorums = &system.quorums;
    let largest = quorums.sets().iter().map(Vec::len).max().unwrap_or(1);
    let stride = quorums.n().div_ceil((MEMBERS / largest).clamp(1, PICTURES));
    let sample = quorums.processes().step_by(stride);
    let shown = marked.iter().copied().chain(sample).unique().collect_vec();
    html! {
        section {
            h2 { "The sets of " (system.name) }
            @if let Some(note) = system.note() { p.note { (note) } }
            p.faint {
                "The members of a set are filled, and the process that asks it is outlined."
                @if stride > 1 { " One set in " (stride) " is drawn." }
            }
            div.sets.large[quorums.n() > NUMBERED_CIRCLE] {
                @for process in shown {
                    figure.marked[marked.contains(&process)] {
                        @match &system.construction {
                            Some(Construction::Table { table, .. }) => (in_table(quorums, process, table)),
                            _ => (on_circle(quorums, process)),
                        }
                        figcaption { (system.show(process)) }
                    }
                }
            }
            @if quorums.n() <= MATRIX {
                h3 { "Who asks whom" }
                (matrix(quorums, marked))
            }
        }
    }
}

/// Everyone where there is room for their numbers, and otherwise the set and its owner.
fn drawn(quorums: &Quorums, owner: Process, numbered: bool) -> Vec<Process> {
    match numbered {
        true => quorums.processes().collect(),
        false => quorums.set(owner).iter().copied().chain([owner]).collect(),
    }
}

fn in_table(quorums: &Quorums, owner: Process, table: &Table) -> Markup {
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
                g.member[quorums.asks(owner, process)].owner[process == owner] {
                    rect x=(x + 1) y=(y + 1) width="28" height="28" rx="4" {}
                    @if numbered { text x=(x + 15) y=(y + 15) { (process) } }
                }
            }
        }
    }
}

fn on_circle(quorums: &Quorums, owner: Process) -> Markup {
    let n = quorums.n();
    let numbered = n <= NUMBERED_CIRCLE;
    let radius = if numbered { (5 * n).max(50) } else { 120 };
    let point = |process: Process| {
        let (sin, cos) = (TAU * f64::from(process - 1) / n as f64).sin_cos();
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
                g.member[quorums.asks(owner, process)].owner[process == owner] {
                    circle cx=(x) cy=(y) r=(if numbered { 13 } else { 3 }) {}
                    @if numbered { text x=(x) y=(y) { (process) } }
                }
            }
        }
    }
}

/// A row for each set, and a column for each arbiter.
fn matrix(quorums: &Quorums, marked: &[Process]) -> Markup {
    html! {
        table.matrix {
            tr { th {} @for arbiter in quorums.processes() { th { (arbiter) } } }
            @for process in quorums.processes() {
                tr.marked[marked.contains(&process)] {
                    th { "R_" (process) }
                    @for arbiter in quorums.processes() {
                        td.member[quorums.asks(process, arbiter)].owner[process == arbiter] {}
                    }
                }
            }
        }
    }
}
