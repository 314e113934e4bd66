//! Seeded random models that do not depend on n.

use fastrand::Rng;
use itertools::{Itertools, iproduct};

/// The rules of Dijkstra's three-state ring, as the next state in a view.
fn three_state(kind: usize, [left, own, right]: [usize; 3]) -> Option<usize> {
    let up = (own + 1) % 3;
    match kind {
        0 => (up == right).then_some((own + 2) % 3),
        1 => (up == left || up == right).then_some(up),
        _ => (left == right && own != (left + 1) % 3).then_some((left + 1) % 3),
    }
}

/// A model with its own rules for the first, the middle and the last processes. A quarter are
/// Dijkstra's ring with a row or two changed.
pub fn model(rng: &mut Rng) -> String {
    let mutant = rng.u8(..4) == 0;
    let states = if mutant { 3 } else { rng.usize(2..4) };
    let views = || iproduct!(0..states, 0..states, 0..states).map(<[usize; 3]>::from);
    let one_way = !mutant && rng.u8(..3) == 0;
    let is = |[left, own, right]: [usize; 3]| match one_way {
        true => format!("left.x == {left} && x == {own}"),
        false => format!("left.x == {left} && x == {own} && right.x == {right}"),
    };
    let views = || views().filter(|view| !one_way || view[2] == 0);
    let mut text = format!(
        "model random var x: 0..{}\nrule Never: false -> skip\n",
        states - 1
    );
    let uniform = !mutant && rng.bool();
    let narrowed = !mutant && !uniform && rng.u8(..4) == 0;
    if narrowed {
        text += &format!("var x at n-1: 0..{}\n", states - 2);
    }
    // Sparse rules and rules that mostly count down make passes as common as failures.
    let density = [0.15, 0.4, 0.7][rng.usize(..3)];
    let others = [0.0, 0.15, 0.4, 1.0][rng.usize(..4)];
    let kinds = if uniform {
        &[""][..]
    } else {
        &[" at 0", " at 1..n-2", " at n-1"]
    };
    for ((kind, at), (row, view)) in
        iproduct!(kinds.iter().enumerate(), views().enumerate().collect_vec())
    {
        let random = rng.usize(..states - usize::from(narrowed && kind == 2));
        let next = match mutant {
            true if rng.u8(..50) > 0 => three_state(kind, view),
            true => Some(random).filter(|&next| next != view[1]),
            false => Some(random)
                .filter(|&next| rng.f64() < density && (next < view[1] || rng.f64() < others)),
        };
        if let Some(next) = next {
            text += &format!("rule R{kind}_{row}{at}: {} -> x := {next}\n", is(view));
        }
    }
    let some = |rng: &mut Rng, share: f64| {
        let chosen = views().filter(|_| rng.f64() < share).map(is);
        chosen.chain(["false".to_owned()]).join(" || ")
    };
    let k = if mutant { 1 } else { rng.usize(..3) };
    let target = match rng.u8(..if mutant { 3 } else { 9 }) {
        0 => String::new(),
        1 | 2 => format!("legitimate count(privileged) == {k}"),
        3 => format!("legitimate all({})", some(rng, 0.8)),
        4 => format!("eventually all({})", some(rng, 0.8)),
        5 => format!("legitimate count({}) <= {}", some(rng, 0.5), rng.usize(..6)),
        6 => format!(
            "legitimate count({}) >= n - {}",
            some(rng, 0.6),
            rng.usize(..6)
        ),
        7 => format!("legitimate count({}) % 2 == 0", some(rng, 0.5)),
        _ => "legitimate !any(privileged && right.privileged)".to_owned(),
    };
    let tokens = mutant || target.is_empty() || rng.bool();
    let lines = [
        (tokens, format!("privileges {k}")),
        (true, target),
        (
            tokens && !mutant && rng.u8(..4) == 0,
            format!("token {}", some(rng, 0.4)),
        ),
        (rng.u8(..3) == 0, format!("live {}", some(rng, 0.6))),
        (!mutant && rng.u8(..3) == 0, "silent".to_owned()),
        (
            rng.u8(..8) == 0,
            format!("assume count(x == 0) <= {}", rng.usize(1..4)),
        ),
        (
            rng.u8(..8) == 0,
            format!("require n % 2 == {}", rng.u8(..2)),
        ),
    ];
    text + &lines
        .iter()
        .filter(|line| line.0)
        .map(|line| &line.1)
        .join("\n")
}
