//! Schemes that stand the processes in rows and columns: the grid and the two triangles.

use super::Construction;
use crate::Process;
use itertools::Itertools;

/// Processes 1 to n in rows that start at the same column. The last row may be cut short.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Arrangement {
    /// The rows, from the top.
    pub rows: Vec<Vec<Process>>,
}

type Sets = (Vec<Vec<Process>>, Construction);

impl Arrangement {
    /// Fills rows of `length(0)`, `length(1)`, ... cells.
    fn new(n: usize, length: impl Fn(usize) -> usize) -> Self {
        let mut processes = 1..=n as Process;
        let rows = (0..).map(|row| processes.by_ref().take(length(row)).collect_vec());
        Self {
            rows: rows.take_while(|row| !row.is_empty()).collect(),
        }
    }

    /// Gives the process in each cell the row and the column that `lines` picks for the cell.
    fn sets(&self, lines: impl Fn(usize, usize) -> (Option<usize>, usize)) -> Vec<Vec<Process>> {
        let set = |(row, column): (Option<usize>, usize)| {
            let row = row.map_or(&[][..], |row| &self.rows[row]);
            let column = self.rows.iter().filter_map(|row| row.get(column));
            let mut set = row.iter().merge(column).dedup().copied().collect_vec();
            set.shrink_to_fit();
            set
        };
        let rows = self.rows.iter().enumerate();
        let cells = rows.flat_map(|(r, row)| (0..row.len()).map(move |c| (r, c)));
        cells.map(|(r, c)| set(lines(r, c))).collect()
    }

    fn finish(self, sets: Vec<Vec<Process>>, mended_with: Option<Process>) -> Sets {
        let arrangement = self;
        (
            sets,
            Construction::Arrangement {
                arrangement,
                mended_with,
            },
        )
    }
}

/// Of two processes in different rows, the upper one's row is full, so it crosses the other's column.
pub(super) fn grid(n: usize) -> Sets {
    let width = (n - 1).isqrt() + 1;
    let arrangement = Arrangement::new(n, |_| width);
    let sets = arrangement.sets(|row, column| (Some(row), column));
    arrangement.finish(sets, None)
}

/// The column right of a row crosses every full row below it. A short last row either has that
/// column too, or shares its own column with it, or stands under a longer row that its own column
/// crosses. That leaves a last row exactly as long as the row above, whose column is empty.
pub(super) fn triangle_by_rows(n: usize) -> Sets {
    let arrangement = Arrangement::new(n, |row| row + 1);
    let mut sets = arrangement.sets(|row, _| (Some(row), arrangement.rows[row].len()));
    let mut mended_with = None;
    if let [.., above, last] = &arrangement.rows[..]
        && above.len() == last.len()
    {
        let bridge = last[0] - 1;
        for set in &mut sets[n - last.len()..] {
            set.insert(0, bridge);
        }
        mended_with = Some(bridge);
    }
    arrangement.finish(sets, mended_with)
}

/// The row above a column is full, and crosses every column to the left.
pub(super) fn triangle_by_columns(n: usize) -> Sets {
    let arrangement = Arrangement::new(n, |row| row + 1);
    let sets = arrangement.sets(|_, column| (column.checked_sub(1), column));
    arrangement.finish(sets, None)
}
