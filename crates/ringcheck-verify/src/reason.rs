//! What the engines cannot do.

use ringcheck_base::Limit;
use ringcheck_model::Processes;

/// Why an engine leaves a question open, other than for memory or time. It displays as a clause.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[expect(missing_docs, reason = "each message says what its case is")]
pub enum Undecided {
    #[error("the search had not come to it")]
    NotReached,
    #[error(
        "the engines handle rings of at most {} processes",
        Processes::CAPACITY
    )]
    Processes,
    #[error(
        "an explicit search needs two bits for each configuration, and no memory holds so many"
    )]
    Configurations,
    #[error("the rules make more than four billion masks")]
    Masks,
    #[error("an execution has more than a billion steps")]
    Sweeps,
    #[error("the reduction needs at least three processes")]
    RingOfTwo,
    #[error("the reduction does not work for the synchronous daemon")]
    Daemon,
    #[error("the reduction knows single moves, and some steps here cannot be split into those")]
    JointSteps,
    #[error("a configuration has more than 1,024 bits")]
    Bits,
    #[error("there are too many pairs of states to number")]
    Pairs,
    #[error("the configurations to look through are too varied")]
    Diagram,
    #[error("there are too many {0} to list them")]
    Listing(&'static str),
    #[error("the inferred legitimate set is too large to explore")]
    InferredSet,
    #[error("the reduction cannot rule out cycles on which some processes freeze")]
    Frozen,
    #[error("the reduction leaves too many configurations to search")]
    Residual,
    #[error("only the explicit engine takes measures")]
    Measure,
    #[error(
        "a loop is possible, and only the explicit engine can tell whether a coin would end it"
    )]
    Coins,
    #[error("{reduction}, and the explicit engine cannot take over: {explicit}")]
    NeitherEngine { reduction: Limit, explicit: Limit },
    #[error("it fails at n = {0}, so no proof for all sizes covers it")]
    FailsElsewhere(usize),
    #[error("the model has an error at another size, so there is no proof for all sizes")]
    FaultElsewhere,
    #[error("{one}; and {all}")]
    NorForAllSizes { one: Limit, all: Limit },
}

impl From<Undecided> for Limit {
    fn from(reason: Undecided) -> Self {
        Self::method(reason)
    }
}
