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

use crate::{
    Instance, InstanceError, KindId, Labels, Local, Model, Process, Protocol, Tables, Values,
};
use ringcheck_base::{Jagged, Limit, index_type};
use serde::{Deserialize, Serialize};
use std::ops::Index;

index_type! {
    /// The number of a [`Row`]. They ascend by statement, and then by values.
    #[derive(Serialize, Deserialize)]
    pub struct RowId(u32);
}

index_type! {
    /// The number of a [`Choice`] within its row.
    #[derive(Serialize, Deserialize)]
    pub struct ChoiceId(u32);
}

index_type! {
    /// The number of an [`Entry`] among those of all kinds.
    pub struct EntryId(u32);
}

impl ChoiceId {
    /// That of [`Choice::Idle`], which every row has.
    pub const IDLE: Self = Self(0);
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
        &self.0[row]
    }
}

/// What a process does in a view: what its rules say, or what a row will say.
#[derive(Clone, Debug)]
pub struct Entry {
    /// Its place among [`Sketch::entries`].
    pub id: EntryId,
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
        ChoiceId::enumerate(self.moves.lists())
    }

    /// What holds in the view, if the process is `privileged` or if it is not.
    #[inline]
    pub fn labels(&self, privileged: bool) -> &Labels {
        &self.labels[usize::from(privileged)]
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
    /// One for each size. They share their protocol.
    rings: Vec<Tables<Entry>>,
    /// That of each ring.
    instances: Vec<Instance>,
    /// For each kind, the index of a ring that has it, and a process of it.
    examples: Vec<(usize, Process)>,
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
        RowId::all(self.rows.len())
    }

    /// The kinds of process of all the rings.
    pub fn protocol(&self) -> &Protocol<Entry> {
        self.rings[0].protocol()
    }

    /// The entries of all kinds, by [`EntryId`].
    pub fn entries(&self) -> impl Iterator<Item = &Entry> {
        (self.protocol().kinds().iter()).flat_map(|table| table.outcomes())
    }

    /// One ring for each size, in the order given.
    pub fn rings(&self) -> &[Tables<Entry>] {
        &self.rings
    }

    /// The ring of `n`, if it is one of them.
    pub fn ring(&self, n: usize) -> Option<&Tables<Entry>> {
        self.rings.iter().find(|ring| ring.n() == n)
    }

    /// The state of a process of this kind that has these values.
    pub fn local(&self, kind: KindId, values: &[i64]) -> Option<Local> {
        let (instance, process) = self.example(kind);
        instance.local(process, values)
    }

    fn example(&self, kind: KindId) -> (&Instance, Process) {
        let (ring, process) = self.examples[kind];
        (&self.instances[ring], process)
    }

    /// The values that the `for` of a `rule` statement takes, on one ring after another.
    pub fn for_values(&self, statement: usize) -> impl Iterator<Item = i64> {
        let sets = (self.instances.iter()).flat_map(move |ring| &ring.reaches[statement].values);
        sets.flat_map(|values| values.values())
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
        &self.rows[row]
    }
}
