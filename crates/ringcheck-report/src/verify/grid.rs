//! The verdicts of a sweep over two consts, with one down and the other across.

use super::axes::{Axes, Point};
use super::sheet::Sheet;
use crate::table::Column;
use crate::text::{Text, Tone, paint};
use ringcheck_base::Verdict;
use ringcheck_jobs::Axis;

/// A case, and its verdict unless it was skipped.
pub type Judged = (Point, Option<Verdict>);

/// A grid of the last two swept consts for each size, and for each value of all else that is swept.
pub fn grids(axes: &Axes, cases: &[Judged]) -> Vec<Sheet> {
    let [others @ .., down, across] = &axes.swept[..] else {
        return Vec::new();
    };
    // The consts are the last axes.
    if !matches!(axes.shown[*down], Axis::Const(_)) {
        return Vec::new();
    }
    let caption = |point: &Point| axes.describe(point, [0].iter().chain(others).copied());
    let cell = |(_, verdict): &Judged| verdict.map_or(paint(Tone::Faint, "skipped"), Text::from);
    // These two change fastest, so the cases of a grid follow each other, row by row.
    let grid = |cases: &[Judged]| {
        let rows = cases.chunk_by(|a, b| a.0.values[*down] == b.0.values[*down]);
        let titles = (rows.clone().next().into_iter().flatten())
            .map(|(point, _)| Column::left(axes.describe(point, [*across])));
        let row = |row: &[Judged]| {
            let label = Text::from(row[0].0.values[*down].as_str());
            [label].into_iter().chain(row.iter().map(cell)).collect()
        };
        let corner = Column::right(axes.shown[*down].name());
        Sheet {
            caption: caption(&cases[0].0),
            columns: [corner].into_iter().chain(titles).collect(),
            rows: rows.map(row).collect(),
        }
    };
    let same = |a: &Judged, b: &Judged| caption(&a.0) == caption(&b.0);
    cases.chunk_by(same).map(grid).collect()
}
