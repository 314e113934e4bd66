//! Checks the end component of a counterexample, against the rules' own expressions.
//!
//! A daemon that takes each configuration's choices in turn stays in the set for ever, and with
//! probability 1 takes all of them again and again.

use super::daemon::{may_move, wrongs};
use super::replay::{exists, labels};
use crate::Rejection;
use crate::outcome::ensure;
use hashbrown::HashMap;
use itertools::Itertools;
use ringcheck_base::{Fairness, Interner, Jagged};
use ringcheck_model::{
    Configuration, Counterexample, Daemon, Firing, Instance, Labels, Member, Process, Values,
};

/// Gives each state of a process a number, so that configurations are quick to look up.
#[derive(Default)]
struct MemberNumbers {
    states: Interner<Values>,
}

impl MemberNumbers {
    fn of(&mut self, state: &Values) -> u32 {
        self.states.number_of(state)
    }

    fn all(&mut self, x: &Configuration) -> Vec<u32> {
        x.iter().map(|state| self.of(state)).collect()
    }
}

/// The labels of each configuration of the end component, if it is one, `fairness` permits it, and
/// it holds the loop.
pub(super) fn check(
    instance: &Instance,
    counterexample: &Counterexample,
    daemon: Daemon,
    fairness: Fairness,
) -> Result<Vec<Vec<Labels>>, Rejection> {
    let (members, trace) = (&counterexample.end_component, &counterexample.trace);
    let views = members.iter().map(|it| labels(instance, &it.configuration));
    let views: Vec<_> = views.try_collect()?;
    ensure!(
        views.iter().all(|x| exists(instance, x)),
        "a configuration of the end component does not meet the assumption"
    );
    let mut numbering = MemberNumbers::default();
    let places = members.iter().map(|it| numbering.all(&it.configuration));
    let places: HashMap<Vec<u32>, usize> = places.zip(0..).collect();
    let looped = &trace.configurations[trace.loop_start.unwrap_or(0)..];
    ensure!(
        looped
            .iter()
            .all(|x| places.contains_key(&numbering.all(x))),
        "a coin may end the loop, as no end component holds it"
    );

    let (mut moves, mut successors) = (vec![false; instance.n()], Jagged::new());
    for (member, views) in members.iter().zip(&views) {
        let (x, mut targets) = (numbering.all(&member.configuration), Vec::new());
        for firings in steps(instance, member, views, daemon)? {
            let results = |firing| results(instance, &member.configuration, firing, &mut numbering);
            let results: Vec<Vec<u32>> = firings.iter().map(results).try_collect()?;
            let (mut y, before) = (x.clone(), targets.len());
            for fallen in results.iter().multi_cartesian_product() {
                (firings.iter().zip(fallen)).for_each(|(firing, &next)| y[firing.process] = next);
                if let Some(&place) = places.get(&y) {
                    targets.push(place);
                    continue;
                }
                let y = y
                    .iter()
                    .map(|&state| numbering.states[state as usize].clone());
                ensure!(
                    !exists(instance, &labels(instance, &y.collect())?),
                    "a coin leads out of the end component from {:?}",
                    member.configuration
                );
            }
            // A step whose outcomes are all assumed away does not exist.
            let taken = targets.len() > before;
            firings.iter().for_each(|it| moves[it.process] |= taken);
        }
        ensure!(
            !targets.is_empty(),
            "a configuration of the end component has no step"
        );
        successors.push_list(targets.into_iter().sorted_unstable().dedup());
    }
    let predecessors = Jagged::grouped(members.len(), |lists| {
        for (from, targets) in successors.lists().enumerate() {
            targets.iter().for_each(|&to| lists.put(to, from));
        }
    });
    ensure!(
        reaches_all(&successors) && reaches_all(&predecessors),
        "the end component is not strongly connected"
    );
    // The random daemon owes nothing, as it takes every step that there is.
    for process in (0..moves.len()).filter(|&process| !moves[process] && daemon != Daemon::Random) {
        let waits = || views.iter().map(|x| x[process].privileged);
        ensure!(
            !wrongs(fairness, waits().any(|is| is), waits().all(|is| is)),
            "{fairness} fairness does not permit the end component: process {process} never moves"
        );
    }
    Ok(views)
}

/// The steps that are taken in `member`: its choices, or all that the random daemon may draw.
fn steps(
    instance: &Instance,
    member: &Member,
    views: &[Labels],
    daemon: Daemon,
) -> Result<Vec<Vec<Firing>>, Rejection> {
    let mut steps = member.choices.clone();
    for process in Process::all(views.len()).filter(|_| daemon == Daemon::Random) {
        let rules = enabled(instance, &member.configuration, process)?.map(|(rule, _)| rule);
        let firing = |rule: &str| Firing {
            process,
            rule: rule.to_owned(),
        };
        steps.extend(rules.dedup().map(|rule| vec![firing(rule)]));
    }
    let privileged = views.iter().filter(|view| view.privileged).count();
    for firings in &steps {
        let moves =
            Process::all(views.len()).map(|p| firings.iter().any(|firing| firing.process == p));
        let moves = moves.collect_vec();
        let distinct = moves.iter().filter(|&&moves| moves).count() == firings.len();
        ensure!(
            distinct && may_move(daemon, &moves, privileged),
            "the {daemon} daemon cannot take a step of the end component"
        );
    }
    Ok(steps)
}

/// The states that `firing` may give in `x`.
fn results(
    instance: &Instance,
    x: &Configuration,
    Firing { process, rule }: &Firing,
    numbering: &mut MemberNumbers,
) -> Result<Vec<u32>, Rejection> {
    let own = enabled(instance, x, *process)?.filter(|(name, _)| name == rule);
    let results = own
        .map(|(_, next)| numbering.of(&next))
        .unique()
        .collect_vec();
    let rule = rule.escape_debug();
    ensure!(
        !results.is_empty(),
        "rule {rule} is not enabled at process {process} in the end component"
    );
    Ok(results)
}

fn enabled<'a>(
    instance: &'a Instance,
    x: &Configuration,
    process: Process,
) -> Result<impl Iterator<Item = (&'a str, Values)> + use<'a>, Rejection> {
    let view = instance.evaluate(process, instance.view(x, process));
    let moves = view
        .or_else(|error| super::invalid(error.to_string()))?
        .moves;
    Ok(moves
        .into_iter()
        .map(|(rule, next)| (instance.rule_name(rule), next)))
}

fn reaches_all(edges: &Jagged<usize>) -> bool {
    let (mut seen, mut open) = (vec![false; edges.len()], vec![0]);
    while let Some(vertex) = open.pop() {
        if !std::mem::replace(&mut seen[vertex], true) {
            open.extend(edges[vertex].iter().filter(|&&next| !seen[next]));
        }
    }
    !seen.contains(&false)
}
