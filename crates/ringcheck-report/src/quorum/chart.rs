//! A trace as a message sequence chart: a line for each site, and a row for each step.
//!
//! A message runs down a track beside its sender, and crosses over in the row in which it arrives.
//! A row has one arrival at most, so no two messages run together, however many are under way.
//!
//! On a page, drawings.css overrides the colours by class.

use super::story;
use crate::svg::{self, BLUE, FAINT, INK, MOVER, PRIVILEGED, RED};
use itertools::Itertools;
use maud::{Markup, html};
use ringcheck_quorum::{Action, Kind, Message, Process, Site, Step, Trace, Wait};

const ROW: i32 = 30;
/// The height of the row of names.
const HEAD: i32 = 36;
/// The room for the step numbers.
const MARGIN: i32 = 30;
/// The distance between two tracks.
const TRACK: i32 = 5;
/// The room for one letter of small text.
const LETTER: i32 = 6;
/// A wider chart would be too small to read if it were shrunk to fit a page.
const WIDEST: i32 = 1400;

/// A message between two sites. If it is still under way at the end, it crosses below the steps.
struct Flight {
    message: Message,
    sent: i32,
    crosses: i32,
    /// From 1, outwards from the sender's line.
    track: i32,
}

/// Where everything lies. Rows are numbered from 1: the steps, the messages still under way, and
/// the cycle of waits.
pub struct Chart<'a> {
    trace: &'a Trace,
    sites: Vec<Site>,
    flights: Vec<Flight>,
    cycle: Vec<Wait>,
    steps: i32,
    rows: i32,
    lane: i32,
}

fn y(row: i32) -> i32 {
    ROW * row - ROW / 2
}

fn colour(kind: Kind) -> &'static str {
    match kind {
        Kind::Request => BLUE,
        Kind::Grant | Kind::Reply | Kind::Ack => "#137a3f",
        Kind::Failed => RED,
        Kind::Inquire | Kind::Relinquish => MOVER,
        Kind::Release => FAINT,
    }
}

fn flights(trace: &Trace) -> Vec<Flight> {
    let mut arrivals = (1..)
        .zip(&trace.steps)
        .map(|(row, step)| (row, step.action))
        .collect_vec();
    let mut below = trace.steps.len() as i32;
    let mut flights: Vec<Flight> = Vec::new();
    for (sent, step) in (1..).zip(&trace.steps) {
        for &message in step
            .sends
            .iter()
            .filter(|message| message.from != message.to)
        {
            let takes =
                |&(row, action): &(i32, Action)| row > sent && action == Action::Receive(message);
            let crosses = match arrivals.iter().position(takes) {
                Some(place) => arrivals.remove(place).0,
                None => {
                    below += 1;
                    below
                }
            };
            let side = |message: Message| (message.from, message.to < message.from);
            let beside = flights
                .iter()
                .filter(|other| side(other.message) == side(message) && other.crosses > sent);
            let taken = beside.map(|other| other.track).collect_vec();
            let track = (1..)
                .find(|track| !taken.contains(track))
                .expect("the range has no end");
            flights.push(Flight {
                message,
                sent,
                crosses,
                track,
            });
        }
    }
    flights
}

/// What a step does that no arrow shows.
fn aside(step: &Step) -> String {
    let own = step
        .sends
        .iter()
        .filter(|message| message.from == message.to);
    let own = own.map(|message| message.kind).join(", ");
    let parts = [
        (step.action == Action::Request).then(|| "requests".into()),
        (step.action == Action::Exit).then(|| "exits".into()),
        (!own.is_empty()).then(|| format!("to itself: {own}")),
        step.enters.then(|| "enters".into()),
    ];
    parts.into_iter().flatten().join("; ")
}

/// Small text that can be read across lines.
fn label(class: &str, colour: &str, anchor: &str, (x, y): (i32, i32), words: &str) -> Markup {
    html! {
        g font-size="10" text-anchor=(anchor) {
            text.halo x=(x) y=(y) fill="white" stroke="white" stroke-width="3" aria-hidden="true" { (words) }
            text class={ "label " (class) } x=(x) y=(y) fill=(colour) { (words) }
        }
    }
}

/// The head of an arrow that points at `x` from `side`, which is -1 for the left and 1 for the right.
fn arrowhead(x: i32, y: i32, side: i32, colour: &str) -> Markup {
    let back = 8 * side;
    html! { path.tip d={ "M" (x) " " (y) "l" (back) " -3.5v7z" } fill=(colour) stroke="none" {} }
}

impl<'a> Chart<'a> {
    pub fn new(trace: &'a Trace) -> Self {
        let (flights, cycle) = (flights(trace), trace.cycle_of_waits());
        let receivers = flights.iter().map(|flight| flight.message.to);
        let actors = trace.steps.iter().map(|step| step.process);
        let sites = actors.chain(receivers).sorted().dedup().collect_vec();
        let steps = trace.steps.len() as i32;
        let crossed = flights
            .iter()
            .map(|flight| flight.crosses)
            .fold(steps, i32::max);
        let tracks = flights.iter().map(|flight| flight.track).fold(0, i32::max);
        Self {
            trace,
            lane: (600 / sites.len() as i32)
                .clamp(64, 130)
                .max(2 * TRACK * tracks + 24),
            sites,
            flights,
            steps,
            rows: crossed + cycle.len() as i32,
            cycle,
        }
    }

    /// A file of its own, on white, without the steps in words.
    pub fn file(&self) -> String {
        let drawing = html! { (self.names(-HEAD)) (self.drawing()) };
        svg::file(
            "Message sequence chart",
            -HEAD,
            (self.width(), self.height() + HEAD),
            drawing,
        )
    }

    /// A part of a page, with each step in words beside its row, and a link to [`Self::file`].
    pub fn figure(&self, name: &str) -> Markup {
        let told = |step| [story::event(step), story::effect(step)];
        let effects = self.trace.steps.iter().map(told);
        let effects = effects
            .map(|parts| parts.iter().filter(|part| !part.is_empty()).join(": "))
            .collect_vec();
        let longest = effects.iter().map(String::len).max().unwrap_or(0) as i32;
        let words = self.width();
        let (width, height) = (words + LETTER * longest + 20, self.height());
        html! {
            div.sequence.wide[width > WIDEST] style={ "--width: " (width) "px" } {
                svg.names viewBox={ "0 0 " (width) " " (HEAD) } aria-hidden="true" { (self.names(0)) }
                svg viewBox={ "0 0 " (width) " " (height) } role="img" aria-label="Message sequence chart" {
                    @for (row, effect) in (1..).zip(&effects) {
                        g.row {
                            rect y=(y(row) - ROW / 2) width=(width) height=(ROW) {}
                            text.words x=(words) y=(y(row) + 4) { (effect) }
                        }
                    }
                    (self.drawing())
                }
            }
            p.legend.faint {
                "Time runs down. A message waits beside its sender, and crosses in the step in which \
                 it arrives. A dashed one is still under way, and a bar marks a process that is inside. "
                (svg::download(name, &self.file()))
            }
        }
    }

    fn x(&self, site: Site) -> i32 {
        MARGIN
            + self.lane * self.sites.partition_point(|&other| other < site) as i32
            + self.lane / 2
    }

    fn width(&self) -> i32 {
        let end = |step: &Step| self.x(step.process) + 16 + LETTER * aside(step).len() as i32;
        let lanes = MARGIN + self.lane * self.sites.len() as i32 + 50;
        self.trace.steps.iter().map(end).fold(lanes, i32::max)
    }

    fn height(&self) -> i32 {
        ROW * (self.rows + 1)
    }

    fn names(&self, top: i32) -> Markup {
        html! {
            @for &site in &self.sites {
                rect.head x=(self.x(site) - 20) y=(top + 8) width="40" height="24" rx="4" fill="white" stroke=(FAINT) {}
                text x=(self.x(site)) y=(top + 24) fill=(INK) font-weight="bold" { (site) }
            }
        }
    }

    fn drawing(&self) -> Markup {
        let steps = || (1..).zip(&self.trace.steps);
        let end = ROW * self.rows + 6;
        let exit_of = |site| {
            let exit =
                steps().find(|(_, step)| step.process == site && step.action == Action::Exit);
            exit.map_or(end, |(row, _)| y(row))
        };
        let waiting = self.trace.waits.iter().map(|wait| wait.process).unique();
        let outcomes = self.trace.inside.iter().map(|&process| (process, "inside"));
        html! {
            @for &site in &self.sites {
                path.life d={ "M" (self.x(site)) " 0V" (end) } stroke="#c3cad4" stroke-width="1.5" {}
            }
            @for (row, step) in steps().filter(|(_, step)| step.enters) {
                rect.inside x=(self.x(step.process) - 4) y=(y(row)) width="8"
                    height=(exit_of(step.process) - y(row)) fill=(PRIVILEGED) stroke=(MOVER) {}
            }
            @for flight in &self.flights { (self.arrow(flight)) }
            @for flight in &self.flights { (self.caption(flight)) }
            @for (row, step) in steps() {
                @let x = self.x(step.process);
                text.count x=(MARGIN - 8) y=(y(row) + 4) text-anchor="end" fill=(FAINT) { (row) }
                circle.event cx=(x) cy=(y(row)) r="3.5" fill=(INK) {}
                @let aside = aside(step);
                @let below = matches!(step.action, Action::Receive(_));
                @if !aside.is_empty() {
                    (label("aside", FAINT, "start", (x + 8, y(row) + if below { 14 } else { -3 }), &aside))
                }
            }
            (self.waits())
            @for (process, outcome) in outcomes.chain(waiting.map(|process| (process, "waits"))) {
                text.outcome x=(self.x(Site::Process(process))) y=(end + 14) fill=(RED) font-weight="bold" { (outcome) }
            }
        }
    }

    fn arrow(&self, flight: &Flight) -> Markup {
        let Flight {
            message,
            sent,
            crosses,
            track,
        } = *flight;
        let (from, to) = (self.x(message.from), self.x(message.to));
        let (ahead, colour) = ((to - from).signum(), colour(message.kind));
        let (out, tip) = (ahead * (TRACK * track + 3), to - 4 * ahead);
        let is_pending = crosses > self.steps;
        html! {
            g class={ "flight " (message.kind) } stroke=(colour) stroke-width="1.2" fill="none" {
                title { (message) }
                path d={ "M" (from) " " (y(sent)) "l" (out) " 8V" (y(crosses)) "H" (tip - 4 * ahead) }
                    stroke-dasharray=[is_pending.then_some("4 3")] {}
                (arrowhead(tip, y(crosses), -ahead, colour))
            }
        }
    }

    fn caption(
        &self,
        &Flight {
            message, crosses, ..
        }: &Flight,
    ) -> Markup {
        let (from, to) = (self.x(message.from), self.x(message.to));
        let (anchor, x) = if from < to {
            ("end", to - 8)
        } else {
            ("start", to + 8)
        };
        let words = message.content().to_string();
        label(
            &message.kind.to_string(),
            colour(message.kind),
            anchor,
            (x, y(crosses) - 6),
            &words,
        )
    }

    /// The cycle of waits as one closed loop, with an arrow in each row.
    fn waits(&self) -> Markup {
        let x = |process: Process| self.x(Site::Process(process));
        let first = self.rows + 1 - self.cycle.len() as i32;
        html! {
            @for (row, wait) in (first..).zip(&self.cycle) {
                @let (from, to) = (x(wait.process), x(wait.holder));
                @let next = if row == self.rows { first } else { row + 1 };
                g.flight.wait stroke=(RED) stroke-width="2" fill="none" {
                    path d={ "M" (from) " " (y(row)) "H" (to) "V" (y(next)) } {}
                    (arrowhead(to, y(row), (from - to).signum(), RED))
                }
            }
            @for (row, wait) in (first..).zip(&self.cycle) {
                @let at = wait.arbiter.map(|arbiter| format!(" at arbiter {arbiter}")).unwrap_or_default();
                @let words = format!("{} waits for {}{at}", wait.process, wait.holder);
                @let left = x(wait.process).min(x(wait.holder));
                (label("wait", RED, "start", (left + 8, y(row) - 6), &words))
            }
        }
    }
}
