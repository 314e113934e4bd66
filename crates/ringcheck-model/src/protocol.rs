//! An algorithm without its ring: for each kind of process, the outcome of every view.

use crate::{Labels, Local, Probability, RuleId};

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

    /// Whether a process in the state `own` has a move that changes nothing.
    #[inline]
    pub fn stutters(&self, own: Local) -> bool {
        self.moves.iter().any(|step| step.next == own)
    }
}

/// The outcomes of one kind of process.
///
/// A neighbour's states that agree on every variable that is read form one class, and the table
/// has one entry for each left class, own state and right class. In a ring of two, where both
/// neighbours are one process, a pair of classes with no state in common has an empty outcome.
#[derive(Clone, Debug)]
pub struct Table {
    pub(crate) states: usize,
    pub(crate) left_classes: Vec<Local>,
    pub(crate) right_classes: Vec<Local>,
    pub(crate) left_class_count: usize,
    pub(crate) right_class_count: usize,
    /// By own state, then left class, then right class.
    pub(crate) ids: Vec<u32>,
    pub(crate) outcomes: Vec<Outcome>,
}

impl Table {
    /// The number of own states.
    #[inline]
    pub fn states(&self) -> usize {
        self.states
    }

    /// The number of entries: own states, times the classes of each neighbour.
    pub fn views(&self) -> usize {
        self.ids.len()
    }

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

/// The kinds of process of an algorithm, each with its table. It holds nothing of n, so where the
/// rules and domains do not depend on n, one protocol serves every ring.
#[derive(Clone, Debug)]
pub struct Protocol {
    pub(crate) kinds: Vec<Table>,
}

impl Protocol {
    /// The table of each kind.
    pub fn kinds(&self) -> &[Table] {
        &self.kinds
    }
}
