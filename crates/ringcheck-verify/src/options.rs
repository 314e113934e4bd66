//! What to verify, and how.

use crate::Measure;
use ringcheck_base::Fairness;
use ringcheck_model::{Daemon, Model};
use strum::{Display, IntoStaticStr, VariantArray};

/// A way to cover every configuration.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "kebab-case")]
pub enum Engine {
    /// Whichever of the others suits the model.
    Auto,
    /// Visit them all.
    Explicit,
    /// Prove that most moves lie on no cycle, and search what is left.
    Reduce,
    /// Prove the properties for rings of every size at once.
    AllSizes,
}

impl Engine {
    /// Every choice.
    pub const ALL: &[Self] = Self::VARIANTS;

    /// The word for it in flags and JSON.
    pub fn name(self) -> &'static str {
        self.into()
    }
}

/// The settings of one run of [`verify`](crate::verify).
#[derive(Clone, Copy, Debug)]
pub struct Options {
    /// Who moves in a step.
    pub daemon: Daemon,
    /// Which infinite executions count.
    pub fairness: Fairness,
    /// The engine to use.
    pub engine: Engine,
    /// Also find the worst-case steps to the legitimate set.
    pub steps: bool,
    /// Also find the worst-case moves.
    pub moves: bool,
    /// Also find the worst-case rounds.
    pub rounds: bool,
    /// Take the measures only from the configurations that differ from a legitimate one in at most
    /// so many processes, and in no input. Without a measure, it asks for the steps.
    pub faults: Option<usize>,
    /// For each measure, also find the [`Distances`](crate::Distances). This takes more time and memory.
    pub distances: bool,
    /// With expected steps, also find the [curve](crate::Chances::curve).
    pub curve: bool,
    /// Also find the least probability of reaching the legitimate set within so many steps.
    pub within: Option<usize>,
    /// Also give a [certificate](crate::Report::certificate).
    pub certificate: bool,
}

impl Options {
    /// The model's own daemon and fairness, the automatic engine, and no extras.
    pub fn for_model(model: &Model) -> Self {
        Self {
            daemon: model.daemon(),
            fairness: model.fairness(),
            engine: Engine::Auto,
            steps: false,
            moves: false,
            rounds: false,
            faults: None,
            curve: false,
            distances: false,
            within: None,
            certificate: false,
        }
    }

    /// The measures that are asked for.
    pub fn measures(&self) -> impl Iterator<Item = Measure> + use<> {
        let by_default = self.faults.is_some() && !self.moves && !self.rounds;
        let asked = [
            (Measure::Steps, self.steps || by_default),
            (Measure::Moves, self.moves),
            (Measure::Rounds, self.rounds),
        ];
        (asked.into_iter()).filter_map(|(measure, asked)| asked.then_some(measure))
    }
}

/// Thresholds that change the engines' speed and never their verdicts.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Tuning {
    /// The most configurations in one block of a bit set, where the domains allow it.
    pub block: usize,
    /// The blocks that one thread updates in one go, at least.
    pub group: usize,
    /// Whether small sets are searched one configuration at a time, in place of being swept.
    pub shortcuts: bool,
    /// About how many configurations to visit for the sake of a shorter counterexample.
    pub polish: u64,
}

impl Tuning {
    pub const DEFAULT: Self = Self {
        block: 8192,
        group: 8,
        shortcuts: true,
        polish: 60_000,
    };

    /// Small blocks, and mostly no shortcuts.
    pub fn variant(number: usize) -> Self {
        Self {
            block: [1, 4, 9, 30, 700, 3000, 8192][number % 7],
            group: 1 + number % 4,
            shortcuts: number % 3 == 2,
            polish: 100,
        }
    }
}
