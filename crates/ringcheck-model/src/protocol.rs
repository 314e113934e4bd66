//! An algorithm without its ring: for each kind of process, the outcome of every view.

use crate::{Labels, Local, Probability, RuleId, View};
use ringcheck_base::index_type;

index_type! {
    /// The processes that share a [`Table`]: they have the same rules, and the same domains for the
    /// left, own and right state.
    pub struct KindId(u16);
}

index_type! {
    /// The states of a neighbour that agree on every variable that is read.
    pub struct Class(u16);
}

index_type! {
    /// One of the [`outcomes`](Table::outcomes) of a table.
    pub struct OutcomeId(u32);
}

/// An enabled rule and the state that it leads to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Move {
    /// The rule, for [`Instance::rule_name`](crate::Instance::rule_name).
    pub rule: RuleId,
    /// The process's new state. It is the old one for a stutter.
    pub next: Local,
}

/// What a process can do in one view, and what holds there.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Outcome {
    /// Every enabled rule, in rule order, stutters too. A rule that tosses coins stands here once
    /// for each result that can happen.
    pub moves: Vec<Move>,
    /// The probability of each move, given its rule. It is empty in a model without coins.
    pub probabilities: Vec<Probability>,
    /// What holds there.
    pub labels: Labels,
}

impl Outcome {
    /// Whether a rule is enabled.
    #[inline]
    pub fn privileged(&self) -> bool {
        self.labels.privileged
    }

    /// The different states that the moves lead to.
    #[inline]
    pub fn next_states(&self) -> impl Iterator<Item = Local> {
        let moves = self.moves.iter().enumerate();
        moves
            .filter(|&(index, step)| self.moves[..index].iter().all(|m| m.next != step.next))
            .map(|(_, step)| step.next)
    }

    /// The probability of the move with this index, given its rule.
    pub fn probability(&self, index: usize) -> Probability {
        let listed = self.probabilities.get(index);
        listed.copied().unwrap_or(Probability::CERTAIN)
    }

    /// Whether some move leads to `next`.
    #[inline]
    pub fn offers(&self, next: Local) -> bool {
        self.moves.iter().any(|step| step.next == next)
    }

    /// Whether a process in the state `own` has a move that changes nothing.
    #[inline]
    pub fn stutters(&self, own: Local) -> bool {
        self.offers(own)
    }
}

/// The outcomes of one kind of process: one for each left [`Class`], own state and right class.
///
/// In a ring of two, where both neighbours are one process, a pair of classes with no state in
/// common has an empty outcome.
#[derive(Clone, Debug)]
pub struct Table<O = Outcome> {
    pub(crate) states: usize,
    pub(crate) left_classes: Vec<Class>,
    pub(crate) right_classes: Vec<Class>,
    pub(crate) left_class_count: usize,
    pub(crate) right_class_count: usize,
    /// It is for a ring of two.
    pub(crate) one_neighbour: bool,
    /// By own state, then left class, then right class.
    pub(crate) ids: Vec<OutcomeId>,
    pub(crate) outcomes: Vec<O>,
}

impl<O> Table<O> {
    /// The number of own states.
    #[inline]
    pub fn states(&self) -> usize {
        self.states
    }

    /// The number of own states, times the classes of each neighbour.
    pub fn size(&self) -> usize {
        self.ids.len()
    }

    /// The views that can occur, ascending.
    pub fn views(&self) -> impl Iterator<Item = View> {
        let counts = [
            self.left_classes.len(),
            self.states,
            self.right_classes.len(),
        ];
        let [lefts, owns, rights] = counts.map(Local::all);
        itertools::iproduct!(lefts, owns, rights)
            .filter(|(left, _, right)| !self.one_neighbour || left == right)
            .map(View::from)
    }

    /// The outcome of the view with these states.
    #[inline]
    pub fn outcome(
        &self,
        left: impl Into<Local>,
        own: impl Into<Local>,
        right: impl Into<Local>,
    ) -> &O {
        &self[[left.into(), own.into(), right.into()]]
    }

    /// Which of [`Self::outcomes`] a view has.
    #[inline]
    pub fn outcome_id(&self, [left, own, right]: View) -> OutcomeId {
        let row = own.index() * self.left_class_count + self.left_classes[left].index();
        self.ids[row * self.right_class_count + self.right_classes[right].index()]
    }

    /// The different outcomes.
    #[inline]
    pub fn outcomes(&self) -> &[O] {
        &self.outcomes
    }

    /// The class of each state of the left neighbour.
    #[inline]
    pub fn left_classes(&self) -> &[Class] {
        &self.left_classes
    }

    /// The class of each state of the right neighbour.
    #[inline]
    pub fn right_classes(&self) -> &[Class] {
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

    /// The outcomes of a left class and an own state, by right class.
    #[inline]
    pub fn row(&self, left: Class, own: Local) -> &[OutcomeId] {
        let row = own.index() * self.left_class_count + left.index();
        &self.ids[row * self.right_class_count..][..self.right_class_count]
    }

    /// The same table, with these outcomes in place of its own.
    pub(crate) fn with_outcomes<P>(self, outcomes: Vec<P>) -> Table<P> {
        Table {
            states: self.states,
            left_classes: self.left_classes,
            right_classes: self.right_classes,
            left_class_count: self.left_class_count,
            right_class_count: self.right_class_count,
            one_neighbour: self.one_neighbour,
            ids: self.ids,
            outcomes,
        }
    }
}

impl<O> std::ops::Index<View> for Table<O> {
    type Output = O;

    #[inline]
    fn index(&self, view: View) -> &O {
        &self.outcomes[self.outcome_id(view)]
    }
}

/// The kinds of process of an algorithm, each with its table. It holds nothing of n, so where the
/// rules and domains do not depend on n, one protocol serves every ring.
///
/// The verifier takes a `Protocol<Outcome>`, in which a view has next states or distributions of
/// them. The synthesizer takes a `Protocol<Entry>`, in which a view may be a
/// [hole](crate::Entry::row), so no hole can be mistaken for a process at rest.
#[derive(Clone, Debug)]
pub struct Protocol<O = Outcome> {
    pub(crate) kinds: Vec<Table<O>>,
}

impl<O> Protocol<O> {
    /// The table of each [`KindId`].
    pub fn kinds(&self) -> &[Table<O>] {
        &self.kinds
    }
}
