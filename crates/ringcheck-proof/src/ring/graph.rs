//! Cycles in a graph of numbered configurations, whose steps are worked out as they are needed.

use super::daemon::wrongs;
use crate::Rejection;
use ringcheck_base::{Budget, Fairness};
use ringcheck_model::Processes;

/// The number of a vertex.
pub(super) type Vertex = u32;
/// Adds the steps of a vertex to a list: where each leads, and who moves.
pub(super) type StepsFrom<'a> =
    &'a dyn Fn(Vertex, &mut Vec<(Vertex, Processes)>) -> Result<(), Rejection>;

/// The mark of a vertex that is not being searched, or is done with.
const ABSENT: u32 = u32::MAX;
const UNSEEN: u32 = 0;

/// The room to search any parts of one graph.
pub(super) struct Graph<'a> {
    /// For a vertex on the stack: the lowest place there, from 1, that it is known to reach.
    low: Vec<u32>,
    budget: &'a Budget,
}

impl<'a> Graph<'a> {
    pub fn new(vertices: usize, budget: &'a Budget) -> Result<Self, Rejection> {
        budget.admit((vertices * size_of::<u32>()) as u64)?;
        let low = vec![ABSENT; vertices];
        Ok(Self { low, budget })
    }

    /// The strongly connected components of the part `within` that hold a cycle, by Tarjan's
    /// algorithm. Each is in ascending order.
    pub fn cyclic_components(
        &mut self,
        within: &[Vertex],
        steps: StepsFrom,
    ) -> Result<Vec<Vec<Vertex>>, Rejection> {
        let low = &mut self.low;
        within.iter().for_each(|&x| low[x as usize] = UNSEEN);
        let (mut found, mut stack, mut listed) = (Vec::new(), Vec::new(), Vec::new());
        // Each vertex of the path has its place, where its untried steps start, and if one is a loop.
        let (mut path, mut untried) = (Vec::<(Vertex, u32, usize, bool)>::new(), Vec::new());
        for &root in within {
            let mut enter = (low[root as usize] == UNSEEN).then_some(root);
            loop {
                if let Some(x) = enter.take() {
                    if x % 256 == 0 {
                        self.budget.check()?;
                    }
                    stack.push(x);
                    low[x as usize] = stack.len() as u32;
                    listed.clear();
                    steps(x, &mut listed)?;
                    let targets = listed.iter().map(|&(y, _)| y);
                    let loops = targets.clone().any(|y| y == x);
                    path.push((x, stack.len() as u32, untried.len(), loops));
                    untried.extend(targets.filter(|&y| low[y as usize] != ABSENT));
                }
                let Some(&(x, place, first, loops)) = path.last() else {
                    break;
                };
                match untried[first..].last() {
                    // The step is looked at again once its end has been searched.
                    Some(&y) if low[y as usize] == UNSEEN => enter = Some(y),
                    Some(&y) => {
                        low[x as usize] = low[x as usize].min(low[y as usize]);
                        untried.pop();
                    }
                    None if low[x as usize] < place => drop(path.pop()),
                    None => {
                        path.pop();
                        let component = &mut stack[place as usize - 1..];
                        component.iter().for_each(|&y| low[y as usize] = ABSENT);
                        if component.len() > 1 || loops {
                            component.sort_unstable();
                            found.push(component.to_vec());
                        }
                        stack.truncate(place as usize - 1);
                    }
                }
            }
        }
        Ok(found)
    }

    /// A vertex of a cycle that stays `within` and that `fairness` permits, if there is one.
    pub fn permitted_cycle(
        &mut self,
        within: Vec<Vertex>,
        steps: StepsFrom,
        privileged: &dyn Fn(Vertex) -> Processes,
        fairness: Fairness,
    ) -> Result<Option<Vertex>, Rejection> {
        let (mut open, mut listed) = (vec![within], Vec::new());
        while let Some(vertices) = open.pop() {
            for mut part in self.cyclic_components(&vertices, steps)? {
                // One cycle can take every step inside a component, and no cycle in it moves more.
                let (mut moves, mut somewhere, mut everywhere) =
                    (Processes::NONE, Processes::NONE, Processes::ALL);
                for &x in &part {
                    listed.clear();
                    steps(x, &mut listed)?;
                    let inside = listed.iter().filter(|(y, _)| part.binary_search(y).is_ok());
                    moves = inside.fold(moves, |moves, &(_, movers)| moves | movers);
                    let here = privileged(x);
                    (somewhere, everywhere) = (somewhere | here, everywhere & here);
                }
                if !wrongs(
                    fairness,
                    !moves.includes(somewhere),
                    !moves.includes(everywhere),
                ) {
                    return Ok(Some(part[0]));
                }
                // A strongly fair cycle may still avoid the places where an idle process waits.
                if fairness == Fairness::Strong {
                    part.retain(|&x| moves.includes(privileged(x)));
                    open.push(part);
                }
            }
        }
        Ok(None)
    }
}
