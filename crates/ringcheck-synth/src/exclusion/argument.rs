//! The symmetry argument, which covers every number of states.

use crate::VerifiedTable;
use ringcheck_cnf::Setting;
use ringcheck_proof::{Bundle, Certificate, Part, Refutation, Schedule, Symmetry};

/// The largest ring for which the argument has a certificate, which lists every process.
pub const MAX_LISTED: usize = 10_000_000;

/// The certificate for a [`period`](crate::period): the classes of processes take their turns in order.
pub fn symmetry(n: usize, k: usize, period: usize) -> Symmetry {
    Symmetry {
        n,
        k,
        period,
        schedule: Schedule::Classes { n, period },
    }
}

/// One certificate for the argument, a table and refutations, as far as there are any.
pub(super) fn bundle(
    Setting { n, k, .. }: Setting,
    period: Option<usize>,
    table: Option<&VerifiedTable>,
    refutations: impl IntoIterator<Item = Refutation>,
) -> Option<Certificate> {
    let argument = period.filter(|_| n <= MAX_LISTED);
    let argument = argument.map(|period| Part::Symmetry(symmetry(n, k, period)));
    let table = table.map(|table| Part::Table(table.certificate()));
    let refutations = refutations.into_iter().map(Part::Refutation);
    Bundle::certificate(
        argument
            .into_iter()
            .chain(table)
            .chain(refutations)
            .collect(),
    )
}
