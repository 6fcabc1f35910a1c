//! Columns that were drawn row by row, across the gutter.

use super::lines::Line;

/// In ems. Lines of prose are wider than this, and most table cells are not.
const PROSE_WIDTH: f32 = 9.0;
const MIN_ROW_COUNT: usize = 3;
const MAX_COLUMN_COUNT: usize = 4;

/// Puts such lines in reading order. Each pass takes the leftmost column out of every block.
pub fn reorder_columns(lines: &mut [Line]) {
    for _ in 1..MAX_COLUMN_COUNT {
        let mut start = 0;
        while start < lines.len() {
            start += reorder_block(&mut lines[start..]);
        }
    }
}

/// Returns the number of lines that it has dealt with.
fn reorder_block(lines: &mut [Line]) -> usize {
    let [first, second, ..] = &*lines else { return 1 };
    if !crosses_gutter(first, second) {
        return 1;
    }
    // The first line on the right may be indented.
    let gutter = (second.left - 4.0 * second.size).max(first.right + first.size / 2.0);
    let gutter = lines[1..]
        .iter()
        .take(4 * MIN_ROW_COUNT)
        .map(|line| line.left)
        .filter(|&left| left > gutter)
        .fold(second.left, f32::min)
        - second.size / 2.0;
    let stays_in_block = |[above, line]: &[Line; 2]| {
        (line.right < gutter || line.left > gutter) && line.y > above.y - 2.0 * line.size
    };
    let length = 1 + lines.array_windows().take_while(|pair| stays_in_block(pair)).count();
    let block = &mut lines[..length];
    let crossings = block.array_windows().filter(|[a, b]| a.left < gutter && crosses_gutter(a, b));
    if crossings.count() >= MIN_ROW_COUNT {
        block.sort_by_key(|line| line.left > gutter);
    }
    length
}

fn crosses_gutter(left: &Line, right: &Line) -> bool {
    let is_prose = |line: &Line| line.right - line.left > PROSE_WIDTH * line.size;
    is_prose(left)
        && is_prose(right)
        && right.left > left.right
        && (right.y - left.y).abs() < 1.5 * left.size
}
