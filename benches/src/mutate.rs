//! Changes one row of a model's rule table.

use crate::Result;
use fastrand::Rng;
use ringcheck_base::Budget;
use ringcheck_model::{Local, Model, Process};

/// The first process, one in the middle and the last, on a ring of five.
const KINDS: [(usize, &str); 3] = [
    (0, "i == 0"),
    (2, "i != 0 && i != n - 1"),
    (4, "i == n - 1"),
];

/// The text of `model`, except that in one view one kind of process has another move, or none.
pub fn mutant(model: &Model, rng: &mut Rng) -> Result<String> {
    let instance = model.instantiate(5, &[])?;
    let tables = instance.tabulate(&Budget::default())?;
    let (process, kind, view, next) = loop {
        let (process, kind) = KINDS[rng.usize(..KINDS.len())];
        let process = Process(process);
        let mut state = |process| Local::new(rng.usize(..tables.states(process)));
        let (view, next) = (
            process.neighbourhood(instance.n()).map(&mut state),
            state(process),
        );
        let next = Some(next).filter(|&next| next != view[1]);
        let moves = &tables.at(process)[view].moves;
        if !moves.iter().map(|step| step.next).eq(next) {
            break (process, kind, view, next);
        }
    };
    let each = |process, state, side: &str, operator: &str| {
        let pairs = instance
            .variables()
            .into_iter()
            .zip(instance.values(process, state));
        pairs
            .map(|(name, value)| format!("{side}{name} {operator} {value}"))
            .collect::<Vec<_>>()
    };
    let table = tables.at(process);
    let read = [
        table.left_class_count() > 1,
        true,
        table.right_class_count() > 1,
    ];
    let mut row = Vec::from_iter((!tables.is_uniform()).then(|| kind.to_owned()));
    for (index, side) in ["left.", "", "right."].into_iter().enumerate() {
        if read[index] {
            row.extend(each(
                process.neighbourhood(instance.n())[index],
                view[index],
                side,
                "==",
            ));
        }
    }
    let (tree, mut text) = (model.tree(), model.source().to_owned());
    for rule in tree.rules.iter().rev() {
        let guard = tree.expressions[rule.guard].span.range();
        text.replace_range(
            guard.clone(),
            &format!("!mutated && ({})", &model.source()[guard]),
        );
    }
    text += &format!("\nlet mutated = {}\n", row.join(" && "));
    if let Some(next) = next {
        text += &format!(
            "rule Mutant: mutated -> {}\n",
            each(process, next, "", ":=").join(", ")
        );
    }
    Ok(text)
}
