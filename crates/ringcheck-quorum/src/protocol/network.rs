//! Who asks whom. Processes that neither ask nor are asked are left out, as they never act.

use super::layout::{BitField, Layout, MAX_WORDS, TooWide};
use crate::{Options, Process, Quorums, Site};
use itertools::Itertools;
use std::ops::Range;

/// A site that takes part.
pub struct Participant {
    pub site: Site,
    /// Its index in [`Network::requesters`], if it asks.
    pub requester: Option<usize>,
    /// The links on which it is asked, by ascending requester.
    pub clients: Vec<usize>,
}

/// A process that asks.
pub struct Requester {
    pub process: Process,
    pub node: usize,
    /// The links on which it asks, by ascending arbiter.
    pub links: Range<usize>,
    /// Holds a [`Phase`](super::Phase).
    pub phase: BitField,
    /// The timestamp of its request, or its sequence number less 1.
    ///
    /// It asks once, so the number never changes while a REQUEST is under way or queued. Whoever
    /// has received the REQUEST reads the number here, and no copy takes up bits.
    pub stamp: BitField,
}

/// A requester and one of its arbiters.
#[derive(Clone, Copy)]
pub struct Link {
    pub requester: usize,
    /// The arbiter's node.
    pub arbiter: usize,
    /// Its index in the arbiter's [`Participant::clients`].
    pub slot: usize,
    /// Whether the requester is its own arbiter here.
    pub is_local: bool,
    /// Whether the arbiter locks when it grants, and is told of the requester's exit.
    pub informs: bool,
}

/// The processes of one system, each list in ascending order.
pub struct Network {
    pub nodes: Vec<Participant>,
    pub requesters: Vec<Requester>,
    pub links: Vec<Link>,
}

impl Network {
    /// Lays out the phases, and stamps of at most `largest_stamp`.
    pub fn new(
        quorums: &Quorums,
        options: &Options,
        largest_stamp: usize,
        layout: &mut Layout,
    ) -> Result<Self, TooWide> {
        let mut asked = Vec::new();
        let mut links = 0;
        for &process in options.requesters.iter().sorted().dedup() {
            // Each arbiter, and whether it is informed.
            let arbiters: Vec<(Site, bool)> = if options.protocol.asks_everyone() {
                let peers = quorums.processes().filter(|&peer| peer != process);
                peers.map(|peer| (Site::Process(peer), true)).collect()
            } else {
                let informed = match options.protocol.uses_informs() {
                    true => quorums.inform(process),
                    false => quorums.set(process),
                };
                let arbiter = |number| {
                    (
                        quorums.site(number),
                        informed.binary_search(&number).is_ok(),
                    )
                };
                quorums.set(process).iter().copied().map(arbiter).collect()
            };
            // Each link takes a bit at least.
            links += arbiters.len();
            if links > 64 * MAX_WORDS {
                return Err(TooWide);
            }
            asked.push((process, arbiters));
        }
        let askers = asked.iter().map(|&(process, _)| Site::Process(process));
        let arbiters = asked.iter().flat_map(|(_, set)| set).map(|&(site, _)| site);
        let sites = askers.chain(arbiters).sorted().dedup().collect_vec();
        let node_of = |site| sites.partition_point(|&other| other < site);
        let node = |&site| Participant {
            site,
            requester: None,
            clients: Vec::new(),
        };
        let mut net = Self {
            nodes: sites.iter().map(node).collect(),
            requesters: Vec::new(),
            links: Vec::new(),
        };
        for (requester, (process, arbiters)) in asked.into_iter().enumerate() {
            let node = node_of(Site::Process(process));
            net.nodes[node].requester = Some(requester);
            net.requesters.push(Requester {
                process,
                node,
                links: net.links.len()..net.links.len() + arbiters.len(),
                phase: layout.bits(2)?,
                stamp: layout.up_to(largest_stamp)?,
            });
            for (arbiter, informs) in arbiters {
                let clients = &mut net.nodes[node_of(arbiter)].clients;
                clients.push(net.links.len());
                net.links.push(Link {
                    requester,
                    arbiter: node_of(arbiter),
                    slot: clients.len() - 1,
                    is_local: arbiter == Site::Process(process),
                    informs,
                });
            }
        }
        Ok(net)
    }

    /// The requester's site and the arbiter's.
    pub fn ends(&self, link: usize) -> (Site, Site) {
        let link = &self.links[link];
        let requester = self.requesters[link.requester].process;
        (Site::Process(requester), self.nodes[link.arbiter].site)
    }

    /// One variable for each node, whose bits depend on the number of its clients.
    pub fn node_fields(
        &self,
        layout: &mut Layout,
        bits: impl Fn(usize) -> usize,
    ) -> Result<Vec<BitField>, TooWide> {
        let field = |node: &Participant| layout.bits(bits(node.clients.len()));
        self.nodes.iter().map(field).collect()
    }

    /// One variable for each requester, whose bits depend on the number of its arbiters.
    pub fn requester_fields(
        &self,
        layout: &mut Layout,
        bits: impl Fn(usize) -> usize,
    ) -> Result<Vec<BitField>, TooWide> {
        let field = |requester: &Requester| layout.bits(bits(requester.links.len()));
        self.requesters.iter().map(field).collect()
    }
}
