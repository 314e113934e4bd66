//! The ways to build quorums for n processes.

mod cover;
mod field;
mod plane;
mod table;

pub use table::Table;

use crate::{MAX_MEMBERS, MAX_PROCESSES, Process, Quorums};
use itertools::Itertools;
use thiserror::Error;

named! {
    /// A way to choose the sets.
    Scheme {
        /// Everyone asks process 1.
        Central = "central",
        /// Everyone asks everyone.
        All = "all",
        /// A process's row and column in a square grid.
        Grid = "grid",
        /// The lines of a projective plane.
        Plane = "plane",
        /// A process's row in a triangle, and the column right of that row.
        Triangle1 = "triangle-1",
        /// A process's column in a triangle, and the row above that column.
        Triangle2 = "triangle-2",
        /// The shifts of a smallest difference cover.
        Cyclic = "cyclic",
    }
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
    Table {
        /// Where each process stands.
        table: Table,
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
    /// The largest n that it takes.
    pub fn largest(self) -> usize {
        match self {
            Self::All => MAX_MEMBERS.isqrt(),
            _ => MAX_PROCESSES,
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
            Self::Grid => table::grid(n),
            Self::Triangle1 => table::triangle_by_rows(n),
            Self::Triangle2 => table::triangle_by_columns(n),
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
