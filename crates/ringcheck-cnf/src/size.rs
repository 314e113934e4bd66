//! How large a formula will be, known before it is built.

use crate::names::COMPARED_VIEWS;
use crate::{BadProblem, Encoding, FormulaError, MAX_PROCESSES, Numbering, Problem};
use ringcheck_base::Limit;

/// Solvers and checkers number variables and clauses in 31 bits, and a proof needs numbers too.
const MAX_CLAUSES: u128 = 1 << 29;

/// Why a ring is past what formulas and lists of configurations can hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[expect(missing_docs, reason = "each message says it")]
pub enum TooLarge {
    #[error("a formula covers at most {MAX_PROCESSES} processes")]
    Processes,
    #[error("the ring has too many configurations to list")]
    Configurations,
    #[error("the formula would have over 500 million clauses")]
    Clauses,
}

/// Upper bounds on a formula, without its blocked loops.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Size {
    /// On the number of clauses.
    pub clauses: u64,
    /// On the number of variables.
    pub variables: u64,
    literals: u64,
    configurations: u64,
}

impl Size {
    /// The size of the formula, or the reason why there is none.
    pub fn of(problem: Problem, encoding: Encoding) -> Result<Self, FormulaError> {
        Ok(Self::with_numbering(problem, encoding)?.0)
    }

    /// The memory that the formula takes, with room for its lists to grow.
    pub fn bytes(&self) -> u64 {
        (8 * self.clauses + 4 * self.literals) * 3 / 2 + 8 * self.configurations
    }

    pub(crate) fn with_numbering(
        problem: Problem,
        encoding: Encoding,
    ) -> Result<(Self, Numbering), FormulaError> {
        problem.validate()?;
        let n = problem.setting.n;
        let positions = match encoding {
            Encoding::Periodic(period) if period >= 2 && n.is_multiple_of(period) => period,
            Encoding::Periodic(period) => return Err(BadProblem::Period { n, period }.into()),
            _ => n,
        };
        let numbering = Numbering::new(positions, problem.states)?;
        let [d, q, size] = [positions, problem.states, numbering.size()].map(|x| x as u128);
        // A configuration has fewer than d rotations only if it has a period of at most d / 2.
        let classes = size / d + 2 * q.pow(positions as u32 / 2);
        let views = q.pow(3);
        // The minimal sets of views that are too many, or too few, form two antichains.
        let (distinct, k) = (d.min(views), (problem.setting.k / (n / positions)) as u128);
        let subsets = |most: u128| binomial(distinct, most.min(distinct / 2));
        let counting = subsets(k + 1) + subsets(k - k.min(u128::from(positions == n)));
        let long = classes * (counting + 1);
        let occurring = if positions == 2 { q * q } else { views };
        let mut short = occurring * (q * q / 2 + 3) + classes * d * q + size;
        let mut variables = views * (q + 1) + classes;
        if let Encoding::Periodic(_) = encoding {
            short += size * size * q;
            variables += size * size;
        } else {
            let compared = q * q * views.min(COMPARED_VIEWS as u128) * (q + 1);
            short += 3 * compared + 2;
            variables += compared + 1;
        }
        if encoding == Encoding::Ranks {
            let (turns, bits) = ((size + classes) * d, u128::from(size.ilog2()) + 1);
            short += turns * (bits * (q + 3) + q * d * 4 / 3 + 2);
            variables += turns * (3 * bits + 1);
        }
        if (long + short).max(variables) > MAX_CLAUSES {
            return Err(Limit::method(TooLarge::Clauses).into());
        }
        let size = Self {
            clauses: (long + short) as u64,
            variables: variables as u64,
            literals: (long * (distinct + 1) + short * 3) as u64,
            configurations: size as u64,
        };
        Ok((size, numbering))
    }
}

fn binomial(of: u128, chosen: u128) -> u128 {
    (0..chosen).fold(1, |product, index| product * (of - index) / (index + 1))
}
