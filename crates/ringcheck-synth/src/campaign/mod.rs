//! Fills the holes of a model, or repairs it, by one search after another.
//!
//! Each search covers one [`Scope`] with a formula of its own, so that its proof stands alone. All
//! of them share the flaws that were found.

mod judgement;

use crate::inspect::{Encoded, Inspector};
use crate::lessons::{Experience, Lessons};
use crate::race::{Finish, Resolution, race};
use crate::rules::Wording;
use crate::specification::Specification;
use crate::{Algorithm, GRACE, Request, RingSizes, Synthesis, rules};
use itertools::Itertools;
use judgement::Judgement;
use ringcheck_base::{Budget, Limit};
use ringcheck_cnf::{Fact, Scope};
use ringcheck_model::{
    ChoiceId, Daemon, Filling, InstanceError, Model, Purpose, Renaming, RowId, SketchError,
};
use ringcheck_proof::{Rejection, Unrealizable};

/// A flaw is blocked under at most this many renamings.
const RENAMINGS: usize = 120;

/// A ring with more configurations than this goes to the verifier.
const LISTED: u64 = 20_000;

/// The work that the first searches of a repair get. It doubles whenever it is not enough.
const FIRST_EFFORT: u64 = 4_000_000;

/// An open range starts with this many sizes, which are looked for among its first few.
const FIRST_SIZES: usize = 5;
const SCANNED_SIZES: usize = 100;

/// Why a model cannot be put to the synthesizer.
#[derive(Debug, thiserror::Error)]
pub enum SynthesisError {
    /// It has an error, or rules out every size.
    #[error(transparent)]
    Model(#[from] InstanceError),
    /// There is nothing to fill.
    #[error("{0} has no `synthesize` statement; write one for the missing rules, or give --repair")]
    NoHoles(String),
    /// A repair needs a whole algorithm.
    #[error("--repair takes a model without `synthesize` statements, and {0} has one")]
    Holes(String),
    /// Its loops would refute nothing.
    #[error("synthesis does not cover rules that toss coins, or the random daemon")]
    Chance,
    /// No size is given, or no configuration meets the assumption at any.
    #[error("{0} has no ring of any of these sizes")]
    NoRing(String),
}

/// Why a campaign ends early.
#[derive(Debug, thiserror::Error)]
enum Interruption {
    #[error(transparent)]
    Limit(#[from] Limit),
    #[error(transparent)]
    Input(#[from] SynthesisError),
}

impl From<SketchError> for Interruption {
    fn from(error: SketchError) -> Self {
        match error {
            SketchError::Instance(error) => Self::Input(error.into()),
            SketchError::Limit(limit) => Self::Limit(limit),
        }
    }
}

/// Finds one table that makes `model` pass at all the sizes of `request`, or proves that there is
/// none. It runs in the current rayon pool, and its answer does not depend on the threads.
pub fn synthesize(
    model: &Model,
    request: &Request,
    budget: &Budget,
) -> Result<Synthesis, SynthesisError> {
    if model.tree().has_coins() || request.daemon == Daemon::Random {
        return Err(SynthesisError::Chance);
    }
    match (model.tree().holes.is_empty(), request.repair) {
        (true, false) => return Err(SynthesisError::NoHoles(model.name().into())),
        (false, true) => return Err(SynthesisError::Holes(model.name().into())),
        _ => {}
    }
    let (searched, skipped) = first_sizes(model, request)?;
    let mut result = Synthesis {
        model: model.clone(),
        request: request.clone(),
        searched,
        skipped,
        rows: 0,
        algorithm: None,
        refutation: None,
        candidates: 0,
        undecided: 0,
        passed_up_to: None,
        limit: None,
    };
    match rayon::scope(|_| Campaign::new(&mut result, budget)?.run()) {
        Ok(()) => {}
        Err(Interruption::Limit(limit)) => result.limit = Some(limit),
        Err(Interruption::Input(error)) => return Err(error),
    }
    if let Some(refutation) = &result.refutation {
        match refutation.check(&budget.with_grace(GRACE)) {
            Ok(_) => {}
            Err(Rejection::Limit(limit)) => (result.refutation, result.limit) = (None, Some(limit)),
            Err(Rejection::Invalid(why)) => panic!("the solver's proof is invalid: {why}"),
        }
    }
    Ok(result)
}

/// The sizes to begin with, and the listed ones that the model rules out.
fn first_sizes(
    model: &Model,
    request: &Request,
) -> Result<(Vec<usize>, Vec<usize>), SynthesisError> {
    let (asked, most) = match &request.sizes {
        RingSizes::Listed(sizes) => (
            sizes.iter().copied().sorted().dedup().collect_vec(),
            usize::MAX,
        ),
        RingSizes::From(first) => (
            (*first..first.saturating_add(SCANNED_SIZES)).collect(),
            FIRST_SIZES,
        ),
    };
    let (mut allowed, mut skipped, mut refusal) = (Vec::new(), Vec::new(), None);
    for n in asked {
        match model.admits(n, &request.set) {
            Ok(()) => allowed.push(n),
            Err(error @ InstanceError::Require(_)) => {
                skipped.extend((most == usize::MAX).then_some(n));
                refusal.get_or_insert(error);
            }
            Err(error) => return Err(error.into()),
        }
        if allowed.len() == most {
            break;
        }
    }
    if allowed.is_empty() {
        return Err(refusal.map_or_else(|| SynthesisError::NoRing(model.name().into()), Into::into));
    }
    Ok((allowed, skipped))
}

/// How a search of one scope ended.
#[derive(PartialEq)]
enum Ending {
    Found,
    /// No table is left, though some may have been set aside.
    Exhausted,
    OutOfEffort,
}

/// What the searches need of the sizes that are searched.
struct Setup {
    inspector: Inspector,
    renamings: Vec<Renaming>,
}

impl Setup {
    fn new(result: &Synthesis, budget: &Budget) -> Result<Self, Interruption> {
        let Synthesis {
            model,
            request,
            searched,
            ..
        } = result;
        budget.phase("evaluating the views", None);
        let sketch = match request.repair {
            false => model.sketch(searched, &request.set, Purpose::Completion, budget)?,
            true => {
                let opened = model
                    .opened(searched, &request.set)
                    .map_err(SketchError::from)?;
                opened.sketch(searched, &request.set, Purpose::Repair, budget)?
            }
        };
        let renamings = sketch.renamings(RENAMINGS, budget)?;
        let specification = Specification {
            sketch,
            set: request.set.clone(),
            daemon: request.daemon,
            fairness: request.fairness,
            expected: match request.sizes {
                RingSizes::Listed(_) => rules::set_of(searched),
                RingSizes::From(first) => format!("{first}.."),
            },
        };
        let inspector = Inspector::new(specification, Encoded::Table { listed: LISTED }, budget)?;
        Ok(Self {
            inspector,
            renamings,
        })
    }
}

struct Campaign<'a> {
    result: &'a mut Synthesis,
    setup: Setup,
    experience: Experience,
    /// The fewest rows that a repair may yet change.
    least_changes: usize,
    budget: &'a Budget,
}

impl<'a> Campaign<'a> {
    fn new(result: &'a mut Synthesis, budget: &'a Budget) -> Result<Self, Interruption> {
        let setup = Setup::new(result, budget)?;
        result.rows = setup.inspector.sketch().rows().len();
        Ok(Self {
            result,
            setup,
            experience: Experience::default(),
            least_changes: 0,
            budget,
        })
    }

    fn run(&mut self) -> Result<(), Interruption> {
        let self_disabling = self.result.request.self_disabling;
        if self.result.request.repair {
            return self.repair(self_disabling);
        }
        // Self-disabling tables are far fewer, and mostly one of them works if any does.
        for self_disabling in [true, self_disabling].into_iter().dedup() {
            let scope = Scope {
                self_disabling,
                most_changes: None,
            };
            if self.search(scope, u64::MAX)? == Ending::Found {
                break;
            }
        }
        Ok(())
    }

    /// Closes in on the fewest rows from below, and when that gets hard, from above as well.
    fn repair(&mut self, self_disabling: bool) -> Result<(), Interruption> {
        let scope = |most_changes| Scope {
            self_disabling,
            most_changes,
        };
        let mut effort = FIRST_EFFORT;
        loop {
            let best = self
                .result
                .algorithm
                .as_ref()
                .map(|repair| repair.changes.len());
            if best.is_some_and(|best| best <= self.least_changes) {
                return Ok(());
            }
            let below = Some(self.least_changes).filter(|&least| least < self.result.rows);
            let above = best.map(|best| best - 1);
            let mut ending = (below, self.search(scope(below), effort)?);
            if ending.1 == Ending::OutOfEffort && above != below {
                ending = (above, self.search(scope(above), effort)?);
            }
            match ending {
                (_, Ending::Found) => {}
                (_, Ending::OutOfEffort) => effort = effort.saturating_mul(2),
                (Some(most), Ending::Exhausted) => self.least_changes = most + 1,
                (None, Ending::Exhausted) => return Ok(()),
            }
        }
    }

    /// Searches one scope until the verifier passes a table.
    fn search(&mut self, scope: Scope, effort: u64) -> Result<Ending, Interruption> {
        loop {
            let filling = match self.candidate(scope, effort)? {
                Ok(filling) => filling,
                Err(ending) => return Ok(ending),
            };
            let specification = &self.setup.inspector.specification;
            let model = specification.model(&filling, Wording::Merged(self.budget));
            let judgement = match self.result.request.sizes {
                RingSizes::Listed(_) => self.verify(&model)?,
                RingSizes::From(first) => self.prove(&model, first)?,
            };
            match judgement {
                Judgement::Passes(certificates) => {
                    let sketch = self.setup.inspector.sketch();
                    self.result.algorithm = Some(Algorithm {
                        source: model.source().to_owned(),
                        tables: rules::tables(sketch, &filling),
                        changes: rules::changes(sketch, &filling),
                        certificates,
                    });
                    return Ok(Ending::Found);
                }
                Judgement::Unproved => self.set_aside_with_extensions(&filling),
                Judgement::Vacuous => self.set_aside_by_privileges(&filling),
                Judgement::FailsAt(n) => self.add_size(n)?,
            }
        }
    }

    /// A table with no flaw at the searched sizes, or why there is none.
    fn candidate(&mut self, scope: Scope, effort: u64) -> Result<Result<Filling, Ending>, Limit> {
        let Setup {
            inspector,
            renamings,
        } = &self.setup;
        let (specification, budget) = (&inspector.specification, self.budget);
        budget.phase(&phase(scope), None);
        let encode = || Lessons::new(specification, renamings, scope, &self.experience, budget);
        let before = inspector.candidates();
        let finish = race(inspector, &encode, effort, budget);
        self.result.candidates += inspector.candidates() - before;
        let passed = self.result.searched[..inspector.passed_rings()]
            .last()
            .copied();
        self.result.passed_up_to = self.result.passed_up_to.max(passed);
        let (outcome, lanes) = match finish? {
            Finish::Undecided(lanes) => (Err(Ending::OutOfEffort), lanes),
            Finish::Decided(Resolution::Table(filling), lessons) => (Ok(filling), vec![lessons]),
            Finish::Decided(Resolution::Refuted(proof), lessons) => {
                // A proof that rests on a table that was set aside shows nothing.
                if self.result.undecided == 0 {
                    let sketch = &specification.sketch;
                    self.result.refutation = Some(Unrealizable {
                        model: sketch.model().source().lines().map(Into::into).collect(),
                        set: specification.set.iter().cloned().collect(),
                        daemon: specification.daemon,
                        fairness: specification.fairness,
                        sizes: self.result.searched.clone(),
                        purpose: sketch.purpose(),
                        scope,
                        counterexamples: lessons.flaws_of(&proof.used),
                        proof: proof.lrat,
                    });
                }
                (Err(Ending::Exhausted), vec![lessons])
            }
        };
        let flaws = lanes
            .into_iter()
            .flat_map(Lessons::into_new_flaws)
            .collect_vec();
        self.experience.flaws.extend(flaws);
        Ok(outcome)
    }

    fn add_size(&mut self, n: usize) -> Result<(), Interruption> {
        let place = self.result.searched.binary_search(&n);
        (self.result.searched).insert(place.expect_err("the search missed a flaw"), n);
        let old = std::mem::replace(&mut self.setup, Setup::new(self.result, self.budget)?);
        let [old, new] = [&old, &self.setup].map(|setup| setup.inspector.sketch());
        // What was learned speaks of rows and choices by number.
        if (old.rows(), old.model().source()) != (new.rows(), new.model().source()) {
            (self.experience, self.least_changes) = Default::default();
            (self.result.refutation, self.result.rows) = (None, new.rows().len());
        }
        Ok(())
    }

    /// Blocks a candidate, and those that only add moves or changes to it. They are likely to fare
    /// no better.
    fn set_aside_with_extensions(&mut self, filling: &Filling) {
        let sketch = self.setup.inspector.sketch();
        let usual = |row: RowId| sketch[row].unchanged.unwrap_or(ChoiceId::IDLE);
        let telling = sketch.row_ids().filter(|&row| filling[row] != usual(row));
        self.set_aside(telling.map(|row| (row, Fact::Is(filling[row]))).collect());
    }

    /// Blocks the candidates that move in the same rows as this one.
    fn set_aside_by_privileges(&mut self, filling: &Filling) {
        let fact = |row: RowId| match filling[row] {
            ChoiceId::IDLE => (row, Fact::Is(ChoiceId::IDLE)),
            _ => (row, Fact::NotIdle),
        };
        self.set_aside(self.setup.inspector.sketch().row_ids().map(fact).collect());
    }

    fn set_aside(&mut self, facts: Vec<(RowId, Fact)>) {
        self.experience.undecided.push(facts);
        self.result.undecided += 1;
    }
}

fn phase(scope: Scope) -> String {
    let sort = if scope.self_disabling {
        "self-disabling"
    } else {
        "all"
    };
    match scope.most_changes {
        Some(most) => format!("searching {sort} repairs of up to {most} rows, lemmas"),
        None => format!("searching {sort} tables, lemmas"),
    }
}
