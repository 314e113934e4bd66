//! Rule tables: the outcome of every view, ready to be looked up.

use crate::{Legitimacy, Local, Spec};
use ringcheck_base::Reservation;

/// An enabled rule and the state that it leads to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Move {
    /// The rule, for [`Instance::rule_name`](crate::Instance::rule_name).
    pub rule: u32,
    /// The process's new state. It is the old one for a stutter.
    pub next: Local,
}

/// What a process can do in one view, and what holds there.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Outcome {
    /// Every enabled rule, in rule order, stutters too.
    pub moves: Vec<Move>,
    /// The `token` condition, or without one, whether there is a move.
    pub token: bool,
    /// The `live` condition, or false without one.
    pub live: bool,
    /// Bit t is set if the view counts for term t of the [`Legitimacy`].
    pub terms: u32,
}

impl Outcome {
    /// Whether a rule is enabled.
    #[inline]
    pub fn privileged(&self) -> bool {
        !self.moves.is_empty()
    }
}

/// The outcomes of one kind of process.
///
/// A neighbour's states that agree on every variable that is read form one class, and the table
/// has one entry for each left class, own state and right class. In a ring of two, where both
/// neighbours are one process, a pair of classes with no state in common has an empty outcome.
#[derive(Debug)]
pub struct Table {
    pub(crate) states: usize,
    pub(crate) left_classes: Vec<Local>,
    pub(crate) right_classes: Vec<Local>,
    pub(crate) left_class_count: usize,
    pub(crate) right_class_count: usize,
    /// By own state, then left class, then right class.
    pub(crate) ids: Vec<u32>,
    pub(crate) outcomes: Vec<Outcome>,
    pub(crate) _memory: [Reservation; 2],
}

impl Table {
    /// The outcome of a view.
    #[inline]
    pub fn outcome(&self, left: Local, own: Local, right: Local) -> &Outcome {
        &self.outcomes[self.outcome_id(left, own, right) as usize]
    }

    /// The index of a view's outcome in [`Self::outcomes`].
    #[inline]
    pub fn outcome_id(&self, left: Local, own: Local, right: Local) -> u32 {
        let row = usize::from(own) * self.left_class_count
            + usize::from(self.left_classes[usize::from(left)]);
        self.ids[row * self.right_class_count + usize::from(self.right_classes[usize::from(right)])]
    }

    /// The different outcomes.
    #[inline]
    pub fn outcomes(&self) -> &[Outcome] {
        &self.outcomes
    }

    /// The class of each state of the left neighbour.
    #[inline]
    pub fn left_classes(&self) -> &[Local] {
        &self.left_classes
    }

    /// The class of each state of the right neighbour.
    #[inline]
    pub fn right_classes(&self) -> &[Local] {
        &self.right_classes
    }

    /// The number of left classes.
    #[inline]
    pub fn left_class_count(&self) -> usize {
        self.left_class_count
    }

    /// The number of right classes.
    #[inline]
    pub fn right_class_count(&self) -> usize {
        self.right_class_count
    }

    /// The outcome ids of a left class and an own state, by right class.
    #[inline]
    pub fn row(&self, left_class: Local, own: Local) -> &[u32] {
        let row = usize::from(own) * self.left_class_count + usize::from(left_class);
        &self.ids[row * self.right_class_count..][..self.right_class_count]
    }
}

/// The tables of a whole ring.
#[derive(Debug)]
pub struct Tables {
    pub(crate) spec: Spec,
    pub(crate) legitimacy: Option<Legitimacy>,
    /// For each position, its index in `tables`.
    pub(crate) kinds: Vec<u16>,
    pub(crate) tables: Vec<Table>,
    pub(crate) _memory: Reservation,
}

impl Tables {
    /// The number of processes.
    #[inline]
    pub fn n(&self) -> usize {
        self.kinds.len()
    }

    /// What the model states about itself.
    #[inline]
    pub fn spec(&self) -> Spec {
        self.spec
    }

    /// The number of states of the process at `position`.
    #[inline]
    pub fn states(&self, position: usize) -> usize {
        self.at(position).states
    }

    /// The declared legitimate set.
    #[inline]
    pub fn legitimacy(&self) -> Option<&Legitimacy> {
        self.legitimacy.as_ref()
    }

    /// The table of the process at `position`.
    #[inline]
    pub fn at(&self, position: usize) -> &Table {
        &self.tables[self.kind(position)]
    }

    /// Positions of one kind share a table: they have the same rules, and the same domains for the
    /// left, own and right state. Kinds are numbered from 0 in the order of their first positions.
    #[inline]
    pub fn kind(&self, position: usize) -> usize {
        self.kinds[position].into()
    }

    /// Whether there is one kind, so that rotation is a symmetry of the moves, the tokens and L.
    pub fn is_uniform(&self) -> bool {
        self.tables.len() == 1
    }
}
