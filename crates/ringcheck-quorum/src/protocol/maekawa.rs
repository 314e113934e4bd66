//! Arbiters that serve by priority and ask for grants back: `maekawa`, `maekawa-corrected` and
//! `sanders-full`.

use super::turn::{Turn, members};
use super::{
    BitField, Envelope, Layout, Network, Phase, ProtocolRules, Store, TooWide, Traffic, bits_for,
};
use crate::Kind;

pub struct Maekawa {
    /// Whether a request that loses the head of a queue is sent FAILED.
    corrected: bool,
    /// Whether requests have sequence numbers.
    numbered: bool,
    /// Each requester's links, those to shared arbiters first. A set of links has them in this order.
    order: Vec<usize>,
    /// The bit of each link in such a set.
    bits: Vec<u64>,
    /// For each shared arbiter, the holder's slot + 1, or 0.
    holder: Vec<BitField>,
    /// For each arbiter, the set of slots that wait. Priority gives their order.
    queue: Vec<BitField>,
    /// For each arbiter, whether an INQUIRE is outstanding.
    inquiring: Vec<BitField>,
    /// For each waiting requester, the set of its links whose grant it holds.
    granted: Vec<BitField>,
    /// For each waiting requester, the set of its links with an INQUIRE that it has not answered.
    inquired: Vec<BitField>,
    /// For each waiting requester, whether it has had a FAILED.
    failed: Vec<BitField>,
}

impl Maekawa {
    pub fn new(
        net: &Network,
        layout: &mut Layout,
        corrected: bool,
        numbered: bool,
    ) -> Result<Self, TooWide> {
        // An arbiter with one client always grants, so it needs no variables, and never inquires.
        let shared = |clients: usize| usize::from(clients > 1);
        let is_shared = |&link: &usize| net.nodes[net.links[link].arbiter].clients.len() > 1;
        let granted = net.requester_fields(layout, |arbiters| arbiters)?;
        let (mut order, mut bits, mut inquired) =
            (Vec::new(), vec![0; net.links.len()], Vec::new());
        for requester in &net.requesters {
            let (first, last): (Vec<_>, Vec<_>) = requester.links.clone().partition(is_shared);
            inquired.push(layout.bits(first.len())?);
            for (place, link) in first.into_iter().chain(last).enumerate() {
                order.push(link);
                bits[link] = 1 << place;
            }
        }
        Ok(Self {
            corrected,
            numbered,
            order,
            bits,
            holder: net.node_fields(layout, |clients| shared(clients) * bits_for(clients))?,
            queue: net.node_fields(layout, |clients| shared(clients) * clients)?,
            inquiring: net.node_fields(layout, shared)?,
            granted,
            inquired,
            failed: net.requester_fields(layout, |_| 1)?,
        })
    }

    /// The link whose requester holds the grant of `arbiter`.
    #[inline]
    fn holder(&self, turn: &Turn<impl Store>, arbiter: usize) -> Option<usize> {
        let slot = (turn.get(self.holder[arbiter]) as usize).checked_sub(1)?;
        Some(turn.net.nodes[arbiter].clients[slot])
    }

    #[inline]
    fn on_request(&self, turn: &mut Turn<impl Store>, new: usize) {
        let link = turn.net.links[new];
        let arbiter = link.arbiter;
        if self.numbered {
            turn.observe(new);
        }
        let Some(holder) = self.holder(turn, arbiter) else {
            if link.informs && turn.net.nodes[arbiter].clients.len() > 1 {
                turn.set(self.holder[arbiter], link.slot as u64 + 1);
            }
            return turn.send(new, Kind::Grant);
        };
        let head = best(turn, arbiter, turn.get(self.queue[arbiter]));
        turn.insert(self.queue[arbiter], link.slot);
        let precedes = |other: usize| rank(turn, other) < rank(turn, new);
        if precedes(holder) || head.is_some_and(precedes) {
            turn.send(new, Kind::Failed);
        } else if turn.get(self.inquiring[arbiter]) == 0 {
            turn.set(self.inquiring[arbiter], 1);
            turn.send(holder, Kind::Inquire);
        } else if let Some(displaced) = head.filter(|_| self.corrected) {
            turn.send(displaced, Kind::Failed);
        }
    }

    /// The arbiter has its grant back, and grants the best requests in `queue` until it locks.
    #[inline]
    fn pass_on(&self, turn: &mut Turn<impl Store>, arbiter: usize, mut queue: u64) {
        let mut holder = 0;
        while holder == 0
            && let Some(next) = best(turn, arbiter, queue)
        {
            let link = turn.net.links[next];
            queue &= !(1 << link.slot);
            turn.send(next, Kind::Grant);
            if link.informs {
                holder = link.slot as u64 + 1;
            }
        }
        turn.set(self.inquiring[arbiter], 0);
        turn.set(self.holder[arbiter], holder);
        turn.set(self.queue[arbiter], queue);
    }

    /// When no shared arbiter holds a finished request, nobody will read its number again. Clearing
    /// it merges states that behave alike.
    #[inline]
    fn forget_number(&self, turn: &mut Turn<impl Store>, requester: usize) {
        let requester = &turn.net.requesters[requester];
        let held = |link: usize| self.holder(turn, turn.net.links[link].arbiter) == Some(link);
        if !requester.links.clone().any(held) {
            turn.set(requester.stamp, 0);
        }
    }

    /// A waiting requester takes a GRANT, a FAILED or an INQUIRE.
    #[inline]
    fn on_answer(&self, turn: &mut Turn<impl Store>, requester: usize, letter: Envelope) {
        let links = &turn.net.requesters[requester].links;
        let fields = [&self.granted, &self.inquired, &self.failed].map(|field| field[requester]);
        let [mut granted, mut inquired, mut failed] = fields.map(|field| turn.get(field));
        match letter.kind {
            Kind::Grant => granted |= self.bits[letter.link],
            Kind::Inquire => inquired |= self.bits[letter.link],
            _ => failed = 1,
        }
        if granted == (1 << links.len()) - 1 {
            turn.set_phase(requester, Phase::Inside);
            (granted, inquired, failed) = (0, 0, 0);
        } else if failed == 1 {
            // An INQUIRE that overtook its GRANT is kept until the GRANT comes.
            let given_up = granted & inquired;
            (granted, inquired) = (granted ^ given_up, inquired ^ given_up);
            for k in members(given_up) {
                turn.send(self.order[links.start + k], Kind::Relinquish);
            }
        }
        turn.set(fields[0], granted);
        turn.set(fields[1], inquired);
        turn.set(fields[2], failed);
    }
}

#[inline]
fn rank(turn: &Turn<impl Store>, link: usize) -> (u64, usize) {
    turn.rank(turn.net.links[link].requester)
}

/// The link of the first request among the slots in `queue`.
#[inline]
fn best(turn: &Turn<impl Store>, arbiter: usize, queue: u64) -> Option<usize> {
    let links = members(queue).map(|slot| turn.net.nodes[arbiter].clients[slot]);
    links.min_by_key(|&link| rank(turn, link))
}

impl ProtocolRules for Maekawa {
    /// A requester sends once for each GRANT, and an arbiter one GRANT until it hears back. Each
    /// FAILED and each INQUIRE is due to a different request that precedes this one.
    fn traffic(&self, net: &Network, link: usize) -> Traffic {
        use Kind::*;
        let link = net.links[link];
        let rivals = match self.numbered {
            true => net.nodes[link.arbiter].clients.len() - 1,
            false => link.slot,
        };
        let kinds: &[_] = match rivals {
            0 => &[Request, Grant, Release],
            _ => &[Request, Relinquish, Release, Grant, Failed, Inquire],
        };
        // Without the correction, one FAILED and one INQUIRE are the most.
        let down = 1 + if self.corrected {
            rivals
        } else {
            rivals.min(2)
        };
        Traffic { kinds, up: 1, down }
    }

    #[inline]
    fn request(&self, turn: &mut Turn<impl Store>, requester: usize) {
        turn.send_all(requester, Kind::Request, 0);
    }

    #[inline]
    fn receive(&self, turn: &mut Turn<impl Store>, letter: Envelope) {
        let link = turn.net.links[letter.link];
        match letter.kind {
            Kind::Request => self.on_request(turn, letter.link),
            Kind::Relinquish | Kind::Release => {
                let requeued = u64::from(letter.kind == Kind::Relinquish) << link.slot;
                let queue = turn.get(self.queue[link.arbiter]) | requeued;
                self.pass_on(turn, link.arbiter, queue);
                if self.numbered && letter.kind == Kind::Release {
                    self.forget_number(turn, link.requester);
                }
            }
            _ if turn.phase(link.requester) == Phase::Waiting => {
                self.on_answer(turn, link.requester, letter);
            }
            // After entry, an INQUIRE or a FAILED is out of date.
            _ => {}
        }
    }

    #[inline]
    fn exit(&self, turn: &mut Turn<impl Store>, requester: usize) {
        turn.release(requester);
    }

    fn blocker(&self, turn: &Turn<impl Store>, link: usize) -> Option<usize> {
        let link = turn.net.links[link];
        let holder = self.holder(turn, link.arbiter)?;
        let is_queued = turn.get(self.queue[link.arbiter]) >> link.slot & 1 == 1;
        is_queued.then(|| turn.net.links[holder].requester)
    }
}
