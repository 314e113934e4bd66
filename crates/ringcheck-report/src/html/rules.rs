//! The rules that an execution takes, as the model writes them, and what each move reads.

use crate::execution::Frame;
use itertools::Itertools;
use maud::{Markup, html};
use ringcheck_base::Interner;
use ringcheck_jobs::Result;
use ringcheck_model::syntax::Span;
use ringcheck_model::{Instance, LetValue, Lets, Model, Probability, Process, RuleId, Scratch};
use serde::Serialize;
use std::collections::BTreeMap;

/// What there is to tell of one move, besides the states.
#[derive(Clone, PartialEq, Eq, Hash, Serialize)]
pub struct MoveDetails {
    /// The index of its `rule` statement.
    statement: usize,
    /// The value of each let and const that the rule uses.
    values: Vec<String>,
    /// The probability of its result, if a coin decides it.
    chance: Option<String>,
}

/// The readings of an execution. Equal ones are kept once.
pub struct RuleCards<'a> {
    instance: &'a Instance,
    lets: BTreeMap<usize, Lets>,
    readings: Interner<MoveDetails>,
    scratch: Scratch,
}

impl<'a> RuleCards<'a> {
    pub fn new(instance: &'a Instance) -> Self {
        Self {
            instance,
            lets: BTreeMap::new(),
            readings: Interner::default(),
            scratch: Scratch::default(),
        }
    }

    /// The index of the reading of the move by which `process` gets from `frame` to `next`.
    pub fn read(
        &mut self,
        frame: &Frame,
        next: &Frame,
        process: Process,
        name: &str,
    ) -> Result<usize> {
        let instance = self.instance;
        let view = instance.view(&frame.values, process);
        let (mut taken, mut chance, mut is_tossed) = (None, 0.0, false);
        let visit = |rule: RuleId, result: &[i64], probability: Probability| {
            if instance.rule_name(rule) != name {
                return;
            }
            taken = Some(rule);
            match result == next.values[process] {
                true => chance += probability.get(),
                false => is_tossed = true,
            }
        };
        instance.visit_moves(process, view, &mut self.scratch, visit)?;
        let rule = taken.expect("the moves of an execution are enabled");
        let statement = instance.rule_statement(rule);
        let lets = self.lets.entry(statement);
        let lets = lets.or_insert_with(|| Lets::of(instance, rule));
        let shown = |value| match value {
            LetValue::Number(number) => number.to_string(),
            LetValue::Truth(truth) => truth.to_string(),
            LetValue::Undefined => "undefined".to_owned(),
        };
        let reading = MoveDetails {
            statement,
            values: lets.values(process, view).into_iter().map(shown).collect(),
            chance: is_tossed.then(|| format!("{chance:.3e}")),
        };
        Ok(self.readings.number(reading) as usize)
    }

    /// The readings so far, by their indices.
    pub fn readings(&self) -> Vec<&MoveDetails> {
        self.readings.iter().collect()
    }

    /// A card for each rule that has been read. The script shows one, and fills in its values.
    pub fn cards(&self) -> Markup {
        let model = self.instance.model();
        let tree = model.tree();
        html! {
            @for (statement, lets) in &self.lets {
                div.rule data-statement=(statement) hidden {
                    (source(model, tree.rules[*statement].name.span))
                    table.lets {
                        @for definition in lets.definitions().iter().map(|&index| &tree.definitions[index]) {
                            @let (code, comment) = excerpt(model, definition.name.span);
                            tr {
                                th { (definition.name.text) " = " span.value {} }
                                td.faint {
                                    @match code.split_once('=') {
                                        Some((_, value)) if !definition.constant => (value.trim()),
                                        _ => "const",
                                    }
                                    " " span.comment { (comment.join(" ")) }
                                }
                            }
                        }
                    }
                }
            }
        }
    }
}

/// Every rule of `model`, for a configuration from which no step is shown.
pub fn all(model: &Model) -> Markup {
    html! { @for rule in &model.tree().rules { (source(model, rule.name.span)) } }
}

/// The statements of `model` that say what its rules are to achieve.
pub fn claims(model: &Model) -> Markup {
    const KEYWORDS: [&str; 7] = [
        "assume",
        "legitimate",
        "eventually",
        "privileges",
        "token",
        "live",
        "silent",
    ];
    let statements = model.tree().statements.iter();
    let claims = statements.filter(|(keyword, _)| KEYWORDS.contains(keyword));
    html! { @for (_, span) in claims { (source(model, *span)) } }
}

fn source(model: &Model, name: Span) -> Markup {
    let (code, comment) = excerpt(model, name);
    html! { pre { @for line in comment { span.comment { (line) "\n" } } (code) } }
}

/// The statement that holds `name`, and its comment: the lines right above it, and the end of its
/// last line.
fn excerpt(model: &Model, name: Span) -> (&str, Vec<&str>) {
    let (text, statements) = (model.source(), &model.tree().statements);
    let index = statements.partition_point(|(_, span)| span.range().end <= name.range().start);
    let bytes = statements[index].1.range();
    let gap = match index {
        0 => &text[..bytes.start],
        // The rest of the line belongs to the statement before.
        _ => text[statements[index - 1].1.range().end..bytes.start]
            .split_once('\n')
            .map_or("", |(_, rest)| rest),
    };
    let is_comment = |line: &&str| line.starts_with('#');
    let above = gap.rsplit('\n').skip(1).map(str::trim);
    let mut comment = above.take_while(is_comment).collect_vec();
    comment.reverse();
    let after = text[bytes.end..].lines().next();
    comment.extend(after.map(str::trim).filter(is_comment));
    (&text[bytes], comment)
}
