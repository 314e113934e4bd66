//! The start and the schedule of a simulation, as they are typed.

use crate::simulator::{Simulator, Updates};
use crate::{Result, SimulateError};
use fastrand::Rng;
use itertools::Itertools;
use ringcheck_model::{Daemon, Instance, Process};

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split([' ', '\t', '\r', '\n', ','])
        .filter(|word| !word.is_empty())
}

/// The values of a configuration such as `2.2.0* 0.2.0 0.2.0`, or `0 1 ...`, which repeats.
pub fn configuration(instance: &Instance, text: &str) -> Result<Vec<i64>> {
    let wrong = SimulateError::Start;
    let (n, variables) = (instance.n(), instance.variables());
    let mut states = words(text).collect_vec();
    let repeats = states.pop_if(|last| *last == "...").is_some();
    if states.len() != n && !(repeats && (1..n).contains(&states.len())) {
        let given = states.len();
        let noun = if given == 1 { "state" } else { "states" };
        return Err(wrong(format!(
            "it has {given} {noun}, and n is {n}; give one for each process, or end with ... to repeat them"
        )));
    }
    let mut values = Vec::with_capacity(n * variables.len());
    for (process, state) in Process::enumerate(states.iter().cycle().take(n)) {
        let parts = state
            .trim_end_matches('*')
            .split('.')
            .filter(|part| *part != "-");
        let parts: Option<Vec<i64>> = parts.map(|part| part.parse().ok()).collect();
        let Some(parts) = parts.filter(|parts| parts.len() == variables.len()) else {
            let form = variables.join(".");
            return Err(wrong(format!(
                "`{state}` is not a state; write {form} in whole numbers"
            )));
        };
        for (variable, &value) in parts.iter().enumerate() {
            let domain = instance.domain(process, variable);
            if !domain.contains(value) {
                let name = &variables[variable];
                return Err(wrong(format!(
                    "{name} at p{process} is {value}, outside its domain {domain}"
                )));
            }
        }
        values.extend(parts);
    }
    Ok(values)
}

/// The steps of a schedule such as `0A 2:C 1+3`.
pub fn schedule(text: &str) -> Vec<&str> {
    words(text).collect()
}

/// The moves that one step of a schedule names, if the daemon can make them.
pub fn scheduled(
    ring: &Simulator,
    daemon: Daemon,
    step: &str,
    number: u64,
    coins: &mut Rng,
) -> Result<Updates> {
    let wrong = |why: &str| {
        Err(SimulateError::Schedule(format!(
            "at step {number}, `{step}`: {why}"
        )))
    };
    let mut moves = Updates::new();
    for text in step.split('+') {
        let digits = text.trim_start_matches('p');
        let rule = digits.trim_start_matches(|character: char| character.is_ascii_digit());
        let process = digits[..digits.len() - rule.len()].parse::<usize>();
        let Some(process) = process
            .ok()
            .filter(|&process| process < ring.n())
            .map(Process)
        else {
            let last = ring.n() - 1;
            return wrong(&format!(
                "write a process from 0 to {last}, then its rule, as in 0:A"
            ));
        };
        let rule = rule.trim_start_matches(':');
        let mut enabled = ring.moves(process, coins)?;
        let names = enabled
            .iter()
            .map(|it| ring.instance.rule_name(it.rule))
            .collect_vec();
        let only = rule.is_empty() && names.len() == 1;
        match names.iter().position(|name| only || *name == rule) {
            Some(index) => moves.push(enabled.swap_remove(index)),
            None if names.is_empty() => return wrong(&format!("p{process} is not privileged")),
            None => return wrong(&format!("p{process} can move by {}", names.join(" or "))),
        }
    }
    moves.sort_by_key(|it| it.process);
    let privileged = ring.privileged().len();
    let (steps, movers) = (
        daemon.steps(),
        moves.iter().map(|it| it.process).collect_vec(),
    );
    if !movers.iter().all_unique() {
        wrong("a process moves only once in a step")
    } else if steps.allows(&movers, privileged, ring.n()) {
        Ok(moves)
    } else if !steps.several {
        wrong(&format!("the {daemon} daemon moves one process at a time"))
    } else if !steps.waiting {
        wrong(&format!(
            "the {daemon} daemon moves all {privileged} privileged processes; join them with +"
        ))
    } else {
        wrong(&format!(
            "the {daemon} daemon never moves two neighbours together"
        ))
    }
}
