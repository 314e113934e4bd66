//! An execution as a table for the terminal, one row a step.

use crate::execution::{Execution, Fold, Frame};
use crate::format::{counted, process_list};
use crate::table::{Column, Table};
use crate::text;
use crate::text::{Text, Tone, paint};
use itertools::Itertools;
use ringcheck_model::Process;

/// A ring whose states take more columns than this is shown by its changes. The figure is fixed,
/// so that the output does not depend on the terminal.
const WIDEST: usize = 132;
/// The rows that a counterexample gets, and how many of them come from its end.
const MOST_ROWS: usize = 200;
const LAST_ROWS: usize = 10;

/// The table, with the middle of a very long execution left out.
pub fn render(execution: &Execution) -> Text {
    render_rows(execution, MOST_ROWS)
}

/// The table, in at most `most_rows` rows.
pub fn render_rows(execution: &Execution, most_rows: usize) -> Text {
    let frames = &execution.frames;
    let (fold, last) = execution.folded();
    let shown = |step: &usize| {
        last < most_rows
            || step + LAST_ROWS < most_rows
            || step + LAST_ROWS > last
            || Some(*step) == execution.loop_start
    };
    let steps: Vec<_> = (0..=last).filter(shown).collect();
    let n = frames[0].states.len();
    let state_width = |p: usize| steps.iter().map(|&step| frames[step].states[p].len()).max();
    let wide = (0..n)
        .map(|p| state_width(p).unwrap_or(0) + 3)
        .sum::<usize>()
        > WIDEST;

    let mut rows = Vec::new();
    for &step in &steps {
        let (frame, next) = (&frames[step], frames[..=last].get(step + 1));
        let mut row = vec![Text::from(step.to_string())];
        let moves = if next.is_some() {
            &frame.moves[..]
        } else {
            &[]
        };
        if wide {
            let changes = moves
                .iter()
                .map(|(p, rule)| change(*p, rule, &frame.states[*p], &frames[step + 1].states[*p]));
            row.extend([privileged(frame), some_of(changes)].map(Text::from));
        } else {
            row.extend(marked_states(frame));
            row.push(
                moves
                    .iter()
                    .map(|(process, rule)| format!("{process}:{rule}"))
                    .join("+")
                    .into(),
            );
        }
        row.push(remarks(execution, step, last, fold.as_ref()));
        rows.push(row);
    }

    let titles = match wide {
        true => vec!["privileged".to_owned()],
        false => (0..n).map(|process| format!("p{process}")).collect(),
    };
    let titles = titles
        .into_iter()
        .chain([if last > 0 { "move" } else { "" }.into(), "".into()]);
    let columns = [Column::right("step")]
        .into_iter()
        .chain(titles.map(Column::left));
    let mut table = Table::new(columns).indented();
    rows.iter().for_each(|row| table.fit(row));

    let mut text = if wide {
        configuration(0, &frames[0])
    } else {
        Text::default()
    };
    text += table.header();
    for (index, row) in rows.iter().enumerate() {
        if index > 0 && steps[index - 1] + 1 < steps[index] {
            let left_out = counted(steps[index] - steps[index - 1] - 1, "row");
            text += format!("   ...  {left_out} left out; --json and --html have them all\n");
        }
        text += table.line(row);
    }
    if wide && last > 0 {
        text += configuration(last, &frames[last]);
    }
    if let Some(fold) = &fold {
        text += format!("  {}\n", execution.rounds(fold));
    }
    let moves = if last > 0 {
        "; a move is process:rule"
    } else {
        ""
    };
    let legend = format!(
        "A state is {}; * marks a privileged process{moves}.",
        execution.legend
    );
    text + "  " + paint(Tone::Faint, legend) + "\n"
}

/// A move with its effect: `3:A 0.1.0 -> 1.1.0`.
pub fn change(process: Process, rule: &str, before: &str, after: &str) -> String {
    format!("{process}:{rule} {before} -> {after}")
}

/// The first few moves of a step, and how many more there are.
pub fn some_of(mut moves: impl ExactSizeIterator<Item = String>) -> String {
    let first = moves.by_ref().take(3).join(", ");
    match moves.len() {
        0 => first,
        more => format!("{first} and {more} more"),
    }
}

fn privileged(frame: &Frame) -> String {
    match process_list(&frame.privileged) {
        list if list.is_empty() => "none".to_owned(),
        list if list.len() > 40 => counted(frame.privileged.len(), "process"),
        list => list,
    }
}

fn marked_states(frame: &Frame) -> Vec<Text> {
    let mut states = frame.states.iter().cloned().map(Text::from).collect_vec();
    for &process in &frame.privileged {
        let moves = frame.is_mover(process);
        let tone = if moves { Tone::Accent } else { Tone::Strong };
        states[process] = paint(tone, format!("{}*", frame.states[process]));
    }
    states
}

/// A whole configuration on one line, as `simulate --from` reads it.
fn configuration(step: usize, frame: &Frame) -> Text {
    let states = Text::join(marked_states(frame), " ");
    text![format!("  At step {step}: "), states, "\n"]
}

fn remarks(execution: &Execution, step: usize, last: usize, fold: Option<&Fold>) -> Text {
    let place = execution.place_in_loop(step, last, fold);
    let of_loop = place.map(|place| format!("<- {place}")).unwrap_or_default();
    let parts = [
        (Tone::Faint, &execution.frames[step].remark),
        (Tone::Warn, &of_loop),
    ];
    Text::join(parts.map(|(tone, text)| paint(tone, text)), "  ")
}

#[cfg(test)]
mod tests {
    use super::*;

    /// One token that goes `laps` times round a ring of `n`, by the rule that `rule` names.
    fn token_ring(n: usize, laps: usize, rule: fn(usize) -> &'static str) -> Execution {
        let frame = |step: usize| Frame {
            states: (0..n)
                .map(|p| u8::from(p == step % n).to_string())
                .collect(),
            privileged: vec![Process(step % n)],
            moves: if step < n * laps {
                vec![(Process(step % n), rule(step).to_owned())]
            } else {
                vec![]
            },
            ..Frame::default()
        };
        let frames = (0..=n * laps).map(frame).collect();
        Execution {
            has_token: false,
            legend: "x".to_owned(),
            frames,
            loop_start: Some(0),
        }
    }

    #[test]
    fn a_loop_is_folded_only_if_every_round_is_the_same() {
        let even = token_ring(15, 1, |step| ["A", "B", "C"][step % 3]);
        assert_eq!(even.fold(), Some(Fold { period: 3, turn: 3 }));
        assert!(
            render(&even)
                .to_string()
                .contains("The loop is 5 rounds of 3 steps")
        );
        let uneven = token_ring(15, 1, |step| if step == 14 { "B" } else { "A" });
        assert_eq!(uneven.fold(), None);
        assert!(render(&uneven).to_string().contains("the same as step 0"));
    }

    #[test]
    fn a_long_trace_on_a_wide_ring_stays_small_and_says_what_is_left_out() {
        let text = render(&token_ring(
            50,
            10,
            |step| if step == 0 { "B" } else { "A" },
        ))
        .to_string();
        assert!(text.contains("301 rows left out"), "{text}");
        assert!(text.contains("49:A 1 -> 0"), "{text}");
        assert!(text.lines().all(|line| line.len() <= WIDEST), "{text}");
    }
}
