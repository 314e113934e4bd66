//! The `expect` lines of a model, as a regression test.

use crate::case::admits_any;
use crate::{Case, Error, Outcome, Result, Row};
use itertools::Itertools;
use ringcheck_base::{Budget, Finding, Limit, Verdict};
use ringcheck_model::{Diagnostic, Expectation, Model, Property};
use ringcheck_verify::{Options, SizesFinding};
use std::collections::BTreeMap;

/// One size of one `expect` line.
#[derive(Clone, Debug)]
pub struct Check {
    /// What to verify.
    pub case: Case,
    /// Exactly the properties that are to fail.
    pub failing: Vec<Property>,
    /// The line in the file, from 1.
    pub line: usize,
}

/// A check that has been run.
#[derive(Debug)]
pub struct Checked {
    /// What was expected.
    pub check: Check,
    /// What was found.
    pub row: Row,
    /// How the two compare.
    pub agreement: Agreement,
}

/// How a verification compares with an `expect` line.
#[derive(Debug)]
pub enum Agreement {
    /// This `require` rules the size out.
    Skipped(Diagnostic),
    /// Exactly the stated properties fail.
    Met,
    /// This limit was met, and what was decided agrees.
    Unknown(Limit),
    /// These properties fail, and not the stated ones.
    OthersFail(Vec<Property>),
    /// This property was to fail, and holds. Others are undecided.
    Holds(Property),
}

/// The checks of all the `expect` lines of `model`. It is an error if it has none, or if `require`
/// lines rule out all the sizes of one.
pub fn checks(model: &Model) -> Result<Vec<Check>> {
    let check = |expected: &Expectation, n| {
        let options = Options {
            daemon: expected.daemon,
            fairness: expected.fairness,
            ..Options::for_model(model)
        };
        Check {
            case: Case {
                onwards: expected.onwards,
                alone: expected.onwards,
                ..Case::new(model, n, &expected.set, options)
            },
            failing: expected.failing.clone(),
            line: expected.line,
        }
    };
    let checks = (model.expectations().iter())
        .flat_map(|expected| expected.sizes.iter().map(move |&n| check(expected, n)))
        .collect_vec();
    if checks.is_empty() {
        return Err(Error::input(format!(
            "`{}` has nothing to test; add a line such as `expect n = 3..5: pass`",
            model.name()
        )));
    }
    for line in checks.chunk_by(|a, b| a.line == b.line) {
        admits_any(line.iter().map(|check| check.case.clone()))?;
    }
    Ok(checks)
}

impl Check {
    /// Verifies the case, and compares. The error is a fault in the model.
    pub fn run(self, budget: &Budget) -> Result<Checked> {
        let row = self.case.clone().run(budget)?;
        Ok(self.judge(row))
    }

    /// The result of a check that will not be run to its end.
    pub fn abandon(self, limit: Limit) -> Checked {
        let row = self.case.clone().abandon(limit);
        self.judge(row)
    }

    fn judge(self, row: Row) -> Checked {
        let agreement = match &row.outcome {
            Outcome::Skipped(unmet) => Agreement::Skipped(unmet.clone()),
            Outcome::NotReached(limit) => Agreement::Unknown(limit.clone()),
            Outcome::Verified(run) => {
                let answer = |finding: &Finding<_>| match finding {
                    Finding::Unknown(limit) => Err(limit.clone()),
                    _ => Ok(finding.verdict()),
                };
                self.compare(
                    run.report
                        .findings
                        .iter()
                        .map(|(it, finding)| (*it, answer(finding)))
                        .collect(),
                )
            }
            Outcome::AllSizes(run) => {
                let answer = |finding: &SizesFinding| match finding {
                    SizesFinding::Unknown { limit, .. } => Err(limit.clone()),
                    _ => Ok(finding.verdict()),
                };
                self.compare(
                    run.report
                        .findings
                        .iter()
                        .map(|(it, finding)| (*it, answer(finding)))
                        .collect(),
                )
            }
        };
        Checked {
            check: self,
            row,
            agreement,
        }
    }

    /// An undecided property may go either way, so only the decided ones can make a mismatch.
    fn compare(
        &self,
        answers: BTreeMap<Property, std::result::Result<Verdict, Limit>>,
    ) -> Agreement {
        // With `privileges 0`, a line may name `fairness`, which is then not reported.
        let mut expected = self.failing.clone();
        expected.retain(|property| answers.contains_key(property));
        let (mut found, mut limit) = (Vec::new(), None);
        for (property, answer) in answers {
            match answer {
                Ok(Verdict::Fail) => found.push(property),
                Ok(_) => {}
                Err(met) => {
                    expected.retain(|&failing| failing != property);
                    limit = Some(met);
                }
            }
        }
        if expected.iter().sorted().dedup().eq(found.iter().sorted()) {
            limit.map_or(Agreement::Met, Agreement::Unknown)
        } else if found.is_empty() && limit.is_some() {
            Agreement::Holds(expected[0])
        } else {
            Agreement::OthersFail(found)
        }
    }
}

impl Agreement {
    /// `Pass` if the expectation is met, and nothing for a size that was skipped.
    pub fn verdict(&self) -> Option<Verdict> {
        match self {
            Self::Skipped(_) => None,
            Self::Met => Some(Verdict::Pass),
            Self::Unknown(_) => Some(Verdict::Unknown),
            Self::OthersFail(_) | Self::Holds(_) => Some(Verdict::Fail),
        }
    }
}
