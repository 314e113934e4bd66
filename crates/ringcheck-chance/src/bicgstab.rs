//! Van der Vorst's BiCGSTAB, for x = b + P x. Nothing that it returns is trusted.

use crate::policy::GRAIN;
use itertools::izip;
use rayon::prelude::*;
use ringcheck_base::Limit;

/// Writes P times its first argument to its second.
pub(crate) type Product<'a> = &'a mut dyn FnMut(&[f64], &mut [f64]) -> Result<(), Limit>;

/// The vectors that a run holds.
pub(crate) const VECTORS: usize = 7;

/// The x with the least residual among those found in so many `rounds`, and that residual. It stops
/// once no entry of the residual is beyond `tolerance`.
pub(crate) fn solve(
    product: Product,
    b: Vec<f64>,
    tolerance: f64,
    rounds: usize,
) -> Result<(Vec<f64>, f64), Limit> {
    let mut apply = |vector: &[f64], image: &mut [f64]| {
        product(vector, image)?;
        izip!(image, vector).for_each(|(image, entry)| *image = entry - *image);
        Ok::<_, Limit>(())
    };
    // With b as the shadow residual, a ring's many equal entries would make it break down.
    let mut rng = fastrand::Rng::with_seed(rounds as u64);
    let shadow: Vec<f64> = b.iter().map(|_| rng.f64()).collect();
    let [mut x, mut v, mut t] = [(); 3].map(|()| vec![0.0; b.len()]);
    let mut best = (x.clone(), norm(&b));
    let (mut rho, mut p, mut r) = (dot(&shadow, &b), b.clone(), b);
    for _ in 0..rounds {
        apply(&p, &mut v)?;
        let alpha = rho / dot(&shadow, &v);
        izip!(&mut r, &v).for_each(|(r, v)| *r -= alpha * v);
        apply(&r, &mut t)?;
        let omega = Some(dot(&t, &r) / dot(&t, &t)).filter(|omega| omega.is_finite());
        let omega = omega.unwrap_or(0.0);
        for (x, r, p, t) in izip!(&mut x, &mut r, &p, &t) {
            *x += alpha * p + omega * *r;
            *r -= omega * t;
        }
        let (residual, last) = (norm(&r), std::mem::replace(&mut rho, dot(&shadow, &r)));
        if rho.is_finite() && residual < best.1 {
            best.0.copy_from_slice(&x);
            best.1 = residual;
        }
        let beta = rho / last * alpha / omega;
        if residual <= tolerance || !beta.is_finite() {
            break;
        }
        izip!(&mut p, &r, &v).for_each(|(p, r, v)| *p = r + beta * (*p - omega * v));
    }
    Ok(best)
}

fn norm(vector: &[f64]) -> f64 {
    vector.iter().fold(0.0, |most, entry| entry.abs().max(most))
}

/// The chunks are fixed, so that the rounding is the same for any number of threads.
fn dot(a: &[f64], b: &[f64]) -> f64 {
    let part = |(a, b): (&[f64], &[f64])| izip!(a, b).map(|(a, b)| a * b).sum();
    let parts: Vec<f64> = a
        .par_chunks(GRAIN)
        .zip(b.par_chunks(GRAIN))
        .map(part)
        .collect();
    parts.iter().sum()
}
