//! A counterexample in words, for the terminal and for a page.

use super::listed;
use crate::format::counted;
use itertools::Itertools;
use ringcheck_quorum::{Action, Counterexample, Kind, Message, Step, Trace, Wait};

pub fn heading(found: &Counterexample) -> String {
    let steps = counted(found.trace.steps.len(), "step");
    match found.shortest {
        true => format!("a shortest counterexample, in {steps}"),
        false => format!("a counterexample in {steps}, not proved shortest"),
    }
}

/// What starts a step: `2 requests`, `3 -> 1 REQUEST` or `2 exits`.
pub fn event(step: &Step) -> String {
    match step.action {
        Action::Request => format!("{} requests", step.process),
        Action::Receive(message) => message.to_string(),
        Action::Exit => format!("{} exits", step.process),
    }
}

/// What comes of it: `1 sends GRANT to 3`, `3 enters`, or nothing.
pub fn effect(step: &Step) -> String {
    let tell = |alike: &[Message]| {
        let receivers = match alike {
            [only] if only.to == only.from => "itself".into(),
            _ => listed(&alike.iter().map(|message| message.to).collect_vec()),
        };
        format!("{} to {receivers}", alike[0].content())
    };
    let sends = step
        .sends
        .chunk_by(|a, b| a.kind == b.kind)
        .map(tell)
        .join("; ");
    let is_asked = matches!(step.action, Action::Receive(message) if message.kind == Kind::Request);
    match (step.sends.is_empty(), step.enters) {
        (true, false) if is_asked => format!("{} does not answer yet", step.process),
        (true, false) => String::new(),
        (true, true) => format!("{} enters", step.process),
        (false, false) => format!("{} sends {sends}", step.process),
        (false, true) => format!("{} sends {sends}, and enters", step.process),
    }
}

/// What is wrong at the end, and then who waits for whom.
pub fn ending(trace: &Trace) -> (String, Vec<String>) {
    if !trace.inside.is_empty() {
        let inside = listed(&trace.inside);
        return (format!("Processes {inside} are both inside."), Vec::new());
    }
    let tell = |waits: &[Wait]| {
        let arbiters = waits.iter().filter_map(|wait| wait.arbiter).collect_vec();
        let why = match arbiters[..] {
            [] => "whose request it puts before its own".into(),
            [arbiter] => format!("which holds the grant of arbiter {arbiter}"),
            _ => format!("which holds the grants of arbiters {}", listed(&arbiters)),
        };
        format!("{} waits for {}, {why}", waits[0].process, waits[0].holder)
    };
    let waits = trace.waits.iter().copied().sorted().collect_vec();
    let by_pair = waits.chunk_by(|a, b| (a.process, a.holder) == (b.process, b.holder));
    let state = "Nobody is inside, and no message is under way.";
    (state.into(), by_pair.map(tell).collect())
}
