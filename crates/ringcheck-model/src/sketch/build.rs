//! Tabulates a model with holes, and gathers the rows.

use super::{Choice, ChoiceId, Entry, EntryId, Purpose, Row, RowId, Sketch, SketchError};
use crate::diagnostic::PlacedError;
use crate::mishap::Mishap;
use crate::tabulate::{EvaluatedView, Example, Kinds, fill_all};
use crate::{InstanceError, KindId, Labels, Local, Model, Outcome, Protocol, Table};
use crate::{Tables, TabulateError, Values, limits, lower};
use itertools::Itertools;
use ringcheck_base::{Budget, Jagged, Limit};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

/// The most views of one kind of process, times its states.
const MOST_MOVES: u128 = 1 << 26;

/// The most processes of all the rings together.
const MOST_PROCESSES: u128 = 1_000_000;

#[derive(Debug, thiserror::Error)]
enum SketchTooLarge {
    #[error("synthesis takes at most 67 million combinations of a view and a next state")]
    Table,
    #[error("synthesis takes at most a million processes, over all the sizes")]
    Rings,
}

/// A statement, and the values that it reads.
type RowKey = (usize, Values);

/// What a view shows before the rows have their choices.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
struct EntryDraft {
    own: Local,
    /// Its labels are those of a hole that moves.
    written: Outcome,
    /// The rows of the statements that apply.
    rows: Vec<RowKey>,
    /// If the row has a say, the labels of a process that does not move.
    idle: Option<Labels>,
}

/// What is known of a row before all its views have been seen.
#[derive(Default)]
struct RowDraft {
    /// The kinds at which it has a say.
    kinds: BTreeSet<KindId>,
    /// The different things that the written rules do where it has a say.
    written: BTreeSet<Vec<Values>>,
    overlaps: BTreeSet<usize>,
}

impl Model {
    /// The model on a ring of each of these sizes, with the consts in `set` overridden.
    pub fn sketch(
        &self,
        sizes: &[usize],
        set: &[(String, i64)],
        purpose: Purpose,
        budget: &Budget,
    ) -> Result<Sketch, SketchError> {
        if sizes.is_empty() {
            return Err(InstanceError::Argument("there is no size".into()).into());
        } else if sizes.iter().map(|&n| n as u128).sum::<u128>() > MOST_PROCESSES {
            return Err(Limit::method(SketchTooLarge::Rings).into());
        }
        let mut instances = Vec::new();
        for &n in sizes {
            budget.check()?;
            instances.push(lower::instantiate(self, n, set)?);
        }
        let (mut kinds, mut placed, mut examples) = (Kinds::default(), Vec::new(), Vec::new());
        for (ring, instance) in instances.iter().enumerate() {
            placed.push(kinds.add(instance, usize::MAX, budget)?);
            for example in &kinds.examples[examples.len()..] {
                admit(example)?;
                examples.push((ring, example.process));
            }
        }
        let drafts = match fill_all(kinds.plan(budget)?, budget, |view, draft| {
            read(view, purpose, draft)
        }) {
            Ok(drafts) => drafts,
            Err(TabulateError::Model(fault)) => return Err(InstanceError::Invalid(fault).into()),
            Err(TabulateError::Limit(limit)) => return Err(limit.into()),
        };
        let (mut keys, mut rows) = (Vec::new(), Vec::new());
        for (key, draft) in gather(&kinds.examples, &drafts, budget)? {
            budget.check()?;
            rows.push(row(self, purpose, &kinds.examples, &key, &draft));
            keys.push(key);
        }
        let (mut tables, mut ids) = (Vec::new(), (0..).map(EntryId));
        for (example, table) in kinds.examples.iter().zip(drafts) {
            let mut entries = Vec::new();
            for (draft, id) in table.outcomes().iter().zip(&mut ids) {
                budget.check()?;
                entries.push(entry(id, example, draft, &keys, &rows));
            }
            tables.push(table.with_outcomes(entries));
        }
        drop(kinds);
        let protocol = Arc::new(Protocol { kinds: tables });
        let place = |(instance, kinds)| Tables::new(instance, protocol.clone(), kinds);
        Ok(Sketch {
            model: self.clone(),
            purpose,
            rows,
            rings: instances.iter().zip(placed).map(place).collect(),
            instances,
            examples,
        })
    }

    /// Whether the `require` lines allow a ring of `n`. The error is any other fault at that size.
    pub fn admits(&self, n: usize, set: &[(String, i64)]) -> Result<(), InstanceError> {
        lower::instantiate(self, n, set).map(drop)
    }
}

/// Refuses a kind that has too many moves to choose from.
fn admit(
    &Example {
        instance, process, ..
    }: &Example,
) -> Result<(), Limit> {
    let states = |member| instance.states(member).filter(|&it| it <= limits::STATES);
    let members = process
        .neighbourhood(instance.n)
        .into_iter()
        .chain([process]);
    let moves: Option<u128> = members.map(|it| Some(states(it)? as u128)).product();
    match moves {
        Some(..=MOST_MOVES) => Ok(()),
        _ => Err(Limit::method(SketchTooLarge::Table)),
    }
}

fn read(view: &mut EvaluatedView, purpose: Purpose, draft: &mut EntryDraft) -> Result<(), Mishap> {
    view.read_outcome(&mut draft.written)?;
    let value = |register: usize| view.registers[register].map_err(|f| Mishap::Fault(None, f));
    draft.own = view.own;
    draft.rows.clear();
    for hole in &view.behaviour.holes {
        if value(hole.applies)? != 0 {
            let values = hole.inputs.iter().map(|&input| value(input));
            draft.rows.push((hole.statement, values.try_collect()?));
        }
    }
    let yields = purpose == Purpose::Completion && draft.written.privileged();
    let idle = view.behaviour.idle_labels.as_ref();
    let idle = idle.filter(|_| !draft.rows.is_empty() && !yields);
    draft.idle = idle.map(|it| it.read(&view.registers, false)).transpose()?;
    Ok(())
}

/// The rows of all kinds, in order.
fn gather(
    examples: &[Example],
    tables: &[Table<EntryDraft>],
    budget: &Budget,
) -> Result<BTreeMap<RowKey, RowDraft>, SketchError> {
    let mut rows = BTreeMap::<RowKey, RowDraft>::new();
    for (kind, (example, table)) in KindId::enumerate(examples.iter().zip(tables)) {
        let Example {
            instance, process, ..
        } = *example;
        for draft in table.outcomes() {
            budget.check()?;
            if let (Some(_), [(first, _), (second, _), ..]) = (&draft.idle, &draft.rows[..]) {
                return Err(clash(example, [*first, *second]).into());
            }
            for key in &draft.rows {
                let row = rows.entry(key.clone()).or_default();
                let rules = draft.written.moves.iter().map(|step| step.rule);
                (row.overlaps).extend(rules.map(|rule| instance.rule_statement(rule)));
                if draft.idle.is_some() {
                    row.kinds.insert(kind);
                    let nexts = draft.written.next_states().sorted();
                    (row.written).insert(nexts.map(|it| instance.values(process, it)).collect());
                }
            }
        }
    }
    Ok(rows)
}

fn clash(
    &Example {
        instance, process, ..
    }: &Example,
    statements: [usize; 2],
) -> InstanceError {
    let [first, second] = statements.map(|index| instance.model.tree().holes[index].span);
    let message = format!("two `synthesize` statements apply at process {process}");
    let problem = PlacedError::new(second, message)
        .related(first, "the other is here")
        .note(format!("with n = {}", instance.n))
        .help("keep them apart with `at` or `when`");
    InstanceError::Invalid(instance.model.diagnose(problem))
}

fn row(
    model: &Model,
    purpose: Purpose,
    examples: &[Example],
    (hole, values): &RowKey,
    draft: &RowDraft,
) -> Row {
    let statement = &model.tree().holes[*hole];
    let mut nexts = vec![statement.own(values).to_vec()];
    for variable in statement.writes.iter().copied().sorted().dedup() {
        let mut domains = (draft.kinds.iter()).map(|&kind| {
            examples[kind]
                .instance
                .domain(examples[kind].process, variable)
        });
        let first = domains.next().into_iter().flat_map(|first| first.values());
        let shared = first.filter(|&value| domains.clone().all(|other| other.contains(value)));
        let assign = |(mut next, value): (Values, i64)| {
            next[variable] = value;
            next
        };
        nexts = nexts
            .into_iter()
            .cartesian_product(shared.collect_vec())
            .map(assign)
            .collect();
    }
    let moves = nexts
        .into_iter()
        .filter(|_| !draft.kinds.is_empty())
        .map(Choice::Next);
    let mut choices = Vec::from_iter([Choice::Idle].into_iter().chain(moves));
    let unchanged = (purpose == Purpose::Repair).then(|| {
        let same = match draft.written.iter().exactly_one().map(Vec::as_slice) {
            Ok([]) => Choice::Idle,
            Ok([next]) => Choice::Next(next.clone()),
            _ => Choice::Written,
        };
        ChoiceId::new(choices.binary_search(&same).unwrap_or_else(|_| {
            choices.push(Choice::Written);
            choices.len() - 1
        }))
    });
    Row {
        hole: *hole,
        values: values.clone(),
        choices,
        unchanged,
        overlaps: draft.overlaps.iter().copied().collect(),
    }
}

/// `keys` are those of `rows`.
fn entry(
    id: EntryId,
    example: &Example,
    draft: &EntryDraft,
    keys: &[RowKey],
    rows: &[Row],
) -> Entry {
    let key = draft.rows.first().filter(|_| draft.idle.is_some());
    let row = key.map(|key| RowId::new(keys.partition_point(|other| other < key)));
    let mut moves = Jagged::new();
    for choice in row.map_or(&[Choice::Written][..], |row| &rows[row].choices) {
        match choice {
            Choice::Idle => moves.end_list(),
            Choice::Next(next) => {
                let next = example.instance.local(example.process, next);
                moves.push_list([next.expect("a row's choices are in the domains")])
            }
            Choice::Written => moves.push_list(draft.written.next_states().sorted()),
        };
    }
    let mut moving = draft.written.labels.clone();
    moving.privileged |= row.is_some();
    Entry {
        id,
        row,
        own: draft.own,
        moves,
        labels: [draft.idle.clone().unwrap_or_else(|| moving.clone()), moving],
    }
}
