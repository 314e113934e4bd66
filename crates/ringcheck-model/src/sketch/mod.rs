//! A protocol with holes, placed on some rings.
//!
//! A `synthesize` statement stands for *rows*: one for each combination of the values that it reads.
//! A row has a few *choices*, and one choice for each row makes an algorithm. Rows are told apart by
//! values and not by kinds or sizes, so that one table serves every ring.
//!
//! Certificates refer to rows and choices by number, so their order must never change.

mod build;
mod renaming;
mod repair;

pub use renaming::Renaming;

use crate::{Conditions, Instance, InstanceError, Labels, Local, Model, Spec, Values};
use ringcheck_base::{Jagged, Limit};
use serde::{Deserialize, Serialize};
use std::ops::Index;

/// The number of a [`Row`]. They ascend by statement, and then by values.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct RowId(pub u32);

/// The number of a [`Choice`] within its row.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct ChoiceId(pub u32);

/// The number of an [`Entry`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct EntryId(u32);

impl RowId {
    /// Its place among the rows.
    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

impl ChoiceId {
    /// That of [`Choice::Idle`], which every row has.
    pub const IDLE: Self = Self(0);

    /// Its place among the choices.
    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

impl EntryId {
    /// Its place among the entries.
    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// What a row may tell a process to do. A row's choices ascend.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Choice {
    /// Nothing: it is not privileged.
    Idle,
    /// Take these values, which may be the ones that it has.
    Next(Values),
    /// What the written rules say. A repair has this choice where no other one says the same.
    Written,
}

/// The views that a `synthesize` statement cannot tell apart.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Row {
    /// The statement's index in [`Tree::holes`](crate::syntax::Tree::holes).
    pub hole: usize,
    /// The value of each of its [`inputs`](crate::syntax::Hole::inputs).
    pub values: Values,
    /// A next state is among them if it lies in the domains wherever the row applies.
    pub choices: Vec<Choice>,
    /// In a repair, the choice that changes nothing.
    pub unchanged: Option<ChoiceId>,
    /// The `rule` statements that are enabled in some of its views.
    pub overlaps: Vec<usize>,
}

/// One choice for each row.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Filling(pub Vec<ChoiceId>);

impl Index<RowId> for Filling {
    type Output = ChoiceId;

    #[inline]
    fn index(&self, row: RowId) -> &ChoiceId {
        &self.0[row.index()]
    }
}

/// What a process does in a view: what its rules say, or what a row will say.
#[derive(Clone, Debug)]
pub struct Entry {
    /// The row that decides, if this is a hole.
    pub row: Option<RowId>,
    /// The process's state.
    pub own: Local,
    /// The next states under each choice. An entry without a row has one list.
    moves: Jagged<Local>,
    /// What holds if it is not privileged, and if it is.
    labels: [Labels; 2],
}

impl Entry {
    /// The next states, ascending, where `chosen` gives the choice of a row.
    #[inline]
    pub fn moves(&self, chosen: impl FnOnce(RowId) -> ChoiceId) -> &[Local] {
        &self.moves[self.row.map_or(0, |row| chosen(row).index())]
    }

    /// Each choice with its next states.
    pub fn alternatives(&self) -> impl Iterator<Item = (ChoiceId, &[Local])> {
        (0..).map(ChoiceId).zip(self.moves.lists())
    }

    /// What holds in the view, if the process is `privileged` or if it is not.
    #[inline]
    pub fn labels(&self, privileged: bool) -> &Labels {
        &self.labels[usize::from(privileged)]
    }
}

/// The entries of one kind of process.
#[derive(Clone, Debug)]
pub struct OpenTable {
    /// The values of each left, own and right state.
    states: [Vec<Values>; 3],
    /// Both neighbours are one process, so only the views in which they agree occur.
    pair: bool,
    entries: Vec<EntryId>,
}

impl OpenTable {
    /// The entry of the view `[left, own, right]`.
    #[inline]
    pub fn entry(&self, view: [Local; 3]) -> EntryId {
        self.entries[self.slot(view)]
    }

    /// The views that occur.
    pub fn views(&self) -> impl Iterator<Item = [Local; 3]> + use<> {
        let [left, own, right] = [0, 1, 2].map(|side| 0..self.states[side].len() as Local);
        let pair = self.pair;
        itertools::iproduct!(left, own, right)
            .filter(move |(left, _, right)| !pair || left == right)
            .map(Into::into)
    }

    #[inline]
    fn slot(&self, view: [Local; 3]) -> usize {
        let [left, own, right] = view.map(usize::from);
        (left * self.states[1].len() + own) * self.states[2].len() + right
    }

    fn local(&self, side: usize, values: &Values) -> Option<Local> {
        let index = self.states[side].binary_search(values).ok()?;
        Some(index as Local)
    }
}

/// The kinds of a [`Sketch`] around one ring.
#[derive(Clone, Debug)]
pub struct Placement {
    instance: Instance,
    kinds: Vec<usize>,
}

impl Placement {
    /// The number of processes.
    #[inline]
    pub fn n(&self) -> usize {
        self.kinds.len()
    }

    /// What the model states about itself.
    pub fn spec(&self) -> Spec {
        self.instance.spec()
    }

    /// The ring conditions.
    #[inline]
    pub fn conditions(&self) -> &Conditions {
        &self.instance.conditions
    }

    /// Whether rotation is a symmetry.
    pub fn is_uniform(&self) -> bool {
        self.kinds.iter().all(|&kind| kind == self.kinds[0])
    }

    /// The values of the `for` of a `rule` statement.
    pub fn for_values(&self, statement: usize) -> impl Iterator<Item = i64> {
        let values = self.instance.reaches[statement].values.iter();
        values.flat_map(|values| values.values())
    }
}

/// What `synthesize` statements do where a written rule is enabled.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Purpose {
    /// They give way.
    Completion,
    /// They may overrule it.
    Repair,
}

/// Why a model has no sketch.
#[derive(Clone, Debug, thiserror::Error)]
pub enum SketchError {
    /// The model has an error, or rules out one of the sizes.
    #[error(transparent)]
    Instance(#[from] InstanceError),
    /// It is too large.
    #[error(transparent)]
    Limit(#[from] Limit),
}

/// A model with holes, on rings of some sizes.
#[derive(Clone, Debug)]
pub struct Sketch {
    model: Model,
    purpose: Purpose,
    rows: Vec<Row>,
    entries: Vec<Entry>,
    kinds: Vec<OpenTable>,
    rings: Vec<Placement>,
}

impl Sketch {
    /// The model.
    pub fn model(&self) -> &Model {
        &self.model
    }

    /// What its holes are for.
    pub fn purpose(&self) -> Purpose {
        self.purpose
    }

    /// The rows, by [`RowId`].
    pub fn rows(&self) -> &[Row] {
        &self.rows
    }

    /// The number of each row.
    pub fn row_ids(&self) -> impl DoubleEndedIterator<Item = RowId> + Clone + use<> {
        (0..self.rows.len() as u32).map(RowId)
    }

    /// The entries, by [`EntryId`].
    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    /// The kinds of process of all the rings.
    pub fn kinds(&self) -> &[OpenTable] {
        &self.kinds
    }

    /// One ring for each size, in the order given.
    pub fn rings(&self) -> &[Placement] {
        &self.rings
    }

    /// The ring of `n`, if it is one of them.
    pub fn ring(&self, n: usize) -> Option<&Placement> {
        self.rings.iter().find(|ring| ring.n() == n)
    }

    /// The number of states of a process.
    pub fn states(&self, ring: &Placement, process: usize) -> usize {
        self.kinds[ring.kinds[process]].states[1].len()
    }

    /// The state of a process that has these values.
    pub fn local(&self, ring: &Placement, process: usize, values: &Values) -> Option<Local> {
        self.kinds[ring.kinds[process]].local(1, values)
    }

    /// The entry of each process in the configuration `x`.
    #[inline]
    pub fn entries_in(&self, ring: &Placement, x: &[Local]) -> impl Iterator<Item = EntryId> {
        let last = x.len() - 1;
        ring.kinds.iter().enumerate().map(move |(process, &kind)| {
            let left = if process == 0 { last } else { process - 1 };
            let right = if process == last { 0 } else { process + 1 };
            self.kinds[kind].entry([x[left], x[process], x[right]])
        })
    }

    /// The rows that `filling` changes, in a repair.
    pub fn changes(&self, filling: &Filling) -> Vec<RowId> {
        let changed = |&row: &RowId| self[row].unchanged.is_some_and(|old| old != filling[row]);
        self.row_ids().filter(changed).collect()
    }
}

impl Index<RowId> for Sketch {
    type Output = Row;

    #[inline]
    fn index(&self, row: RowId) -> &Row {
        &self.rows[row.index()]
    }
}

impl Index<EntryId> for Sketch {
    type Output = Entry;

    #[inline]
    fn index(&self, entry: EntryId) -> &Entry {
        &self.entries[entry.index()]
    }
}
