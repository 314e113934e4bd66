//! What to run, and what to ask of it.

use crate::{Process, Quorums};
use serde::Serialize;
use strum::{Display, IntoStaticStr, VariantArray};

/// A permission-based protocol for mutual exclusion.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "kebab-case")]
#[derive(Display, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "kebab-case")]
pub enum Protocol {
    /// Ask all arbiters at once. Each serves in the order of arrival.
    Basic,
    /// Ask the arbiters one at a time, in ascending order.
    Ordered,
    /// Maekawa's protocol of 1985, with FAILED, INQUIRE and RELINQUISH.
    Maekawa,
    /// Maekawa's protocol, with FAILED for a request that loses the head of a queue.
    MaekawaCorrected,
    /// Ask everyone. A process with an earlier request defers its reply.
    RicartAgrawala,
    /// Everyone keeps a queue of all requests, ordered by logical clocks.
    Lamport,
    /// The basic protocol, in which only the arbiters of the inform set lock.
    Sanders,
    /// `Sanders`, with the priorities and the messages of `MaekawaCorrected`.
    SandersFull,
}

impl Protocol {
    /// Every one, in order.
    pub const ALL: &[Self] = Self::VARIANTS;

    /// Whether a requester asks every other process, whatever the sets are.
    pub fn asks_everyone(self) -> bool {
        matches!(self, Self::RicartAgrawala | Self::Lamport)
    }

    /// Whether [`Priority`] has an effect on it.
    pub fn has_priority(self) -> bool {
        matches!(
            self,
            Self::Maekawa | Self::MaekawaCorrected | Self::SandersFull
        )
    }

    /// Whether the inform sets have an effect on it.
    pub fn uses_informs(self) -> bool {
        matches!(self, Self::Sanders | Self::SandersFull)
    }
}

/// How arbiters with priorities rank requests. The least comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "kebab-case")]
#[derive(Display, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "kebab-case")]
pub enum Priority {
    /// By (the highest sequence number that the requester had seen + 1, its number).
    Sequence,
    /// By the requester's number alone.
    Id,
}

impl Priority {
    /// Every one, in order.
    pub const ALL: &[Self] = Self::VARIANTS;
}

/// The order in which a channel delivers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "kebab-case")]
#[derive(Display, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "kebab-case")]
pub enum Channels {
    /// The order of sending.
    Fifo,
    /// Any order.
    Unordered,
}

impl Channels {
    /// Every one, in order.
    pub const ALL: &[Self] = Self::VARIANTS;
}

/// What must hold in every reachable state.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "kebab-case")]
#[derive(Display)]
#[strum(serialize_all = "kebab-case")]
pub enum Property {
    /// At most one process is inside.
    Exclusion,
    /// If somebody waits, then somebody is inside or a message is under way.
    NoDeadlock,
}

impl Property {
    /// Both, in the order of reports.
    pub const ALL: [Self; 2] = [Self::Exclusion, Self::NoDeadlock];
}

/// The system to explore.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Options {
    /// The protocol.
    pub protocol: Protocol,
    /// The processes that may ask, once each. The others still serve as arbiters.
    pub requesters: Vec<Process>,
    /// The order of delivery.
    pub channels: Channels,
    /// The order of requests in the protocols that have priorities.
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
