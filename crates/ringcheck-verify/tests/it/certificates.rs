//! Certificates that have been edited, damaged or forged.

use crate::instance;
use ringcheck_base::{Budget, Fairness};
use ringcheck_model::Daemon;
use ringcheck_proof::{Certificate, Rejection};
use ringcheck_verify::{NoCertificate, Options, verify};
use serde_json::{Value, json};
use std::time::Duration;

fn try_certificate(
    model: &str,
    n: usize,
    change: impl FnOnce(&mut Options),
) -> Result<Value, NoCertificate> {
    let (instance, budget) = (instance(model, n, &[]), Budget::default());
    let mut options = Options::for_model(instance.model());
    options.certificate = true;
    change(&mut options);
    let report = verify(&instance, &options, &budget).unwrap();
    let text = report.certificate.unwrap()?.to_string();
    Ok(serde_json::from_str(&text).unwrap())
}

/// A valid certificate, as JSON.
fn certificate(model: &str, n: usize) -> Value {
    let file = try_certificate(model, n, |_| {}).unwrap();
    check(&file).unwrap();
    file
}

fn check(file: &Value) -> Result<String, Rejection> {
    let certificate =
        Certificate::parse(&file.to_string()).map_err(|e| Rejection::Invalid(e.to_string()))?;
    let proved = certificate.check(&Budget::new(1 << 28, Some(Duration::from_secs(60))))?;
    Ok(proved.to_string())
}

#[track_caller]
fn rejects(file: &Value, because: &str, edit: impl FnOnce(&mut Value)) {
    let mut edited = file.clone();
    edit(&mut edited);
    assert_ne!(edited, *file);
    match check(&edited) {
        Err(Rejection::Invalid(why)) => assert!(why.contains(because), "{why}"),
        other => panic!("{other:?}"),
    }
}

/// The first table of the first step by `rule`.
fn table<'a>(file: &'a mut Value, rule: &str) -> &'a mut Value {
    let mut steps = file["reduction"]["steps"]
        .as_array_mut()
        .unwrap()
        .iter_mut();
    &mut steps.find(|step| step["rule"] == rule).unwrap()["tables"][0]
}

fn numbers(table: &mut Value) -> impl Iterator<Item = &mut Value> {
    let rows = table["rows"].as_array_mut().unwrap().iter_mut();
    rows.flat_map(|row| row.as_array_mut().unwrap())
}

fn rewrite(file: &mut Value, old: &str, new: &str) {
    for line in file["model"].as_array_mut().unwrap() {
        *line = line.as_str().unwrap().replace(old, new).into();
    }
}

#[test]
fn an_edited_pass_is_rejected() {
    let file = &certificate("kakugawa-yamashita-repaired", 5);
    rejects(file, "raises the total weight", |f| {
        table(f, "weight")["rows"][0][1] = json!(1000)
    });
    rejects(file, "raises a rank", |f| {
        numbers(table(f, "cycle")).for_each(|r| *r = json!(-r.as_i64().unwrap()))
    });
    // Sums of these would wrap round in 64 bits.
    rejects(file, "raises the total weight", |f| {
        let extremes = [i64::MIN, i64::MAX].into_iter().cycle();
        numbers(table(f, "weight"))
            .zip(extremes)
            .for_each(|(weight, extreme)| *weight = json!(extreme));
    });
    rejects(file, "rows of", |f| {
        drop(table(f, "cycle")["rows"][3].as_array_mut().unwrap().pop())
    });
    rejects(file, "rows of", |f| {
        drop(table(f, "cycle")["rows"].as_array_mut().unwrap().pop())
    });
    rejects(file, "variable", |f| {
        table(f, "weight")["variable"] = json!("colour")
    });
    rejects(file, "no link 5", |f| {
        table(f, "cycle")["links"] = json!([0, 5])
    });
    rejects(file, "step", |f| table(f, "cycle")["links"] = json!([0]));
    rejects(file, "two tables", |f| {
        let table = table(f, "cycle").clone();
        f["reduction"]["steps"][0]["tables"] = json!([table, table]);
    });
    rejects(file, "more moves", |f| {
        drop(f["reduction"]["steps"].as_array_mut().unwrap().pop())
    });
    rejects(file, "fewer moves", |f| {
        f["reduction"]["moves_left"] = json!(u64::MAX)
    });
    rejects(file, "neither", |f| f["reduction"] = Value::Null);
    rejects(file, "rows of", |f| {
        (f["n"], f["consts"]) = (json!(7), json!({}))
    });
    rejects(file, "no-livelock fails", |f| {
        f["fairness"] = json!("unfair")
    });
    rejects(file, "central daemon", |f| {
        f["daemon"] = json!("distributed")
    });
    rejects(file, "its verdict is fail", |f| {
        f["verdict"] = json!("fail")
    });
    rejects(file, "no verdict for closure", |f| {
        drop(f["properties"].as_object_mut().unwrap().remove("closure"))
    });
    rejects(file, "no property silence", |f| {
        f["properties"]["silence"] = json!({"verdict": "pass"})
    });
    rejects(file, "exclusion fails", |f| {
        rewrite(f, "privileges 2", "privileges 1")
    });
    rejects(file, "step", |f| {
        f["model"] = certificate("kakugawa-yamashita", 5)["model"].clone()
    });
}

#[test]
fn the_steps_for_one_ring_do_not_prove_another() {
    let file = &certificate("dijkstra-k-state", 16);
    rejects(file, "rows of", |f| f["consts"]["K"] = json!(4));
    // Its tables are the same for every n, so only the search can tell that it fails at 6.
    let file = &certificate("four-ring", 4);
    rejects(file, "fails at", |f| {
        let moves = f["reduction"]["moves_left"].as_u64().unwrap();
        (f["n"], f["reduction"]["moves_left"]) = (json!(6), json!(moves / 4 * 6));
        rewrite(f, "require n == 4", "");
    });
}

#[test]
fn a_text_that_is_not_the_built_in_one_is_named_as_such() {
    let mut file = certificate("independent-set", 40);
    assert!(check(&file).unwrap().contains("(the built-in model)"));
    file["model"]
        .as_array_mut()
        .unwrap()
        .push(json!("# edited"));
    assert!(
        check(&file)
            .unwrap()
            .contains("not the text of the built-in model")
    );
}

#[test]
fn an_edited_failure_is_rejected() {
    let file = &certificate("kakugawa-yamashita", 5);
    fn trace(file: &mut Value) -> &mut Value {
        &mut file["properties"]["no-livelock"]["counterexample"]["trace"]
    }
    rejects(file, "not enabled", |f| {
        trace(f)["steps"][0][0]["rule"] = json!("E")
    });
    rejects(file, "no loop", |f| trace(f)["loop_start"] = Value::Null);
    rejects(file, "does not close", |f| {
        for list in ["steps", "configurations"] {
            trace(f)[list].as_array_mut().unwrap().pop();
        }
    });
    rejects(file, "processes", |f| f["n"] = json!(7));
    rejects(file, "neither", |f| f["properties"] = json!({}));
    rejects(file, "counterexample", |f| {
        f["properties"]["closure"] = json!({"verdict": "fail"})
    });
    rejects(file, "is wrong", |f| {
        f["model"] = certificate("kakugawa-yamashita-repaired", 5)["model"].clone()
    });
    rejects(file, "no verdict", |f| {
        (f["verdict"], f["properties"]) =
            (json!("pass"), json!({"no-livelock": {"verdict": "pass"}}));
    });
}

#[test]
fn a_loop_with_k_tokens_is_not_yet_in_an_inferred_set() {
    // Process 0 alone has the token, and can stutter for ever.
    let model = "model hog var x: 0..1 rule Stay at 0: x == 0 -> skip privileges 1";
    for &daemon in Daemon::ALL.iter().filter(|&&it| it != Daemon::Random) {
        let file = &try_certificate(model, 3, |options| options.daemon = daemon).unwrap();
        assert!(check(file).unwrap().contains("fairness"));
        // Now it can also give the token up, so the loop is outside L.
        rejects(file, "not in the inferred legitimate set", |f| {
            f["model"]
                .as_array_mut()
                .unwrap()
                .push(json!("rule Quit at 0: x == 0 -> x := 1"));
        });
    }
}

#[test]
fn a_small_ring_has_a_certificate_under_any_daemon() {
    for (&daemon, n) in itertools::iproduct!(Daemon::ALL, [2, 5]) {
        let file = &try_certificate("dijkstra-k-state", n, |o| o.daemon = daemon).unwrap();
        assert!(check(file).unwrap().contains("passes"));
        if (daemon, n) == (Daemon::Distributed, 5) {
            // Four states are enough for the central daemon, and not for this one.
            rejects(file, "no-livelock fails", |f| f["consts"]["K"] = json!(4));
        }
    }
}

#[test]
fn a_large_quiet_ring_has_a_certificate_that_can_be_checked() {
    let quiet = "model quiet var x: 0..1 silent privileges 0
        rule Leave: x == 1 && right.x == 1 -> x := 0
        rule Join: left.x == 0 && x == 0 && right.x == 0 -> x := 1";
    let mut file = certificate(quiet, 64);
    assert_eq!(file["properties"].get("fairness"), None);
    // Certificates of release 0.1.0 list it.
    file["properties"]["fairness"] = json!({"verdict": "pass"});
    assert!(!check(&file).unwrap().contains("fairness"));
}

#[test]
fn a_ring_that_stops_is_not_live_for_nothing() {
    let stops = "model stops var x: 0..1 rule Clear: x == 1 -> x := 0 silent
        legitimate all(x == 0) live x == 0";
    rejects(&certificate(stops, 4), "liveness fails", |f| {
        rewrite(f, "live x == 0", "live false")
    });
    let failure = check(&certificate(&stops.replace("live x == 0", "live i > 0"), 4));
    assert!(failure.unwrap().contains("fails liveness"));
}

#[test]
fn a_verdict_without_a_certificate_says_why() {
    let why = |model, n, daemon| {
        let settings =
            |options: &mut Options| (options.daemon, options.fairness) = (daemon, Fairness::Unfair);
        try_certificate(model, n, settings).unwrap_err().to_string()
    };
    assert!(why("dijkstra-k-state", 9, Daemon::Distributed).contains("lists at most"));
    assert!(why("dijkstra-k-state", 200, Daemon::Central).contains("unknown"));
}

/// Replaces or removes one part of `value`, at a random depth.
fn damage(value: &mut Value, rng: &mut fastrand::Rng) {
    let descend = rng.u8(..8) > 0;
    match value {
        Value::Array(items) if !items.is_empty() => match rng.usize(..items.len()) {
            index if descend => damage(&mut items[index], rng),
            index if rng.bool() => items.truncate(index),
            index => items.push(items[index].clone()),
        },
        Value::Object(fields) if descend && !fields.is_empty() => {
            let index = rng.usize(..fields.len());
            damage(fields.values_mut().nth(index).unwrap(), rng);
        }
        _ => {
            let junk = json!([
                0,
                1,
                2,
                3,
                -1,
                129,
                1_000_000,
                i64::MAX,
                i64::MIN,
                u64::MAX,
                null,
                "",
                "pass",
                []
            ]);
            *value = rng.choice(junk.as_array().unwrap()).unwrap().clone();
        }
    }
}

#[test]
fn damage_is_rejected_or_leaves_a_true_claim() {
    let mut rng = fastrand::Rng::with_seed(1);
    let (mut rejected, mut accepted) = (0, 0);
    for (model, n) in [
        ("dijkstra-k-state", 4),
        ("burns-pachl", 5),
        ("burns-pachl", 4),
        ("four-ring", 4),
        ("kakugawa-yamashita", 5),
    ] {
        let file = certificate(model, n);
        for _ in 0..400 {
            let mut damaged = file.clone();
            damage(&mut damaged, &mut rng);
            if check(&damaged).is_err() {
                rejected += 1;
                continue;
            }
            let Ok(Certificate::Ring(claim)) = Certificate::parse(&damaged.to_string()) else {
                panic!("{damaged}");
            };
            let settings = |options: &mut Options| {
                (options.daemon, options.fairness) = (claim.daemon, claim.fairness)
            };
            let truth = crate::explicit(&claim.instance().unwrap(), settings);
            for (&property, claimed) in &claim.properties {
                assert_eq!(
                    truth.finding(property).unwrap().verdict(),
                    claimed.verdict,
                    "{damaged}"
                );
            }
            accepted += 1;
        }
        let text = file.to_string();
        assert!((0..50).all(|_| Certificate::parse(&text[..rng.usize(..text.len())]).is_err()));
    }
    assert!(
        rejected > 1000 && accepted > 20,
        "{rejected} and {accepted}"
    );
}
