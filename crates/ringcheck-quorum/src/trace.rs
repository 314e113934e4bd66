//! An execution, told as messages.

use crate::Process;
use serde::Serialize;
use std::fmt;

named! {
    /// What a message says.
    Kind {
        /// A requester asks.
        Request = "REQUEST",
        /// A requester gives a grant back, and goes on waiting.
        Relinquish = "RELINQUISH",
        /// A requester has left the critical section.
        Release = "RELEASE",
        /// An arbiter gives its permission.
        Grant = "GRANT",
        /// An arbiter has a request that comes first.
        Failed = "FAILED",
        /// An arbiter would like its grant back.
        Inquire = "INQUIRE",
        /// A peer gives its permission.
        Reply = "REPLY",
        /// A peer has queued the request.
        Ack = "ACK",
    }
}

impl Kind {
    /// Whether it goes from a requester to an arbiter, and not back.
    pub(crate) fn goes_up(self) -> bool {
        self <= Self::Release
    }
}

/// A message. `Display` writes `3 -> 1 REQUEST`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub struct Message {
    /// The sender.
    pub from: Process,
    /// The receiver.
    pub to: Process,
    /// What it says.
    pub kind: Kind,
    /// Its sequence number or timestamp, if it has one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stamp: Option<u64>,
}

impl Message {
    /// The kind and the stamp, as in `REQUEST(2)`.
    pub fn content(self) -> impl fmt::Display {
        fmt::from_fn(move |f| match self.stamp {
            Some(stamp) => write!(f, "{}({stamp})", self.kind),
            None => write!(f, "{}", self.kind),
        })
    }
}

impl fmt::Display for Message {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} -> {} {}", self.from, self.to, self.content())
    }
}

/// What a process does in one step.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "action", content = "message", rename_all = "lowercase")]
pub enum Action {
    /// It asks to enter.
    Request,
    /// It receives this message.
    Receive(Message),
    /// It leaves the critical section.
    Exit,
}

/// One step, with all that it sends.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Step {
    /// The process that acts.
    pub process: Process,
    /// What it does.
    #[serde(flatten)]
    pub action: Action,
    /// What it sends, in order. Its messages to itself are handled within the step.
    pub sends: Vec<Message>,
    /// Whether it enters the critical section.
    pub enters: bool,
}

/// One reason why a process cannot enter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Wait {
    /// The process that waits.
    pub process: Process,
    /// The process that it waits for.
    #[serde(rename = "for")]
    pub holder: Process,
    /// The arbiter whose grant that process holds, in a protocol with grants.
    pub arbiter: Option<Process>,
}

/// An execution from the state in which nobody has asked.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Trace {
    /// The steps.
    pub steps: Vec<Step>,
    /// Who is inside at the end.
    pub inside: Vec<Process>,
    /// Who waits for whom, if it ends in a deadlock.
    pub waits: Vec<Wait>,
}
