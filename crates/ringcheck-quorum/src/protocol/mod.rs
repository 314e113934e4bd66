//! The protocols, and what they share: phases, steps and messages to oneself.
//!
//! The rules are written once, over a [`Store`]. The search runs them on packed words, and the
//! replay on plain variables and lists of messages.

mod basic;
mod lamport;
mod layout;
mod maekawa;
mod network;
mod ricart_agrawala;
mod turn;

pub use layout::{BitField, Layout, MAX_WORDS, TooWide, bits_for};
pub use network::Network;
pub use turn::{Envelope, Phase, Store};

use crate::{Channels, Kind, Options, Priority, Protocol, Quorums, Wait};
use basic::Basic;
use lamport::Lamport;
use maekawa::Maekawa;
use ricart_agrawala::RicartAgrawala;
use turn::Turn;

/// What starts a step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event {
    Request(usize),
    Receive(Envelope),
    Exit(usize),
}

/// What can be under way on a link. It only sizes the channels: the search notices an excess.
#[derive(Clone, Copy)]
pub struct Traffic {
    pub kinds: &'static [Kind],
    /// The most messages at once towards the arbiter.
    pub up: usize,
    /// The most messages at once towards the requester.
    pub down: usize,
}

/// The part of a protocol that is its own. The phase has changed when `request` or `exit` runs.
trait ProtocolRules {
    fn traffic(&self, net: &Network, link: usize) -> Traffic;
    fn request(&self, turn: &mut Turn<impl Store>, requester: usize);
    fn receive(&self, turn: &mut Turn<impl Store>, letter: Envelope);
    fn exit(&self, turn: &mut Turn<impl Store>, requester: usize);
    /// In a deadlock, the requester that keeps the waiting one from passing this link.
    fn blocker(&self, turn: &Turn<impl Store>, link: usize) -> Option<usize>;
}

enum ProtocolFamily {
    Basic(Basic),
    Maekawa(Maekawa),
    RicartAgrawala(RicartAgrawala),
    Lamport(Lamport),
}

macro_rules! with_rules {
    ($machine:ident, $rules:ident => $body:expr) => {
        match &$machine.family {
            ProtocolFamily::Basic($rules) => $body,
            ProtocolFamily::Maekawa($rules) => $body,
            ProtocolFamily::RicartAgrawala($rules) => $body,
            ProtocolFamily::Lamport($rules) => $body,
        }
    };
}

/// One protocol on one network. In the first state every variable is 0 and every channel empty.
pub struct Machine {
    pub net: Network,
    /// The variables. The channels are not among them.
    pub layout: Layout,
    pub channels: Channels,
    /// The largest [`Envelope::clock`].
    pub largest_clock: usize,
    /// Whether a REQUEST has a sequence number.
    pub numbered: bool,
    asks_everyone: bool,
    family: ProtocolFamily,
}

impl Machine {
    pub fn new(quorums: &Quorums, options: &Options) -> Result<Self, TooWide> {
        use Protocol as P;
        let protocol = options.protocol;
        let requests = options.requesters.len();
        let numbered = protocol == P::RicartAgrawala
            || protocol.has_priority() && options.priority == Priority::Sequence;
        // Each step raises the highest clock by 1 at most, and each request the highest number.
        let steps = requests * (2 + 3 * (quorums.n() - 1));
        let largest_clock = if protocol == P::Lamport { steps } else { 0 };
        let largest_stamp = if numbered {
            requests.saturating_sub(1)
        } else {
            largest_clock
        };
        let mut layout = Layout::default();
        let net = Network::new(quorums, options, largest_stamp, &mut layout)?;
        let family = match protocol {
            P::Basic | P::Ordered | P::Sanders => {
                ProtocolFamily::Basic(Basic::new(&net, &mut layout, protocol == P::Ordered)?)
            }
            P::Maekawa | P::MaekawaCorrected | P::SandersFull => {
                let corrected = protocol != P::Maekawa;
                ProtocolFamily::Maekawa(Maekawa::new(&net, &mut layout, corrected, numbered)?)
            }
            P::RicartAgrawala => {
                ProtocolFamily::RicartAgrawala(RicartAgrawala::new(&net, &mut layout)?)
            }
            P::Lamport => ProtocolFamily::Lamport(Lamport::new(&net, &mut layout, largest_clock)?),
        };
        Ok(Self {
            net,
            layout,
            channels: options.channels,
            largest_clock,
            numbered,
            asks_everyone: protocol.asks_everyone(),
            family,
        })
    }

    pub fn traffic(&self, link: usize) -> Traffic {
        with_rules!(self, rules => rules.traffic(&self.net, link))
    }

    /// Takes one step. A message that is received has left its channel already.
    #[inline]
    pub fn fire(&self, store: &mut impl Store, event: Event) {
        let turn = &mut Turn::new(&self.net, store);
        with_rules!(self, rules => fire(rules, turn, event));
    }

    /// Who waits for whom in a deadlock.
    pub fn waits(&self, store: &mut impl Store) -> Vec<Wait> {
        let turn = Turn::new(&self.net, store);
        let wait = |link: usize| {
            let holder = with_rules!(self, rules => rules.blocker(&turn, link))?;
            let (_, arbiter) = self.net.ends(link);
            Some(Wait {
                process: self.net.requesters[self.net.links[link].requester].process,
                holder: self.net.requesters[holder].process,
                arbiter: (!self.asks_everyone).then_some(arbiter),
            })
        };
        let waiting = |&link: &usize| turn.phase(self.net.links[link].requester) == Phase::Waiting;
        let links = (0..self.net.links.len()).filter(waiting);
        links.filter_map(wait).collect()
    }
}

#[inline]
fn fire(rules: &impl ProtocolRules, turn: &mut Turn<impl Store>, event: Event) {
    let mut next = match event {
        Event::Receive(letter) => Some(letter),
        Event::Request(requester) => {
            turn.set_phase(requester, Phase::Waiting);
            rules.request(turn, requester);
            turn.take_local()
        }
        Event::Exit(requester) => {
            turn.set_phase(requester, Phase::Done);
            rules.exit(turn, requester);
            turn.take_local()
        }
    };
    while let Some(letter) = next {
        rules.receive(turn, letter);
        next = turn.take_local();
    }
}
