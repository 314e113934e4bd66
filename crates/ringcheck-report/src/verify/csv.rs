//! A sweep as CSV: one header, and a record for each case, with the exact values of its JSON.
//!
//! The columns depend on the model and on what is asked, never on what is found. So a record can be
//! printed as soon as it is known, and the parts of a split sweep have the same header.

use super::{json, overview};
use crate::text::Text;
use itertools::Itertools;
use ringcheck_jobs::{Case, Outcome, Row};
use ringcheck_model::syntax::Definition;
use ringcheck_model::{Model, Property, Spec};
use ringcheck_verify::Measure;
use serde_json::Value;

/// A column's title, and the JSON pointer to its value.
type Field = (String, String);

/// The columns between the model's name and the remarks.
pub struct Csv(Vec<Field>);

impl Csv {
    pub fn new(models: &[Model], cases: &[Case]) -> Self {
        let field = |title: &str, pointer: &str| (title.to_owned(), format!("/{pointer}"));
        let plain = |name: &str| field(name, name);
        let open = cases.iter().any(|case| case.onwards);
        let mut fields = vec![field("n", if open { "sizes" } else { "n" })];
        fields.extend([
            plain("daemon"),
            field("daemon_fairness", "fairness"),
            plain("verdict"),
        ]);
        let specs = models.iter().map(|model| Spec::at_any_size(model.tree()));
        let reported = specs.flat_map(|spec| spec.properties()).collect_vec();
        for property in Property::ALL.iter().filter(|it| reported.contains(it)) {
            let name = property.name();
            fields.push(field(name, &format!("properties/{name}/verdict")));
            if open {
                let title = format!("{name}_fails_at");
                fields.push(field(&title, &format!("properties/{name}/n")));
            }
        }
        if !open {
            fields.extend(["configurations", "legitimate"].map(plain));
        }
        let measures = MEASURES.iter().filter(|(_, asks)| cases.iter().any(asks));
        for (pointer, _) in measures {
            fields.push(field(&pointer.replace('/', "_"), pointer));
        }
        fields.extend(["engine", "seconds"].map(plain));
        let definitions = models.iter().flat_map(|model| &model.tree().definitions);
        let consts = definitions.filter(|definition| definition.constant);
        let column = |Definition { name, .. }: &Definition| {
            let taken =
                fields.iter().any(|(title, _)| *title == name.text) || name.text == "remarks";
            let prefix = if taken { "const_" } else { "" };
            field(
                &format!("{prefix}{}", name.text),
                &format!("consts/{}", name.text),
            )
        };
        let consts = consts.map(column).unique().collect_vec();
        fields.splice(1..1, consts);
        Self(fields)
    }

    pub fn header(&self) -> Text {
        let titles = self.0.iter().map(|(title, _)| title.clone());
        record("model".into(), titles, "remarks".into())
    }

    pub fn row(&self, row: &Row) -> Text {
        let (line, model) = (json(row), &row.case.model);
        let skipped = match &row.outcome {
            Outcome::Skipped(unmet) => Some(unmet.message().to_owned()),
            _ => None,
        };
        let mut remarks = (skipped.into_iter().chain(overview::limits(row)))
            .chain(model.notes().iter().map(|note| format!("Note: {note}")));
        let cells = self.0.iter().map(|(_, pointer)| cell(&line, pointer));
        record(inert(model.name()), cells, inert(&remarks.join(" ")))
    }
}

/// The pointer to a number that only some cases have, and whether a case asks for it.
type MeasureColumn = (&'static str, fn(&Case) -> bool);

const MEASURES: [MeasureColumn; 10] = [
    ("faults", |case| case.options.faults.is_some()),
    ("worst_case_steps", |case| {
        asks_steps(case) && !expects_steps(case)
    }),
    ("worst_case_moves", |case| case.options.moves),
    ("worst_case_rounds", |case| case.options.rounds),
    ("expected_steps/low", expects_steps),
    ("expected_steps/high", expects_steps),
    ("mean_expected_steps/low", expects_steps),
    ("mean_expected_steps/high", expects_steps),
    ("within/low", |case| case.options.within.is_some()),
    ("within/high", |case| case.options.within.is_some()),
];

fn asks_steps(case: &Case) -> bool {
    case.options.measures().any(|it| it == Measure::Steps)
}

fn expects_steps(case: &Case) -> bool {
    asks_steps(case) && Spec::at_any_size(case.model.tree()).by_chance(case.options.daemon)
}

/// Where an interval is unbounded or unknown, so are both its ends.
fn cell(line: &Value, pointer: &str) -> String {
    let interval = || line.pointer(pointer.rsplit_once('/')?.0);
    let is_measure = MEASURES.iter().any(|(it, _)| *it == &pointer[1..]);
    match (line.pointer(pointer)).or_else(|| interval().filter(|_| is_measure)) {
        Some(Value::Null) if is_measure => "unbounded".to_owned(),
        Some(Value::String(text)) => text.clone(),
        Some(Value::Number(number)) => number.to_string(),
        _ => String::new(),
    }
}

/// A model's text, with an apostrophe wherever a spreadsheet might begin a formula or a number.
/// In many locales, a semicolon starts a new cell whatever the quotes say.
fn inert(text: &str) -> String {
    let guarded = |part: &str| match part
        .trim_start()
        .starts_with(|it: char| !it.is_alphabetic())
    {
        true => format!("'{part}"),
        false => part.to_owned(),
    };
    text.split(';').map(guarded).join(";")
}

fn record(first: String, middle: impl Iterator<Item = String>, last: String) -> Text {
    let mut writer = csv::Writer::from_writer(Vec::new());
    let fields = [first].into_iter().chain(middle).chain([last]);
    writer.write_record(fields).expect("a vector takes all");
    let bytes = writer.into_inner().expect("a vector takes all");
    String::from_utf8(bytes)
        .expect("the fields are text")
        .into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_spreadsheet_finds_no_formula() {
        assert_eq!(inert("=1+1"), "'=1+1");
        assert_eq!(inert("1e5"), "'1e5");
        assert_eq!(inert("a; b; @c;\"=d"), "a; b;' @c;'\"=d");
    }
}
