//! The searches against brute force, on small random graphs and on one very deep one.

use ringcheck_base::{Budget, Fairness, Limit, Processes};
use ringcheck_explore::*;

/// For each state, its steps as (target, mover).
struct Graph(Vec<Vec<(u64, Processes)>>);

impl System for Graph {
    type State = u64;

    fn successors(&self, state: u64, mut visit: impl FnMut(u64, Processes)) {
        self.0[state as usize]
            .iter()
            .for_each(|&(next, movers)| visit(next, movers));
    }
}

impl FairSystem for Graph {
    fn enabled(&self, state: u64) -> Processes {
        self.0[state as usize]
            .iter()
            .fold(Processes::NONE, |all, step| all | step.1)
    }
}

fn random_graph(seed: u64) -> Graph {
    let mut rng = fastrand::Rng::with_seed(seed);
    let size = rng.u64(1..8);
    let mut steps = |state| {
        let degree = rng.usize(..4);
        // Mostly forwards, so that many graphs have few cycles or none.
        let step = |_| {
            let next = if rng.u8(..3) == 0 {
                rng.u64(..size)
            } else {
                state + rng.u64(1..4)
            };
            (next < size).then_some((next, Processes(1 << rng.u8(..3))))
        };
        (0..degree).filter_map(step).collect()
    };
    Graph((0..size).map(&mut steps).collect())
}

/// Whether some set of states is strongly connected and fair.
fn has_fair_loop(graph: &Graph, fairness: Fairness) -> bool {
    (1u32..1 << graph.0.len()).any(|set| {
        let members: Vec<u64> = (0..8).filter(|state| set >> state & 1 == 1).collect();
        let inside = |state: u64| {
            graph.0[state as usize]
                .iter()
                .filter(|step| set >> step.0 & 1 == 1)
        };
        let connected = members.iter().all(|&start| {
            let mut reached = 0u32;
            for _ in 0..8 {
                for &state in &members {
                    if state == start || reached >> state & 1 == 1 {
                        inside(state).for_each(|step| reached |= 1 << step.0);
                    }
                }
            }
            reached == set
        });
        connected
            && (0..3).all(|process| {
                let moves = members
                    .iter()
                    .any(|&s| inside(s).any(|step| step.1.0 == 1 << process));
                let mut enabled = members
                    .iter()
                    .map(|&s| graph.enabled(s).0 >> process & 1 == 1);
                match fairness {
                    Fairness::Unfair => true,
                    Fairness::Weak => moves || !enabled.all(|is| is),
                    Fairness::Strong => moves || !enabled.any(|is| is),
                }
            })
    })
}

fn assert_fair_loop(graph: &Graph, fairness: Fairness, found: &Loop<u64>) {
    assert!(!found.steps.is_empty());
    for (index, &(state, movers)) in found.steps.iter().enumerate() {
        let next = found.steps[(index + 1) % found.steps.len()].0;
        assert!(graph.0[state as usize].contains(&(next, movers)));
    }
    assert_eq!(found.service(graph).debt(fairness), Processes::NONE);
}

#[test]
fn fair_loops_are_found_exactly_where_they_exist() {
    let budget = Budget::default();
    let mut found_by_fairness = [0; 3];
    for seed in 0..3000 {
        let graph = random_graph(seed);
        let size = graph.0.len();
        for (kind, fairness) in Fairness::ALL.iter().copied().enumerate() {
            let dense = DenseMarks::new(size as u64, &budget).unwrap();
            let found =
                find_fair_component(&graph, fairness, size, |g| [g as u64], &dense, &budget);
            let sparse = SparseMarks::default();
            let probe =
                probe_fair_component(&graph, fairness, 0..size as u64, 99, &sparse, &budget);
            match (found.unwrap(), probe.unwrap()) {
                (None, Probe::Clean) => assert!(!has_fair_loop(&graph, fairness), "seed {seed}"),
                (Some(component), Probe::Found(same)) => {
                    assert_eq!(component.states, same.states, "seed {seed}");
                    let long = Loop::through(&graph, fairness, &component, &budget).unwrap();
                    assert_fair_loop(&graph, fairness, &long);
                    let short = shorten(&graph, fairness, long.clone(), 1000, &budget);
                    assert_fair_loop(&graph, fairness, &short);
                    assert!(short.steps.len() <= long.steps.len());
                    found_by_fairness[kind] += 1;
                }
                other => panic!("seed {seed}: {other:?}"),
            }
        }
    }
    assert!(found_by_fairness.is_sorted_by(|more, fewer| more > fewer));
}

#[test]
fn heights_are_the_longest_paths() {
    fn height(graph: &Graph, state: u64) -> u32 {
        let steps = graph.0[state as usize].iter();
        steps
            .map(|step| 1 + height(graph, step.0))
            .max()
            .unwrap_or(0)
    }
    for seed in 0..2000 {
        let graph = random_graph(seed);
        let size = graph.0.len();
        let goal = |state: u64| graph.0[state as usize].is_empty();
        let found = heights(
            &graph,
            (&goal, false),
            size as u64,
            size,
            |g| Some(g as u64).filter(|&root| !goal(root)),
            &Budget::default(),
        )
        .unwrap();
        assert_eq!(
            found.is_none(),
            has_fair_loop(&graph, Fairness::Unfair),
            "seed {seed}"
        );
        if let Some(found) = found {
            assert!((0..size as u64).all(|state| found.get(state) == height(&graph, state)));
        }
    }
}

/// The points of a square, with steps right and up.
fn grid(side: u64) -> Graph {
    let steps = |point| {
        let right = (point % side + 1 < side).then_some((point + 1, Processes(1)));
        let up = (point / side + 1 < side).then_some((point + side, Processes(2)));
        right.into_iter().chain(up).collect()
    };
    Graph((0..side * side).map(steps).collect())
}

#[test]
fn breadth_first_paths_are_shortest_and_the_same_for_any_threads() {
    let (graph, budget) = (grid(1100), Budget::default());
    let search = |threads| {
        rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap()
            .install(|| {
                let mut search = Bfs::new(&graph, [0], &budget).unwrap();
                let goal = search
                    .run_until(|point| point == 1100 * 1100 - 1)
                    .unwrap()
                    .unwrap();
                assert_eq!(search.count(), 1100 * 1100);
                search.path(goal)
            })
    };
    let path = search(1);
    assert_eq!(steps_along(&graph, &path).count(), 2 * 1099);
    assert_eq!(search(3), path);
}

#[test]
fn a_deep_graph_overflows_no_stack_and_a_small_budget_stops_the_search() {
    let size = 300_000;
    let circle = Graph(
        (0..size)
            .map(|state| vec![((state + 1) % size, Processes(1))])
            .collect(),
    );
    let search = |budget: &Budget| {
        let clean = SparseMarks::default();
        find_fair_component(&circle, Fairness::Strong, 1, |_| [0], &clean, budget)
    };
    assert_eq!(
        search(&Budget::default()).unwrap().unwrap().states.len() as u64,
        size
    );
    assert!(
        heights(
            &circle,
            (&|_| false, false),
            size,
            1,
            |_| [0],
            &Budget::default()
        )
        .unwrap()
        .is_none()
    );

    let small = Budget::new(100_000, None);
    assert!(matches!(search(&small), Err(Limit::Memory { .. })));
    let tiny = Budget::new(10_000, None);
    let outcome = Bfs::new(&circle, [0], &tiny).unwrap().run_until(|_| false);
    assert!(matches!(outcome, Err(Limit::Memory { .. })));
}

/// A million states with a thousand steps each, which counts the steps that it lists.
struct Wide(std::sync::atomic::AtomicU64);

impl System for Wide {
    type State = u64;

    fn successors(&self, state: u64, mut visit: impl FnMut(u64, Processes)) {
        self.0.fetch_add(1000, std::sync::atomic::Ordering::Relaxed);
        visit(state ^ 1, Processes(1));
        (1..1000).for_each(|step| visit((state * 1000 + step + 1) % 1_000_000, Processes(1)));
    }
}

impl FairSystem for Wide {
    fn enabled(&self, _: u64) -> Processes {
        Processes(1)
    }
}

#[test]
fn shortening_keeps_to_its_effort_where_states_have_many_steps() {
    let wide = Wide(0.into());
    let found = Loop {
        steps: [0, 1]
            .repeat(20)
            .into_iter()
            .map(|state| (state, Processes(1)))
            .collect(),
    };
    let short = shorten(&wide, Fairness::Unfair, found, 10_000, &Budget::default());
    assert!(short.steps.len() < 40);
    assert!(wide.0.into_inner() < 40 * 10_000);
}
