//! A file's decimal mark, as all of its numbers together show it.

use super::raw::{Example, RawColumn};
use crate::fault::{InputError, quoted};
use crate::formats::Header;
use crate::parse::number::Hint;

/// The mark that settles labels such as 5,000.
pub fn decimal_mark<'a>(
    header: &Header,
    columns: impl Iterator<Item = &'a RawColumn> + Clone,
    decimal: Option<char>,
) -> char {
    let shown = |hint| columns.clone().any(|raw| raw.hint(hint).is_some());
    let is_comma = !shown(Hint::Point) && (shown(Hint::Comma) || header.semicolons);
    decimal.unwrap_or(if is_comma { ',' } else { '.' })
}

/// Refuses numbers whose marks disagree, or could be read in two ways.
pub fn check_decimal_marks<'a>(
    header: &Header,
    columns: impl Iterator<Item = &'a RawColumn> + Clone,
    decimal: Option<char>,
) -> Result<(), InputError> {
    let first = |hint: Hint| {
        let mut columns = columns.clone();
        columns.find_map(|raw| Some((raw.index, raw.hint(hint)?)))
    };
    let refuse = |(column, cell): (usize, &Example), fault: &str, remedy: &str| {
        let cause = format!("{} {fault}", quoted(&cell.text));
        Err(header.at_cell(cell.row, column, cause).remedy(remedy))
    };
    let one_mark = "use one decimal mark throughout, or list a column of codes under `categorical`";
    let (point, comma) = (first(Hint::Point), first(Hint::Comma));
    let doubtful = match (decimal, point, comma) {
        (Some(','), Some(cell), _) | (Some('.'), _, Some(cell)) => {
            return refuse(
                cell,
                "has another decimal mark than `decimal` names",
                one_mark,
            );
        }
        (Some(_), ..) => None,
        (None, Some((_, point)), Some(comma)) => {
            let (text, row) = (quoted(&point.text), header.row(point.row));
            let fault = format!("has a decimal comma, but {text} ({row}) has a decimal point");
            return refuse(comma, &fault, one_mark);
        }
        (None, Some(_), None) => first(Hint::DoubtfulComma),
        (None, None, Some(_)) => first(Hint::DoubtfulPoint),
        (None, None, None) if header.semicolons => first(Hint::DoubtfulPoint),
        (None, None, None) => first(Hint::DoubtfulComma),
    };
    doubtful.map_or(Ok(()), |cell| {
        refuse(
            cell,
            "may hold a decimal mark or a thousands separator",
            "name the file's decimal mark: `decimal: \".\"` or `decimal: \",\"`",
        )
    })
}
