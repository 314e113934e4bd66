//! The ways to build quorums for n processes.

mod arrangement;
mod cover;
mod field;
mod plane;

pub use arrangement::Arrangement;

use crate::{MAX_MEMBERS, MAX_PROCESSES, Process, Quorums};
use itertools::Itertools;
use serde::Serialize;
use strum::{Display, IntoStaticStr, VariantArray};
use thiserror::Error;

/// A way to choose the sets.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "kebab-case")]
#[derive(Display, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "kebab-case")]
pub enum Scheme {
    /// Everyone asks process 1.
    Central,
    /// Everyone asks everyone.
    All,
    /// A process's row and column in a square grid.
    Grid,
    /// The lines of a projective plane.
    Plane,
    /// A process's row in a triangle, and the column right of that row.
    #[serde(rename = "triangle-1")]
    #[strum(serialize = "triangle-1")]
    Triangle1,
    /// A process's column in a triangle, and the row above that column.
    #[serde(rename = "triangle-2")]
    #[strum(serialize = "triangle-2")]
    Triangle2,
    /// The shifts of a smallest difference cover.
    Cyclic,
}

/// The sets of a scheme, and how they came about.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Built {
    /// The sets. Any two meet.
    pub quorums: Quorums,
    /// How they were made.
    pub construction: Construction,
}

/// What a scheme's sets were made from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Construction {
    /// Everyone has the same set.
    Shared,
    /// The rows and columns of a grid or a triangle.
    Arrangement {
        /// Where each process stands.
        arrangement: Arrangement,
        /// A process that the last row asks as well, because its column is missing.
        mended_with: Option<Process>,
    },
    /// The shifts of R_1, a line of the projective plane.
    Plane {
        /// The plane's order, a prime power. It is 1 for the triangle of three processes.
        order: usize,
    },
    /// The shifts of R_1, a difference cover.
    Cover {
        /// No cover is smaller than this. R_1 is proved smallest if it has this size.
        lower_bound: usize,
    },
}

/// Why a scheme cannot serve n processes.
#[derive(Clone, Debug, Error, PartialEq, Eq)]
pub enum BuildError {
    /// n is 0, or the sets would be too large.
    #[error("the scheme `{scheme}` serves from 1 to {} processes", scheme.largest())]
    OutOfRange {
        /// The scheme.
        scheme: Scheme,
    },
    /// There is no plane of this size, or none is known.
    #[error(
        "a plane needs n = p^2 + p + 1 for a prime power p; the nearest is n = {}. \
         The scheme `cyclic` serves every n",
        nearest.iter().format(" or n = ")
    )]
    NoPlane {
        /// The nearest sizes below and above, in ascending order.
        nearest: Vec<usize>,
    },
}

impl Scheme {
    /// Every one, in order.
    pub const ALL: &[Self] = Self::VARIANTS;

    /// The largest n that it takes.
    pub fn largest(self) -> usize {
        match self {
            Self::All => MAX_MEMBERS.isqrt(),
            _ => MAX_PROCESSES,
        }
    }

    /// No set for `n` processes has more members than this.
    pub fn size_bound(self, n: usize) -> usize {
        match self {
            Self::Central => 1,
            Self::All => n,
            Self::Grid => 2 * n.isqrt() + 1,
            Self::Plane => n.isqrt() + 1,
            Self::Triangle1 | Self::Triangle2 => (2 * n).isqrt() + 2,
            Self::Cyclic => (3 * n / 2).isqrt() + 3,
        }
    }

    /// The sets for `n` processes.
    pub fn build(self, n: usize) -> Result<Built, BuildError> {
        if self != Self::Plane && !(1..=self.largest()).contains(&n) {
            return Err(BuildError::OutOfRange { scheme: self });
        }
        let (sets, construction) = match self {
            Self::Central => (vec![vec![1]; n], Construction::Shared),
            Self::All => (vec![(1..=n as Process).collect(); n], Construction::Shared),
            Self::Grid => arrangement::grid(n),
            Self::Triangle1 => arrangement::triangle_by_rows(n),
            Self::Triangle2 => arrangement::triangle_by_columns(n),
            Self::Plane => {
                let order = plane::order(n).ok_or_else(|| BuildError::NoPlane {
                    nearest: plane::nearest(n),
                })?;
                (
                    shifts(&plane::line(order), n),
                    Construction::Plane { order },
                )
            }
            Self::Cyclic => {
                let (cover, lower_bound) = cover::smallest(n);
                (shifts(&cover, n), Construction::Cover { lower_bound })
            }
        };
        Ok(Built {
            quorums: Quorums::new(sets).expect("a scheme's sets are well formed"),
            construction,
        })
    }
}

/// R_i = i + `base` modulo n. R_i meets R_j if i - j is a difference of two members of `base`.
fn shifts(base: &[usize], n: usize) -> Vec<Vec<Process>> {
    let shift = |i: usize| {
        let (low, wrapped) = base.split_at(base.partition_point(|&d| i + d < n));
        let wrapped = wrapped.iter().map(|d| i + d - n);
        let members = wrapped.chain(low.iter().map(|d| i + d));
        members.map(|member| member as Process + 1).collect()
    };
    (0..n).map(shift).collect()
}
