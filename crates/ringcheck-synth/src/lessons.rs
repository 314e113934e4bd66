//! The formula of a user's specification, which learns one clause from each flaw.
//!
//! A clause must name every row that its flaw depends on. So it starts with all of them, and loses
//! one only if the proof checker's replay still condemns every table that has the rest.

use crate::inspect::Flaw;
use crate::race::Encoder;
use crate::specification::Specification;
use hashbrown::HashSet;
use itertools::Itertools;
use ringcheck_base::{Budget, Limit};
use ringcheck_cnf::{Cnf, Fact, Literal, OpenFormula, Scope};
use ringcheck_model::{ChoiceId, Filling, Process, Renaming, RowId};
use ringcheck_proof::{Lasso, PartialReplay, SharedFlaw};
use std::borrow::Cow;

/// The most flaws of one candidate that are kept. Those that need the fewest rows are best.
const KEPT: usize = 8;

/// What the searches of one specification have found out so far.
#[derive(Default)]
pub struct Experience {
    pub flaws: Vec<SharedFlaw>,
    /// The facts of candidates that were set aside with no flaw and no proof.
    pub undecided: Vec<Vec<(RowId, Fact)>>,
}

pub struct Lessons<'a> {
    specification: &'a Specification,
    renamings: &'a [Renaming],
    formula: OpenFormula,
    fixed: usize,
    flaws: Vec<Cow<'a, SharedFlaw>>,
    /// The flaw and the renaming of each clause after the fixed ones.
    origins: Vec<(usize, &'a Renaming)>,
    blocked: HashSet<Vec<(RowId, Fact)>>,
}

impl<'a> Lessons<'a> {
    pub fn new(
        specification: &'a Specification,
        renamings: &'a [Renaming],
        scope: Scope,
        experience: &'a Experience,
        budget: &Budget,
    ) -> Result<Self, Limit> {
        let mut formula = OpenFormula::new(&specification.sketch, scope, budget)?;
        for (facts, renaming) in experience.undecided.iter().cartesian_product(renamings) {
            formula.block(&renamed(facts, renaming));
        }
        let mut lessons = Self {
            specification,
            renamings,
            fixed: formula.cnf().count(),
            formula,
            flaws: Vec::new(),
            origins: Vec::new(),
            blocked: HashSet::new(),
        };
        for flaw in &experience.flaws {
            budget.check()?;
            lessons.add(Cow::Borrowed(flaw));
        }
        Ok(lessons)
    }

    /// The flaws that it was not given at the start.
    pub fn into_new_flaws(self) -> Vec<SharedFlaw> {
        let new = self
            .flaws
            .into_iter()
            .filter(|flaw| matches!(flaw, Cow::Owned(_)));
        new.map(Cow::into_owned).collect()
    }

    /// The flaw of each clause after the fixed ones that is `used`.
    pub fn flaws_of(&self, used: &[bool]) -> Vec<SharedFlaw> {
        let sketch = &self.specification.sketch;
        let origins = self.origins.iter().zip(used).filter(|&(_, &used)| used);
        let flaws = origins.map(|(&(flaw, renaming), _)| {
            let SharedFlaw { rows, lasso } = &*self.flaws[flaw];
            let ring = sketch
                .ring(lasso.start.len())
                .expect("a flaw is of one of the rings");
            let mut lasso = lasso.clone();
            let moves = lasso
                .steps
                .iter_mut()
                .flatten()
                .map(|(process, state)| (*process, state));
            for (process, state) in Process::enumerate(&mut lasso.start).chain(moves) {
                *state = renaming.state(sketch, ring.kind(process), *state);
            }
            let rows = renamed(rows, renaming);
            SharedFlaw { rows, lasso }
        });
        flaws.collect()
    }

    /// Blocks a flaw under every renaming. A symmetry turns a counterexample into a counterexample.
    fn add(&mut self, flaw: Cow<'a, SharedFlaw>) {
        if self.blocked.contains(&flaw.rows) {
            return;
        }
        for renaming in self.renamings {
            let facts = renamed(&flaw.rows, renaming);
            if !self.blocked.contains(&facts) {
                self.formula.block(&facts);
                self.origins.push((self.flaws.len(), renaming));
                self.blocked.insert(facts);
            }
        }
        self.flaws.push(flaw);
    }

    /// As few and as weak facts of `candidate` as `lasso` needs.
    fn generalize(
        &self,
        candidate: &Filling,
        lasso: Lasso,
        budget: &Budget,
    ) -> Result<SharedFlaw, Limit> {
        let Specification {
            sketch,
            daemon,
            fairness,
            ..
        } = self.specification;
        let replay =
            PartialReplay::new(sketch, *daemon, *fairness, &lasso).expect("a flaw fits its ring");
        let mut facts = vec![None; sketch.rows().len()];
        let mut optional = Vec::new();
        let exact = |row: RowId| Some(Fact::Is(candidate[row]));
        replay.moving_rows().for_each(|row| facts[row] = exact(row));
        // Mostly the moves are enough, and nearly always the rows in sight.
        let wider: [&mut dyn Iterator<Item = RowId>; 2] =
            [&mut replay.rows(), &mut sketch.row_ids()];
        let mut wider = wider.into_iter();
        while !replay.condemns(&facts, budget)? {
            for row in wider.next().expect("a flaw condemns its own candidate") {
                if facts[row].is_none() {
                    facts[row] = exact(row);
                    optional.push(row);
                }
            }
        }
        // That a row moves can be said more weakly than that it does not, so the idle ones go first.
        optional.sort_by_key(|&row| candidate[row] != ChoiceId::IDLE);
        for row in optional {
            let moves = (candidate[row] != ChoiceId::IDLE).then_some(Some(Fact::NotIdle));
            for fact in [None].into_iter().chain(moves).chain([exact(row)]) {
                facts[row] = fact;
                if fact == exact(row) || replay.condemns(&facts, budget)? {
                    break;
                }
            }
        }
        let rows = sketch
            .row_ids()
            .zip(facts)
            .filter_map(|(row, fact)| Some((row, fact?)));
        Ok(SharedFlaw {
            rows: rows.collect(),
            lasso: lasso.clone(),
        })
    }
}

fn renamed(facts: &[(RowId, Fact)], renaming: &Renaming) -> Vec<(RowId, Fact)> {
    let rename = |&(row, fact): &(RowId, Fact)| match fact {
        Fact::Is(choice) => (renaming.row(row), Fact::Is(renaming.choice(row, choice))),
        Fact::NotIdle => (renaming.row(row), fact),
    };
    facts.iter().map(rename).sorted_unstable().collect()
}

impl Encoder for Lessons<'_> {
    fn cnf(&self) -> &Cnf {
        self.formula.cnf()
    }

    fn fixed(&self) -> usize {
        self.fixed
    }

    /// A repair keeps its rows.
    fn preferred(&self) -> Vec<Literal> {
        let sketch = &self.specification.sketch;
        let kept = |row| Some(self.formula.chosen(row, sketch[row].unchanged?));
        sketch.row_ids().filter_map(kept).collect()
    }

    fn candidate(&self, holds: &mut dyn FnMut(Literal) -> bool) -> Filling {
        self.formula.filling(&self.specification.sketch, holds)
    }

    fn block(
        &mut self,
        candidate: &Filling,
        flaws: Vec<Flaw>,
        budget: &Budget,
    ) -> Result<(), Limit> {
        let lassos = flaws
            .into_iter()
            .map(|flaw| flaw.into_lasso(&self.specification.sketch, candidate));
        let mut flaws: Vec<_> = lassos
            .map(|lasso| self.generalize(candidate, lasso, budget))
            .try_collect()?;
        flaws.sort_by(|a, b| (a.rows.len(), &a.rows).cmp(&(b.rows.len(), &b.rows)));
        flaws.dedup_by(|a, b| a.rows == b.rows);
        flaws
            .into_iter()
            .take(KEPT)
            .for_each(|flaw| self.add(Cow::Owned(flaw)));
        Ok(())
    }
}
