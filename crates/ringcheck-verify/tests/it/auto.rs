//! The automatic engine on rings that are slow to visit, or too large to.

use crate::{explicit, failing, instance};
use ringcheck_base::Budget;
use ringcheck_model::{Daemon, Property};
use ringcheck_verify::Engine;

#[test]
fn a_proof_for_all_sizes_spares_a_long_visit_and_has_its_certificate() {
    let report = explicit(&instance("dijkstra-3-state", 20, &[]), |options| {
        (options.engine, options.certificate) = (Engine::Auto, true);
    });
    assert_eq!(
        (failing(&report), report.engine),
        (vec![], Engine::AllSizes)
    );
    let certificate = report.certificate.unwrap().unwrap();
    assert!(certificate.check(&Budget::default()).is_ok());
}

#[test]
fn a_ring_that_fails_from_its_size_on_does_not_pass_by_the_smaller_ones() {
    let set = [("K".into(), 8)];
    for (n, failures) in [(9, vec![]), (10, vec![Property::NoLivelock])] {
        let ring = instance("dijkstra-k-state", n, &set);
        assert_eq!(
            failing(&explicit(&ring, |o| o.engine = Engine::Auto)),
            failures
        );
    }
}

#[test]
fn a_livelock_in_lockstep_is_found_at_any_size() {
    let report = explicit(&instance("independent-set", 61, &[]), |options| {
        (options.engine, options.daemon) = (Engine::Auto, Daemon::Distributed);
    });
    assert_eq!(failing(&report), [Property::NoLivelock]);
}

/// The reduction does not take the synchronous daemon, so the proof for all sizes is tried first.
#[test]
fn a_short_try_at_all_sizes_does_not_pass_a_ring_that_is_the_first_to_livelock() {
    let late = "model late  var x: 0..1  daemon synchronous  silent  legitimate all(x == 0)
        rule Rest: x == 1 -> x := if i == 27 then 1 else 0";
    assert_eq!(failing(&explicit(&instance(late, 12, &[]), |_| {})), []);
    let report = explicit(&instance(late, 28, &[]), |o| o.engine = Engine::Auto);
    assert_eq!(failing(&report), [Property::NoLivelock]);
}
