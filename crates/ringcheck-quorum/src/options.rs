//! What to run, and what to ask of it.

use crate::{Process, Quorums};

named! {
    /// A permission-based protocol for mutual exclusion.
    Protocol {
        /// Ask all arbiters at once. Each serves in the order of arrival.
        Basic = "basic",
        /// Ask the arbiters one at a time, in ascending order.
        Ordered = "ordered",
        /// Maekawa's protocol of 1985, with FAILED, INQUIRE and RELINQUISH.
        Maekawa = "maekawa",
        /// Maekawa's protocol, with FAILED for a request that loses the head of a queue.
        MaekawaCorrected = "maekawa-corrected",
        /// Ask everyone. A process with an earlier request defers its reply.
        RicartAgrawala = "ricart-agrawala",
        /// Everyone keeps a queue of all requests, ordered by logical clocks.
        Lamport = "lamport",
        /// The basic protocol, in which only the arbiters of the inform set lock.
        Sanders = "sanders",
    }
}

impl Protocol {
    /// Whether a requester asks every other process, whatever the sets are.
    pub fn asks_everyone(self) -> bool {
        matches!(self, Self::RicartAgrawala | Self::Lamport)
    }

    /// Whether [`Priority`] has an effect on it.
    pub fn has_priority(self) -> bool {
        matches!(self, Self::Maekawa | Self::MaekawaCorrected)
    }
}

named! {
    /// How Maekawa's arbiters rank requests. The least comes first.
    Priority {
        /// By (the highest sequence number that the requester had seen + 1, its number).
        Sequence = "sequence",
        /// By the requester's number alone.
        Id = "id",
    }
}

named! {
    /// The order in which a channel delivers.
    Channels {
        /// The order of sending.
        Fifo = "fifo",
        /// Any order.
        Unordered = "unordered",
    }
}

named! {
    /// What must hold in every reachable state.
    Property {
        /// At most one process is inside.
        Exclusion = "exclusion",
        /// If somebody waits, then somebody is inside or a message is under way.
        NoDeadlock = "no-deadlock",
    }
}

/// The system to explore.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Options {
    /// The protocol.
    pub protocol: Protocol,
    /// The processes that may ask, once each. All processes serve as arbiters.
    pub requesters: Vec<Process>,
    /// The order of delivery.
    pub channels: Channels,
    /// The order of requests in Maekawa's protocols.
    pub priority: Priority,
    /// Once one property has failed, the search for the other stops past this many states.
    pub patience: u64,
}

impl Options {
    /// Everyone asks, over FIFO channels and with sequence numbers.
    pub fn new(protocol: Protocol, quorums: &Quorums) -> Self {
        Self {
            protocol,
            requesters: quorums.processes().collect(),
            channels: Channels::Fifo,
            priority: Priority::Sequence,
            patience: 10_000_000,
        }
    }
}
