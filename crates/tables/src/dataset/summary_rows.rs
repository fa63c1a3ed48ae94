//! Rows under a table that sum it up, and are no examples.

use crate::column::RawColumn;
use crate::fault::{InputError, fold, quoted};
use crate::formats::Header;

/// So many of the last rows may be summaries.
pub const MOST_ROWS: usize = 10;
const WORDS: &str = "total|totals|grand total|subtotal|sum|mean|means|average|averages|avg|median|sd|std|stdev|\
                     std dev|st dev|standard deviation|variance|minimum|maximum|overall|summe|gesamt|mittelwert|moyenne|promedio";
/// With fewer columns of numbers or fewer rows, an example may equal their means by chance.
const FEWEST_COLUMNS: usize = 3;
const FEWEST_ROWS: usize = 10;

pub fn names_a_summary(text: &str) -> bool {
    text.len() < 32 && text.starts_with(char::is_alphabetic) && {
        let text = fold(text).replace(['.', ':'], "");
        WORDS.split('|').any(|word| word == text) || text.starts_with("total (")
    }
}

pub fn named(header: &Header, place: usize, name: &str) -> InputError {
    let cause = format!(
        "the row that starts with {} holds totals or other summaries, not an example",
        quoted(name)
    );
    header.at_row(place, cause).remedy(REMEDY)
}

const REMEDY: &str =
    "delete the rows that sum up the table; if this is an example, move it further up";

/// Refuses a last row whose numbers are the sums or the means of the rows above it.
pub fn check_values<'a>(
    header: &Header,
    columns: impl Iterator<Item = &'a RawColumn>,
    places: &[usize],
) -> Result<(), InputError> {
    let first = places.len().saturating_sub(MOST_ROWS).max(FEWEST_ROWS);
    // For each of the last rows, how many of its numbers are sums and means, and how many it has.
    let mut counts = vec![[0; 3]; places.len().saturating_sub(first)];
    for column in columns.filter(|column| column.number_count > FEWEST_ROWS) {
        let Some((above, last)) = column.row_numbers().split_at_checked(first) else {
            continue;
        };
        let known = || above.iter().filter(|value| !value.is_nan());
        let (mut rows, mut sum) =
            known().fold((0.0, 0.0), |(rows, sum), value| (rows + 1.0, sum + value));
        let is_whole = || known().all(|value| value.fract() == 0.0);
        for (&value, [sums, means, numbers]) in
            last.iter().zip(&mut counts).filter(|row| !row.0.is_nan())
        {
            if value != 0.0 {
                // In a column that is mostly 0, one value may well equal the sum of those above.
                let is_sum = (value - sum).abs() <= 1e-9 * sum.abs()
                    && known().all(|other| value.abs() > 2.0 * other.abs());
                *sums += usize::from(is_sum);
                *means += usize::from(is_rounded(sum / rows, value, is_whole));
                *numbers += 1;
            }
            (rows, sum) = (rows + 1.0, sum + value);
        }
    }
    let is_summary = |&[sums, means, numbers]: &[usize; 3]| {
        sums >= 2 || (means >= FEWEST_COLUMNS && means + 1 >= numbers)
    };
    match counts.iter().position(is_summary) {
        Some(row) => {
            let cause =
                "this row holds the totals or the means of the rows above it, not an example";
            Err(header.at_row(places[first + row], cause).remedy(REMEDY))
        }
        None => Ok(()),
    }
}

/// Whether `value` is `mean` to two decimals or more, or to one in a column of whole numbers.
fn is_rounded(mean: f64, value: f64, is_whole: impl Fn() -> bool) -> bool {
    let to = |digits| (mean * 10f64.powi(digits)).round() / 10f64.powi(digits);
    let fewest = if value.fract() != 0.0 && to(1) == value && is_whole() {
        1
    } else {
        2
    };
    (fewest..=10).any(|digits| (to(digits) - value).abs() <= 1e-12 * value.abs())
        || (mean - value).abs() <= 1e-9 * value.abs()
}
