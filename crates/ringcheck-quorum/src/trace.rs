//! An execution, told as messages.

use crate::Process;
use serde::{Serialize, Serializer};
use std::collections::VecDeque;
use std::fmt;
use strum::{Display, VariantArray};

/// What a message says.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "UPPERCASE")]
#[derive(Display, VariantArray)]
#[strum(serialize_all = "UPPERCASE")]
pub enum Kind {
    /// A requester asks.
    Request,
    /// A requester gives a grant back, and goes on waiting.
    Relinquish,
    /// A requester has left the critical section.
    Release,
    /// An arbiter gives its permission.
    Grant,
    /// An arbiter has a request that comes first.
    Failed,
    /// An arbiter would like its grant back.
    Inquire,
    /// A peer gives its permission.
    Reply,
    /// A peer has queued the request.
    Ack,
}

impl Kind {
    /// Whether it goes from a requester to an arbiter, and not back.
    pub(crate) fn goes_up(self) -> bool {
        self <= Self::Release
    }
}

/// One that sends and receives messages. It is written `3` or `A3`, in JSON too.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Site {
    /// A process. It is an arbiter as well, unless the arbiters are separate.
    Process(Process),
    /// A separate arbiter.
    Arbiter(Process),
}

impl fmt::Display for Site {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Process(number) => write!(f, "{number}"),
            Self::Arbiter(number) => write!(f, "A{number}"),
        }
    }
}

impl Serialize for Site {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Process(number) => number.serialize(serializer),
            Self::Arbiter(_) => serializer.collect_str(self),
        }
    }
}

/// A message. `Display` writes `3 -> 1 REQUEST`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub struct Message {
    /// The sender.
    pub from: Site,
    /// The receiver.
    pub to: Site,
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
    /// The one that acts.
    pub process: Site,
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
    pub arbiter: Option<Site>,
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

impl Trace {
    /// A shortest cycle of waits: each is for the process of the next, and the last for the first's.
    /// It is empty if there is none.
    pub fn cycle_of_waits(&self) -> Vec<Wait> {
        let through = |first: &Wait| {
            let mut paths = VecDeque::from([vec![*first]]);
            let mut reached = vec![first.holder];
            while let Some(path) = paths.pop_front() {
                let end = path.last()?.holder;
                if end == first.process {
                    return Some(path);
                }
                for wait in self.waits.iter().filter(|wait| wait.process == end) {
                    if !reached.contains(&wait.holder) {
                        reached.push(wait.holder);
                        paths.push_back([&path[..], &[*wait]].concat());
                    }
                }
            }
            None
        };
        let cycles = self.waits.iter().filter_map(through);
        cycles.min_by_key(Vec::len).unwrap_or_default()
    }
}
