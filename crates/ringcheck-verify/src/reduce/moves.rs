//! The real moves that may still lie on a cycle, kept in groups.
//!
//! Link i joins process i and its right neighbour. Places that look alike start out sharing one
//! set of moves and one numbering of pairs. That is sound, because a numbering that suits several
//! links at once suits each of them; it is only weaker than numbering each link on its own.

use super::joint::Serial;
use hashbrown::HashMap;
use itertools::{Itertools, iproduct};
use ringcheck_base::{Budget, Interner, Limit};
use ringcheck_model::{Class, Local, OutcomeId, Process, Table, Tables};
use std::hash::Hash;

/// The moves from `own` to another state `next`, between any of `lefts` and any of `rights`.
#[derive(Clone)]
pub(super) struct Group {
    pub own: Local,
    pub next: Local,
    pub lefts: Vec<Local>,
    pub rights: Vec<Local>,
}

/// The processes that share a set of moves.
#[derive(Clone)]
pub(super) struct ProcessClass {
    /// The class of the links on their left.
    pub behind: usize,
    /// The class of the links on their right.
    pub ahead: usize,
    pub groups: Vec<Group>,
}

impl ProcessClass {
    fn count(&self) -> u64 {
        let size = |group: &Group| (group.lefts.len() * group.rights.len()) as u64;
        self.groups.iter().map(size).sum()
    }
}

/// The links that share a numbering.
pub(super) struct LinkClass {
    pub links: Vec<usize>,
    /// The processes whose states the two ends of the first have.
    pub ends: [Process; 2],
    /// The number of states on the left of each.
    pub height: usize,
    /// The number of states on the right of each.
    pub width: usize,
}

/// The moves of a whole ring.
pub(super) struct CandidateMoves {
    pub sites: Vec<ProcessClass>,
    /// The site of each process.
    pub site_of: Vec<usize>,
    pub classes: Vec<LinkClass>,
    /// The processes of the real ring. A relay comes after them.
    pub n: usize,
}

impl CandidateMoves {
    /// Every move of `tables` that changes a state.
    pub fn new(tables: &Tables, serial: Serial, budget: &Budget) -> Result<Self, Limit> {
        let n = tables.n();
        let length = n + usize::from(serial == Serial::WithRelay);
        let relay_of = |place: usize| (length > n && place + 1 >= n).then_some(place);
        let kind = |place: usize| (tables.kind(Process(place.min(n - 1))), relay_of(place));
        let class_of = number((0..length).map(|i| (kind(i), kind((i + 1) % length))));
        let ends = |i: usize| (class_of[(i + length - 1) % length], class_of[i]);
        let mut moves = Self {
            sites: Vec::new(),
            site_of: number((0..length).map(ends)),
            classes: link_classes(tables, &class_of),
            n,
        };
        for place in 0..length {
            if moves.site_of[place] < moves.sites.len() {
                continue;
            }
            let (behind, ahead) = ends(place);
            let states = Local::all(moves.classes[ahead].height);
            let mut groups = Vec::new();
            if place < n {
                let grouper = Grouper::new(tables.at(Process(place)));
                for own in states {
                    budget.check()?;
                    groups.extend(grouper.groups(own));
                }
            } else {
                let copies = iproduct!(states.clone(), states).filter(|(own, next)| own != next);
                groups.extend(copies.map(|(own, next)| Group {
                    own,
                    next,
                    lefts: vec![next],
                    rights: Vec::new(),
                }));
            }
            // Neither the relay nor the process before it reads its right neighbour.
            for group in groups.iter_mut().filter(|_| relay_of(place).is_some()) {
                budget.check()?;
                group.rights = Local::all(moves.classes[ahead].width).collect();
            }
            moves.sites.push(ProcessClass {
                behind,
                ahead,
                groups,
            });
        }
        Ok(moves)
    }

    /// Gives each process its own moves and each link its own numbering.
    pub fn unshare(&mut self, tables: &Tables) {
        let length = self.site_of.len();
        let own_site = |place| ProcessClass {
            behind: (place + length - 1) % length,
            ahead: place,
            groups: self.at(place).groups.clone(),
        };
        self.sites = (0..length).map(own_site).collect();
        self.site_of = (0..length).collect();
        self.classes = link_classes(tables, &self.site_of);
    }

    /// The moves at a place, which is a process or the relay.
    pub fn at(&self, place: usize) -> &ProcessClass {
        &self.sites[self.site_of[place]]
    }

    /// The number of moves, summed over all processes.
    pub fn count(&self) -> u64 {
        let counts: Vec<u64> = self.sites.iter().map(ProcessClass::count).collect();
        self.site_of.iter().map(|&site| counts[site]).sum()
    }

    /// Visits each change of a pair on the links of `class` that the process on the right makes.
    /// A pair is given as its left state times the class's width, plus its right state.
    pub fn right_member_edges(&self, class: usize, visit: &mut impl FnMut(usize, usize)) {
        let width = self.classes[class].width;
        let sites = self.sites.iter().filter(|site| site.behind == class);
        for group in sites.flat_map(|site| &site.groups) {
            for row in group.lefts.iter().map(|&left| left.index() * width) {
                visit(row + group.own.index(), row + group.next.index());
            }
        }
    }

    /// As [`CandidateMoves::right_member_edges`], for the process on the left.
    pub fn left_member_edges(&self, class: usize, visit: &mut impl FnMut(usize, usize)) {
        let width = self.classes[class].width;
        let sites = self.sites.iter().filter(|site| site.ahead == class);
        for group in sites.flat_map(|site| &site.groups) {
            let [from, to] = [group.own, group.next].map(|state| state.index() * width);
            for right in group.rights.iter().map(|right| right.index()) {
                visit(from + right, to + right);
            }
        }
    }
}

/// Numbers the distinct keys in the order of their first appearance.
fn number<K: Hash + Eq>(keys: impl Iterator<Item = K>) -> Vec<usize> {
    let mut numbers = Interner::default();
    keys.map(|key| numbers.number(key) as usize).collect()
}

fn link_classes(tables: &Tables, class_of: &[usize]) -> Vec<LinkClass> {
    let mut classes = Vec::new();
    for (link, &class) in class_of.iter().enumerate() {
        if class == classes.len() {
            let ends =
                [link, (link + 1) % class_of.len()].map(|place| Process(place.min(tables.n() - 1)));
            classes.push(LinkClass {
                links: Vec::new(),
                ends,
                height: tables.states(ends[0]),
                width: tables.states(ends[1]),
            });
        }
        classes[class].links.push(link);
    }
    classes
}

/// Splits the moves of one table into groups, without listing them one by one.
struct Grouper<'a> {
    table: &'a Table,
    /// The states of each class of left neighbours.
    lefts: Vec<Vec<Local>>,
    rights: Vec<Vec<Local>>,
}

impl<'a> Grouper<'a> {
    fn new(table: &'a Table) -> Self {
        let members = |classes: &[Class], count| {
            let mut members = vec![Vec::new(); count];
            for (state, &class) in Local::enumerate(classes) {
                members[class].push(state);
            }
            members
        };
        Self {
            table,
            lefts: members(table.left_classes(), table.left_class_count()),
            rights: members(table.right_classes(), table.right_class_count()),
        }
    }

    /// Disjoint groups that hold the real moves from `own`.
    fn groups(&self, own: Local) -> Vec<Group> {
        // Left neighbours with equal rows have equal moves.
        let mut rows: HashMap<&[OutcomeId], Vec<Local>> = HashMap::new();
        for (class, lefts) in Class::enumerate(&self.lefts) {
            let row = self.table.row(class, own);
            rows.entry(row).or_default().extend(lefts);
        }
        let mut merged: HashMap<(Local, Vec<Class>), Vec<Local>> = HashMap::new();
        let mut targets = Vec::new();
        for (row, lefts) in rows {
            targets.clear();
            for (class, &id) in Class::enumerate(row) {
                let moves = self.table.outcomes()[id].moves.iter();
                targets.extend(moves.filter(|m| m.next != own).map(|m| (m.next, class)));
            }
            targets.sort_unstable();
            targets.dedup();
            for run in targets.chunk_by(|a, b| a.0 == b.0) {
                let classes = run.iter().map(|&(_, class)| class).collect();
                let group = merged.entry((run[0].0, classes));
                group.or_default().extend(&lefts);
            }
        }
        let group = |((next, classes), mut lefts): ((Local, Vec<Class>), Vec<Local>)| {
            let rights = classes.iter().flat_map(|&class| &self.rights[class]);
            lefts.sort_unstable();
            Group {
                own,
                next,
                lefts,
                rights: rights.copied().collect(),
            }
        };
        // Sorted, so that no later order depends on the hash function.
        merged.into_iter().sorted_unstable().map(group).collect()
    }
}
