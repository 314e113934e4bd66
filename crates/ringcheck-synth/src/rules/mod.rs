//! Writes a table into the text of its specification.

mod cover;

use crate::MoveTable;
use crate::specification::Specification;
use cover::{Demand, ReadVariable};
use itertools::Itertools;
use ringcheck_base::Budget;
use ringcheck_model::syntax::{Form, Hole, Id, Set, Side, Span, Tree};
use ringcheck_model::{Choice, Filling, Purpose, RowId, Sketch, Values};
use std::ops::Range;

/// A rule that is longer than this is broken into lines.
const WIDTH: usize = 100;

/// How the rows of a table become guards.
#[derive(Clone, Copy)]
pub enum Wording<'a> {
    /// Each is spelled out, which is quick.
    ByRows,
    /// They are merged for a reader, unless that meets a limit.
    Merged(&'a Budget),
}

/// A row that a repair has changed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Change {
    /// The condition that holds in just this row, such as `i == 0 && x == 1 && right.x == 2`.
    pub row: String,
    /// What it did: an effect such as `x := 2`, `no move`, or `as written` if it had several.
    pub before: String,
    /// What it does now.
    pub after: String,
}

/// The text of the specification with rules for `filling`, and with its terms written in.
pub fn write(specification: &Specification, filling: &Filling, wording: Wording) -> String {
    let mut writer = Writer::new(&specification.sketch);
    match specification.sketch.purpose() {
        Purpose::Completion => writer.complete(filling, wording),
        Purpose::Repair => writer.repair(filling),
    }
    writer.finish(specification)
}

/// The rows that `filling` changes.
pub fn changes(sketch: &Sketch, filling: &Filling) -> Vec<Change> {
    let writer = Writer::new(sketch);
    sketch
        .changes(filling)
        .into_iter()
        .map(|row| writer.change(row, filling))
        .collect()
}

/// The moves of each `synthesize` statement, unless they stand for a repair.
pub fn tables(sketch: &Sketch, filling: &Filling) -> Vec<MoveTable> {
    let writer = Writer::new(sketch);
    let holes = writer
        .tree
        .holes
        .iter()
        .filter(|_| sketch.purpose() == Purpose::Completion);
    let tables = holes.enumerate().map(|(index, hole)| {
        let rows = sketch.row_ids().filter(|&row| sketch[row].hole == index);
        let moves = rows.filter_map(|row| {
            Some((
                sketch[row].values.clone(),
                writer.next(row, filling)?.clone(),
            ))
        });
        MoveTable {
            statement: writer.source[hole.span.range()].to_owned(),
            inputs: writer
                .inputs(hole)
                .into_iter()
                .map(|input| input.name)
                .collect(),
            moves: moves.collect(),
        }
    });
    tables.collect()
}

/// Ascending numbers as a set of the language.
pub fn set_of(numbers: &[usize]) -> String {
    let runs = numbers.chunk_by(|a, b| a + 1 == *b).map(|run| match run {
        [first, .., last] => format!("{first}..{last}"),
        _ => run[0].to_string(),
    });
    match runs.exactly_one() {
        Ok(run) => run,
        Err(mut runs) => format!("{{{}}}", runs.join(", ")),
    }
}

struct Writer<'a> {
    sketch: &'a Sketch,
    tree: &'a Tree,
    source: &'a str,
    /// Stretches of the source, and what takes their place.
    edits: Vec<(Range<usize>, String)>,
}

/// `condition`, fit to stand beside `&&`.
fn conjunct(condition: &str) -> String {
    let loose = condition.contains("||")
        || condition
            .split(|c: char| !c.is_alphanumeric())
            .contains(&"if");
    if loose {
        format!("({condition})")
    } else {
        condition.into()
    }
}

/// `source` with these edits, which do not overlap.
fn edited(source: &str, edits: impl IntoIterator<Item = (Range<usize>, String)>) -> String {
    let (mut text, mut done) = (String::new(), 0);
    for (range, new) in edits
        .into_iter()
        .sorted_by_key(|(range, _)| (range.start, range.end))
    {
        text.extend([&source[done..range.start], &new]);
        done = range.end;
    }
    text + &source[done..]
}

impl<'a> Writer<'a> {
    fn new(sketch: &'a Sketch) -> Self {
        Self {
            sketch,
            tree: sketch.model().tree(),
            source: sketch.model().source(),
            edits: Vec::new(),
        }
    }

    fn span(&self, id: Id) -> Span {
        self.tree.expressions[id].span
    }

    fn text(&self, id: Id) -> &'a str {
        &self.source[self.span(id).range()]
    }

    /// `stem`, made so long that no name of the model is it followed by a number.
    fn fresh(&self, stem: &str) -> String {
        let rules = self.tree.rules.iter().flat_map(|rule| {
            [&rule.name]
                .into_iter()
                .chain(rule.parameter.iter().map(|(name, _)| name))
        });
        let definitions = self
            .tree
            .definitions
            .iter()
            .map(|definition| &definition.name);
        let names = rules
            .chain(definitions)
            .chain(self.tree.variables.iter().map(|v| &v.name));
        let mut stem = stem.to_owned();
        while names
            .clone()
            .filter_map(|name| name.text.strip_prefix(&stem))
            .any(|rest| rest.parse::<u64>().is_ok())
        {
            stem.push('_');
        }
        stem
    }

    fn remove(&mut self, keyword: &str) {
        for (_, span) in self
            .tree
            .statements
            .iter()
            .filter(|(word, _)| *word == keyword)
        {
            let Range { start, end } = span.range();
            let whole_line =
                self.source[..start].ends_with('\n') && self.source[end..].starts_with('\n');
            self.edits
                .push((start..end + usize::from(whole_line), String::new()));
        }
    }

    fn inputs(&self, hole: &Hole) -> Vec<ReadVariable> {
        let input = |&(side, variable): &(Side, usize)| ReadVariable {
            name: side.qualify(&self.tree.variables[variable].name.text),
            variable,
        };
        hole.inputs.iter().map(input).collect()
    }

    /// The condition that `value` is in `set`.
    fn membership(&self, value: &str, set: &Set) -> String {
        let end = |id: Id| match self.tree.expressions[id].form {
            Form::If(..) | Form::Binary(..) if self.text(id).contains("if") => {
                format!("({})", self.text(id))
            }
            _ => self.text(id).to_owned(),
        };
        let range = |&(low, high): &(Id, Id)| match low == high {
            true => format!("{value} == {}", end(low)),
            false => format!("{value} >= {} && {value} <= {}", end(low), end(high)),
        };
        conjunct(&set.ranges.iter().map(range).join(" || "))
    }

    /// The condition that a written `rule` statement is not enabled.
    fn disabled(&self, statement: usize) -> String {
        let rule = &self.tree.rules[statement];
        let guard = self.span(rule.guard).range();
        let enabled = match &rule.parameter {
            None => self.text(rule.guard).to_owned(),
            Some((_, set)) => {
                let uses = rule
                    .nodes
                    .clone()
                    .filter(|&id| self.tree.expressions[id].form == Form::Parameter);
                let uses = uses
                    .map(|id| self.span(id).range())
                    .filter(|range| guard.contains(&range.start));
                let uses = uses.map(|range| range.start - guard.start..range.end - guard.start);
                let values = self.sketch.for_values(statement);
                let mut cases = values.sorted().dedup().map(|value| {
                    let text = edited(
                        self.text(rule.guard),
                        uses.clone().map(|range| (range, format!("({value})"))),
                    );
                    format!(
                        "{} && {}",
                        self.membership(&value.to_string(), set),
                        conjunct(&text)
                    )
                });
                cases.join(" || ")
            }
        };
        match &rule.at {
            Some(at) => format!("!({} && {})", self.membership("i", at), conjunct(&enabled)),
            None => format!("!({enabled})"),
        }
    }

    fn next(&self, row: RowId, filling: &Filling) -> Option<&'a Values> {
        match &self.sketch[row].choices[filling[row]] {
            Choice::Next(next) => Some(next),
            Choice::Idle | Choice::Written => None,
        }
    }

    fn complete(&mut self, filling: &Filling, wording: Wording) {
        let (sketch, stem, mut number) = (self.sketch, self.fresh("S"), 0);
        for (index, hole) in self.tree.holes.iter().enumerate() {
            let rows = sketch
                .row_ids()
                .filter(|&row| sketch[row].hole == index)
                .collect_vec();
            let demand = Demand {
                inputs: self.inputs(hole),
                own: hole
                    .inputs
                    .iter()
                    .positions(|&(side, _)| side == Side::Own)
                    .collect(),
                rows: rows
                    .iter()
                    .map(|&row| (&sketch[row].values, self.next(row, filling)))
                    .collect(),
            };
            let at = hole
                .at
                .iter()
                .map(|at| format!(" at {}", &self.source[at.span.range()]))
                .join("");
            let mut rules = Vec::new();
            let merged = match wording {
                Wording::Merged(budget) => demand.merged(budget).ok(),
                Wording::ByRows => None,
            };
            for command in merged.unwrap_or_else(|| demand.by_rows()) {
                number += 1;
                // A row may be the written rules' in some of its views, and those keep them.
                let overlaps = command
                    .rows
                    .iter_ones()
                    .flat_map(|row| &sketch[rows[row]].overlaps);
                let mut conditions =
                    Vec::from_iter(hole.when.map(|when| conjunct(self.text(when))));
                conditions.extend(
                    overlaps
                        .sorted()
                        .dedup()
                        .map(|&statement| self.disabled(statement)),
                );
                let rule = |or: &str, arrow: &str| {
                    let cases = command.cases.iter().map(|case| case.join(" && ")).join(or);
                    let cases = if conditions.is_empty() {
                        cases
                    } else {
                        conjunct(&cases)
                    };
                    let guard = conditions
                        .iter()
                        .chain([&cases])
                        .filter(|part| !part.is_empty())
                        .join(" && ");
                    let guard = if guard.is_empty() { "true" } else { &guard };
                    format!("rule {stem}{number}{at}: {guard}{arrow}{}", command.effect)
                };
                let line = rule(" || ", " -> ");
                rules.push(if line.len() <= WIDTH {
                    line
                } else {
                    rule("\n        || ", "\n    -> ")
                });
            }
            self.edits.push((hole.span.range(), rules.join("\n")));
        }
    }

    fn change(&self, id: RowId, filling: &Filling) -> Change {
        let row = &self.sketch[id];
        let hole = &self.tree.holes[row.hole];
        let words = |choice: &Choice| match choice {
            Choice::Idle => "no move".to_owned(),
            Choice::Written => "as written".to_owned(),
            Choice::Next(next) if next[..] == *hole.own(&row.values) => "skip".to_owned(),
            Choice::Next(next) => {
                let values = self
                    .tree
                    .variables
                    .iter()
                    .zip(next)
                    .zip(hole.own(&row.values));
                let changed = values.filter(|((_, new), old)| new != old);
                changed
                    .map(|((variable, new), _)| format!("{} := {new}", variable.name.text))
                    .join(", ")
            }
        };
        let values = self
            .inputs(hole)
            .into_iter()
            .zip(&row.values)
            .map(|(input, value)| format!("{} == {value}", input.name));
        Change {
            row: hole
                .when
                .map(|when| conjunct(self.text(when)))
                .into_iter()
                .chain(values)
                .join(" && "),
            before: words(&row.choices[row.unchanged.expect("it is a repair")]),
            after: words(&row.choices[filling[id]]),
        }
    }

    /// Names each changed row with a `let`, takes it from the rules that had it, and gives it its own.
    fn repair(&mut self, filling: &Filling) {
        let (sketch, changed) = (self.sketch, self.sketch.changes(filling));
        let (row_stem, rule_stem) = (self.fresh("repaired"), self.fresh("Repair"));
        let mut added = String::new();
        for (&row, number) in changed.iter().zip(1..) {
            let change = self.change(row, filling);
            added += &format!("\nlet {row_stem}{number} = {}\n", change.row);
            if sketch[row].choices[filling[row]] != Choice::Idle {
                added += &format!(
                    "rule {rule_stem}{number}: {row_stem}{number} -> {}\n",
                    change.after
                );
            }
        }
        for (statement, rule) in self.tree.rules.iter().enumerate() {
            let taken = changed
                .iter()
                .positions(|&row| sketch[row].overlaps.contains(&statement));
            let taken = taken
                .map(|index| format!("!{row_stem}{} && ", index + 1))
                .join("");
            if !taken.is_empty() {
                self.edits.push((
                    self.span(rule.guard).range(),
                    taken + &conjunct(self.text(rule.guard)),
                ));
            }
        }
        self.remove("synthesize");
        if !changed.is_empty() {
            let Range { end, .. } = self.tree.name.span.range();
            let summary = format!(
                "# {}, as `ringcheck synthesize --repair` has changed it.\n",
                self.tree.name.text
            );
            let all = self.source.len();
            self.edits.extend([
                (0..0, summary),
                (end..end, "-patched".into()),
                (all..all, added),
            ]);
            self.remove("note");
        }
    }

    fn finish(mut self, specification: &Specification) -> String {
        let Specification {
            set,
            daemon,
            fairness,
            expected,
            ..
        } = specification;
        for definition in self
            .tree
            .definitions
            .iter()
            .filter(|definition| definition.constant)
        {
            if let Some((_, value)) = set.iter().find(|(name, _)| *name == definition.name.text) {
                self.edits
                    .push((self.span(definition.value).range(), value.to_string()));
            }
        }
        let mut ending = format!("expect n = {expected}: pass\n");
        if (*daemon, *fairness) != (self.sketch.model().daemon(), self.sketch.model().fairness()) {
            self.remove("daemon");
            ending.insert_str(0, &format!("daemon {daemon} {fairness}\n"));
        }
        self.remove("expect");
        let text = edited(self.source, self.edits);
        let lines = text
            .trim_end()
            .lines()
            .dedup_by(|a, b| a.is_empty() && b.is_empty())
            .join("\n");
        format!("{lines}\n\n{ending}")
    }
}
