//! What is asked of a synthesis or a repair, and what comes of it.

use crate::{Change, Existence};
use ringcheck_base::{Fairness, Limit};
use ringcheck_model::{Daemon, Model, Values};
use ringcheck_proof::{Bundle, Certificate, Part, Unrealizable};

/// The rings on which one table is to work. Those that the model rules out are skipped.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum RingSizes {
    /// These.
    Listed(Vec<usize>),
    /// Every size from this one.
    From(usize),
}

/// The settings of one run of [`synthesize`](crate::synthesize).
#[derive(Clone, Debug)]
pub struct Request {
    /// Where the algorithm is to work.
    pub sizes: RingSizes,
    /// The consts to override.
    pub set: Vec<(String, i64)>,
    /// Who moves in a step.
    pub daemon: Daemon,
    /// Which infinite executions count.
    pub fairness: Fairness,
    /// Look only at tables in which a move ends its mover's privilege.
    pub self_disabling: bool,
    /// Change the fewest rows of a model that has no holes.
    pub repair: bool,
    /// Also get the verifier's certificates for an algorithm that is found.
    pub certificate: bool,
}

impl Request {
    /// To fill the holes of `model`, under its own daemon and fairness.
    pub fn new(model: &Model, sizes: RingSizes) -> Self {
        Self {
            sizes,
            set: Vec::new(),
            daemon: model.daemon(),
            fairness: model.fairness(),
            self_disabling: false,
            repair: false,
            certificate: false,
        }
    }
}

/// An algorithm that the verifier has passed at every size.
#[derive(Debug)]
pub struct Algorithm {
    /// The very text that was verified. It states the consts, the daemon and the sizes.
    pub source: String,
    /// The moves of each `synthesize` statement. A repair has none.
    pub tables: Vec<MoveTable>,
    /// The rows that a repair has changed.
    pub changes: Vec<Change>,
    /// The verifier's certificates, if they were asked for and there is one for every size.
    pub certificates: Option<Vec<Part>>,
}

/// The rows of one `synthesize` statement in which a process moves.
#[derive(Debug)]
pub struct MoveTable {
    /// The statement, as it is written.
    pub statement: String,
    /// The names of what it reads.
    pub inputs: Vec<String>,
    /// The values of those, and the next values of the process's variables.
    pub moves: Vec<(Values, Values)>,
}

/// All that [`synthesize`](crate::synthesize) learned.
#[derive(Debug)]
pub struct Synthesis {
    /// The model that was given.
    pub model: Model,
    /// What was asked.
    pub request: Request,
    /// The sizes that were searched, ascending. In an open range, those that candidates failed at.
    pub searched: Vec<usize>,
    /// The listed sizes that the model rules out.
    pub skipped: Vec<usize>,
    /// The number of rows that were to be filled, or open to a repair.
    pub rows: usize,
    /// The algorithm, or the smallest repair that was found.
    pub algorithm: Option<Algorithm>,
    /// The checked proof against the most tables.
    pub refutation: Option<Unrealizable>,
    /// The number of tables that were tried.
    pub candidates: u64,
    /// The number of them that were set aside with no flaw and no proof.
    pub undecided: usize,
    /// The largest searched size up to which some candidate had no flaw.
    pub passed_up_to: Option<usize>,
    /// The limit that ended the search.
    pub limit: Option<Limit>,
}

impl Synthesis {
    /// The answer.
    pub fn verdict(&self) -> Existence {
        let covers_all = |refutation: &Unrealizable| {
            refutation.scope.most_changes.is_none()
                && refutation.scope.self_disabling == self.request.self_disabling
        };
        match (&self.algorithm, &self.refutation) {
            (Some(_), _) => Existence::Found,
            (_, Some(refutation)) if covers_all(refutation) => Existence::None,
            _ => Existence::Unknown,
        }
    }

    /// The number of rows that a repair is proved to need.
    pub fn least_changes(&self) -> usize {
        let refuted = self
            .refutation
            .as_ref()
            .and_then(|refutation| refutation.scope.most_changes);
        refuted.map_or(0, |most| most + 1)
    }

    /// Whether it is a repair, and none with fewer rows works.
    pub fn is_fewest(&self) -> bool {
        let fewest = |algorithm: &Algorithm| algorithm.changes.len() == self.least_changes();
        self.request.repair && self.undecided == 0 && self.algorithm.as_ref().is_some_and(fewest)
    }

    /// The evidence for all that was proved, unless nothing was or the algorithm has none.
    pub fn into_certificate(self) -> Option<Certificate> {
        let mut parts = match self.algorithm {
            Some(algorithm) => algorithm.certificates?,
            None => Vec::new(),
        };
        parts.extend(self.refutation.map(Part::Unrealizable));
        Bundle::certificate(parts)
    }
}
