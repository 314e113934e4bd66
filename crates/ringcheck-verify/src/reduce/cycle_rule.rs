//! The cycle rule: a move is on no cycle if it changes a pair in a way that cannot be undone.

use super::moves::CandidateMoves;
use crate::Undecided;
use ringcheck_base::{Budget, Jagged, Limit};
use ringcheck_model::Local;

/// For each pair of one class of links, the pairs that a move changes it to.
struct PairGraph(Jagged<u32>);

/// Whose moves count as edges.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Members {
    Left,
    Right,
    Both,
}

impl PairGraph {
    fn new(
        moves: &CandidateMoves,
        class: usize,
        members: Members,
        budget: &Budget,
    ) -> Result<Self, Limit> {
        budget.check()?;
        let pairs = moves.classes[class].height * moves.classes[class].width;
        if pairs >= u32::MAX as usize {
            return Err(Undecided::Pairs.into());
        }
        budget.admit((pairs * size_of::<usize>()) as u64)?;
        Ok(Self(Jagged::grouped(pairs, |lists| {
            let mut visit = |from: usize, to: usize| lists.put(from, to as u32);
            if members != Members::Left {
                moves.right_member_edges(class, &mut visit);
            }
            if members != Members::Right {
                moves.left_member_edges(class, &mut visit);
            }
        })))
    }

    fn from(&self, pair: usize) -> &[u32] {
        &self.0[pair]
    }

    /// The least ranks that are equal within each strongly connected component, and that every
    /// other edge lowers. This is Tarjan's algorithm, with its stack on the heap.
    fn ranks(&self) -> Vec<u32> {
        const UNSEEN: u32 = 0;
        const DONE: u32 = u32::MAX;
        let pairs = self.0.len();
        // For an open pair: the lowest place on `open`, from 1, that it is known to reach.
        let mut low = vec![UNSEEN; pairs];
        let mut ranks = vec![0; pairs];
        let (mut open, mut path) = (Vec::new(), Vec::new());
        for root in 0..pairs {
            if low[root] == UNSEEN {
                open.push(root);
                low[root] = 1;
                path.push((root, 1, self.from(root)));
            }
            while let Some((pair, place, edges)) = path.last_mut() {
                let (pair, place) = (*pair, *place);
                let Some(next) = edges.first().map(|&next| next as usize) else {
                    path.pop();
                    if low[pair] == place {
                        let first = place as usize - 1;
                        let rank = open[first..].iter().fold(0, |rank, &p| ranks[p].max(rank));
                        for member in open.drain(first..) {
                            (low[member], ranks[member]) = (DONE, rank);
                        }
                    }
                    continue;
                };
                match low[next] {
                    // The edge is looked at again once `next` has been searched.
                    UNSEEN => {
                        open.push(next);
                        low[next] = open.len() as u32;
                        path.push((next, low[next], self.from(next)));
                        continue;
                    }
                    DONE => ranks[pair] = ranks[pair].max(ranks[next] + 1),
                    reached => low[pair] = low[pair].min(reached),
                }
                *edges = &edges[1..];
            }
        }
        ranks
    }

    fn has_cycle(&self) -> bool {
        let ranks = self.ranks();
        let level = |pair: usize| {
            self.from(pair)
                .iter()
                .any(|&to| ranks[to as usize] == ranks[pair])
        };
        (0..ranks.len()).any(level)
    }
}

/// Applies the rule to one class of links. If that drops any move, it returns the ranks that show
/// why, and marks in `stale` the classes whose graphs have changed.
///
/// Along a cycle of configurations every pair returns to where it began, so each of its changes
/// lies inside a strongly connected component of the pair graph.
pub(super) fn apply(
    moves: &mut CandidateMoves,
    class: usize,
    stale: &mut [bool],
    budget: &Budget,
) -> Result<Option<Vec<u32>>, Limit> {
    let ranks = PairGraph::new(moves, class, Members::Both, budget)?.ranks();
    let width = moves.classes[class].width;
    let rank = |left: Local, right: Local| ranks[left.index() * width + right.index()];
    let mut any = false;
    for site in &mut moves.sites {
        let (behind, ahead) = (site.behind == class, site.ahead == class);
        if !behind && !ahead {
            continue;
        }
        site.groups.retain_mut(|group| {
            let (own, next) = (group.own, group.next);
            let before = group.lefts.len() + group.rights.len();
            if behind {
                group
                    .lefts
                    .retain(|&left| rank(left, own) == rank(left, next));
            }
            if ahead {
                group
                    .rights
                    .retain(|&right| rank(own, right) == rank(next, right));
            }
            any |= group.lefts.len() + group.rights.len() < before;
            // The edges that were dropped for their rank were on no cycle, so only a group that
            // vanishes, and takes its other edges along, can break a component.
            let vanishes = group.lefts.is_empty() || group.rights.is_empty();
            stale[site.behind] |= vanishes && !group.lefts.is_empty();
            stale[site.ahead] |= vanishes && !group.rights.is_empty();
            !vanishes
        });
    }
    Ok(any.then_some(ranks))
}

/// Whether a cycle of these moves might leave some processes frozen while others really move.
///
/// On such a cycle a frozen process stands left of a moving one, so that link's pair goes round a
/// cycle of its right member's moves alone. Another link does the same with its left member's.
pub(super) fn may_freeze(moves: &CandidateMoves, budget: &Budget) -> Result<bool, Limit> {
    let somewhere = |members| {
        for class in 0..moves.classes.len() {
            if PairGraph::new(moves, class, members, budget)?.has_cycle() {
                return Ok(true);
            }
        }
        Ok::<_, Limit>(false)
    };
    Ok(somewhere(Members::Right)? && somewhere(Members::Left)?)
}
