//! Evaluates every view of a model with holes, and gathers the rows.

use super::{Choice, ChoiceId, Entry, EntryId, OpenTable, Placement, Purpose, Row, RowId};
use super::{Sketch, SketchError};
use crate::diagnostic::Problem;
use crate::program::Input;
use crate::{Instance, InstanceError, Labels, Local, Model, Values, limits, lower};
use hashbrown::HashMap;
use itertools::Itertools;
use ringcheck_base::{Budget, Jagged, Limit};
use std::collections::{BTreeMap, BTreeSet};

/// The most views of one kind of process, times its states.
const MOST_MOVES: u128 = 1 << 26;

/// The most processes of all the rings together.
const MOST_PROCESSES: u128 = 1_000_000;

#[derive(Debug, thiserror::Error)]
enum TooLarge {
    #[error("synthesis takes at most 67 million combinations of a view and a next state")]
    Table,
    #[error("synthesis takes at most a million processes, over all the sizes")]
    Rings,
}

/// A statement, and the values that it reads.
type RowKey = (usize, Values);

/// What is known of a row before all its views have been seen.
#[derive(Default)]
struct RowDraft {
    /// The kinds at which it applies.
    kinds: BTreeSet<usize>,
    /// The different things that the written rules do in the views in which it applies.
    written: BTreeSet<Vec<Values>>,
    overlaps: BTreeSet<usize>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct EntryDraft {
    kind: usize,
    row: Option<RowKey>,
    own: Local,
    written: Vec<Values>,
    labels: [Labels; 2],
}

struct Drafts {
    purpose: Purpose,
    rows: BTreeMap<RowKey, RowDraft>,
    entries: HashMap<EntryDraft, EntryId>,
    kinds: Vec<OpenTable>,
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
        if sizes.iter().map(|&n| n as u128).sum::<u128>() > MOST_PROCESSES {
            return Err(Limit::method(TooLarge::Rings).into());
        }
        let mut drafts = Drafts {
            purpose,
            rows: BTreeMap::new(),
            entries: HashMap::new(),
            kinds: Vec::new(),
        };
        // Positions share a table if their programs are equal, and so are their views' domains.
        let mut known = HashMap::new();
        let mut rings = Vec::new();
        for &n in sizes {
            let instance = lower::instantiate(self, n, set)?;
            let mut kinds = Vec::new();
            for position in 0..n {
                budget.check()?;
                let domains = (instance.view(position).into_iter())
                    .cartesian_product(0..instance.layouts.len())
                    .map(|(place, variable)| instance.domain(place, variable).clone());
                let behaviour = instance.behaviour.specialise(position);
                let kind = *known
                    .entry((behaviour, domains.collect_vec(), n == 2))
                    .or_insert(drafts.kinds.len());
                if kind == drafts.kinds.len() {
                    drafts.add_kind(&instance, position, budget)?;
                }
                kinds.push(kind);
            }
            rings.push(Placement { instance, kinds });
        }
        Ok(drafts.finish(self, rings, budget)?)
    }

    /// Whether the `require` lines allow a ring of `n`. The error is any other fault at that size.
    pub fn admits(&self, n: usize, set: &[(String, i64)]) -> Result<(), InstanceError> {
        lower::instantiate(self, n, set).map(drop)
    }
}

impl Drafts {
    fn add_kind(
        &mut self,
        instance: &Instance,
        position: usize,
        budget: &Budget,
    ) -> Result<(), SketchError> {
        let places = instance.view(position);
        let counts = places.map(|place| instance.states(place).unwrap_or(usize::MAX));
        if counts.iter().any(|&states| states > limits::STATES)
            || counts
                .iter()
                .chain(&counts[1..2])
                .map(|&states| states as u128)
                .product::<u128>()
                > MOST_MOVES
        {
            return Err(Limit::method(TooLarge::Table).into());
        }
        let states = |side: usize| {
            let locals = 0..counts[side] as Local;
            locals
                .map(|local| instance.values(places[side], local))
                .collect()
        };
        let mut table = OpenTable {
            states: [0, 1, 2].map(states),
            pair: instance.n == 2,
            entries: vec![EntryId::default(); counts.iter().product()],
        };
        let variants = [0, 1].map(|moves| {
            let filled = |input: &Input| (*input == Input::HoleMoves).then_some(moves);
            Instance {
                behaviour: instance.behaviour.fixing(filled),
                ..instance.clone()
            }
        });
        for view in table.views() {
            budget.check()?;
            let values = [0, 1, 2].map(|side| &table.states[side][usize::from(view[side])][..]);
            let draft = self.entry(&variants, position, view[1], values);
            let next = EntryId(self.entries.len() as u32);
            let slot = table.slot(view);
            table.entries[slot] = *self.entries.entry(draft?).or_insert(next);
        }
        self.kinds.push(table);
        Ok(())
    }

    /// `variants` are the model in which no hole moves, and that in which every hole does.
    fn entry(
        &mut self,
        variants: &[Instance; 2],
        position: usize,
        own: Local,
        view: [&[i64]; 3],
    ) -> Result<EntryDraft, InstanceError> {
        let (kind, instance) = (self.kinds.len(), &variants[0]);
        let holes = &instance.model.tree().holes;
        let evaluate = |privileged: bool| {
            let variant = &variants[usize::from(privileged)];
            let evaluation = variant.evaluate(position, view[0], view[1], view[2]);
            let mut evaluation = evaluation.map_err(InstanceError::Invalid)?;
            // The last values say which statements apply.
            let values = &mut evaluation.labels.values;
            let applying = values
                .drain(values.len() - holes.len()..)
                .positions(|is| is != 0);
            let applying = applying.collect_vec();
            Ok((evaluation, applying))
        };
        let (moving, applying) = evaluate(true)?;
        let next_states = moving.moves.iter().map(|(_, next)| next.clone());
        let mut draft = EntryDraft {
            kind,
            row: None,
            own,
            written: next_states.sorted().dedup().collect(),
            labels: [moving.labels.clone(), moving.labels],
        };
        let open = draft.written.is_empty() || self.purpose == Purpose::Repair;
        if let (true, &[first, second, ..]) = (open, &applying[..]) {
            let message = format!("two `synthesize` statements apply at process {position}");
            let problem = Problem::new(holes[second].span, message)
                .related(holes[first].span, "the other is here")
                .note(format!("with n = {}", instance.n))
                .help("keep them apart with `at` or `when`");
            return Err(InstanceError::Invalid(instance.model.diagnose(problem)));
        }
        for hole in applying {
            let read = |&(side, variable): &(_, usize)| view[side as usize][variable];
            let key = (hole, holes[hole].inputs.iter().map(read).collect());
            let row = self.rows.entry(key.clone()).or_default();
            let rules = moving
                .moves
                .iter()
                .map(|&(rule, _)| instance.rule_statement(rule));
            row.overlaps.extend(rules);
            if open {
                row.kinds.insert(kind);
                row.written.insert(draft.written.clone());
                draft.row = Some(key);
                draft.labels[0] = evaluate(false)?.0.labels;
                draft.labels[0].privileged = false;
                draft.labels[1].privileged = true;
            }
        }
        Ok(draft)
    }

    fn row(&self, model: &Model, (hole, values): &RowKey, draft: &RowDraft) -> Row {
        let statement = &model.tree().holes[*hole];
        let own = statement.own(values);
        let reachable = |next: &&Values| {
            let may_have =
                |(variable, value)| statement.writes.contains(&variable) || own[variable] == value;
            next.iter().copied().enumerate().all(may_have)
                && draft
                    .kinds
                    .iter()
                    .all(|&kind| self.kinds[kind].local(1, next).is_some())
        };
        let states = draft.kinds.first().map(|&kind| &self.kinds[kind].states[1]);
        let moves = states
            .into_iter()
            .flatten()
            .filter(reachable)
            .cloned()
            .map(Choice::Next);
        let mut choices = Vec::from_iter([Choice::Idle].into_iter().chain(moves));
        let unchanged = (self.purpose == Purpose::Repair).then(|| {
            let same = match draft.written.iter().exactly_one().map(Vec::as_slice) {
                Ok([]) => Choice::Idle,
                Ok([next]) => Choice::Next(next.clone()),
                _ => Choice::Written,
            };
            let index = choices.binary_search(&same).unwrap_or_else(|_| {
                choices.push(Choice::Written);
                choices.len() - 1
            });
            ChoiceId(index as u32)
        });
        Row {
            hole: *hole,
            values: values.clone(),
            choices,
            unchanged,
            overlaps: draft.overlaps.iter().copied().collect(),
        }
    }

    fn finish(
        self,
        model: &Model,
        rings: Vec<Placement>,
        budget: &Budget,
    ) -> Result<Sketch, Limit> {
        let row = |(key, draft)| budget.check().map(|()| self.row(model, key, draft));
        let rows: Vec<Row> = self.rows.iter().map(row).try_collect()?;
        let ids: HashMap<_, _> = self.rows.keys().zip((0..).map(RowId)).collect();
        let mut entries = Vec::new();
        for (draft, _) in self.entries.into_iter().sorted_by_key(|(_, id)| id.0) {
            budget.check()?;
            let row = draft.row.map(|key| ids[&key]);
            let local = |next| {
                self.kinds[draft.kind]
                    .local(1, next)
                    .expect("it is in the domains")
            };
            let mut moves = Jagged::new();
            for choice in row.map_or(&[Choice::Written][..], |row| &rows[row.index()].choices) {
                let nexts = match choice {
                    Choice::Idle => &[],
                    Choice::Next(next) => std::slice::from_ref(next),
                    Choice::Written => &draft.written,
                };
                moves.push_list(nexts.iter().map(local));
            }
            entries.push(Entry {
                row,
                own: draft.own,
                moves,
                labels: draft.labels,
            });
        }
        Ok(Sketch {
            model: model.clone(),
            purpose: self.purpose,
            rows,
            entries,
            kinds: self.kinds,
            rings,
        })
    }
}
