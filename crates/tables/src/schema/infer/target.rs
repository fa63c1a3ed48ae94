//! The ranks or classes of a target.

use rankbench_models::data::{MAX_RANKS, TargetKind};

use super::ranks::{self, Unranked};
use super::roles::{ColumnSpec, DeclaredKind};
use super::{levels, warnings};
use crate::column::RawColumn;
use crate::fault::{InputError, counted, fold, listed, quoted, yaml};
use crate::formats::{Declared, Header};
use crate::parse::codes::is_non_answer;
use crate::parse::token::read_anchor;
use crate::parse::{Cell, bins};
use crate::schema::{ColumnKind, ColumnSchema, DecidedBy, Level, Role};

/// Whether so many distinct numbers are measurements and not ranks.
pub fn looks_real(distinct: &[f64], rows: usize) -> bool {
    let seldom_repeat = 2 * distinct.len() > rows;
    if distinct.iter().all(|value| value.fract() == 0.0) {
        distinct.len() > MAX_RANKS || (distinct.len() > 20 && seldom_repeat)
    } else {
        distinct.len() > 30 || (distinct.len() > 5 && seldom_repeat)
    }
}

/// Ascending.
pub fn distinct(values: impl Iterator<Item = f64>) -> Vec<f64> {
    let distinct: rustc_hash::FxHashSet<u64> = values.map(f64::to_bits).collect();
    let mut distinct = Vec::from_iter(distinct.into_iter().map(f64::from_bits));
    distinct.sort_by(f64::total_cmp);
    distinct
}

pub fn infer(
    header: &Header,
    spec: &ColumnSpec,
    raw: &mut RawColumn,
    schema: &mut ColumnSchema,
    found: &mut Vec<InputError>,
) -> Result<(), InputError> {
    warnings::refuse_formula_errors(header, raw)?;
    let are_bits = raw.spellings.are_flags()
        && raw.number_count > 0
        && raw.numbers().all(|v| v == 0.0 || v == 1.0);
    let order = match &spec.declared {
        _ if spec.role == Role::Target(TargetKind::Real) => {
            schema.kind = ColumnKind::Number;
            None
        }
        _ if spec.role == Role::Target(TargetKind::Class) => {
            found.extend(warnings::stray_class(header, raw));
            (schema.kind, schema.labels) = (ColumnKind::Category, sorted_labels(header, raw));
            None
        }
        DeclaredKind::Bins(count) => {
            let (labels, edges) = bins::at_quantiles(raw.numbers().collect(), *count);
            (schema.kind, schema.labels) = (ColumnKind::Binned(edges), labels);
            None
        }
        DeclaredKind::Edges(edges) => {
            (schema.kind, schema.labels) =
                (ColumnKind::Binned(edges.clone()), bins::labels_at(edges));
            None
        }
        DeclaredKind::Ordered(order) if spec.source == DecidedBy::Spec => Some(order.clone()),
        DeclaredKind::Ordered(order) => Some(answers(header, raw, order)?),
        // One file may write a flag as 0 and 1, and the other as false and true.
        _ if are_bits => Some(levels::of_labels(&["0".into(), "1".into()])),
        _ if raw.spellings.all.is_empty() => Some(levels::of_labels(&order_numbers(header, raw)?)),
        _ => Some(levels::of_labels(&order_texts(header, raw)?)),
    };
    if let Some(order) = order {
        raw.convert_to_labels(header);
        (schema.kind, schema.labels) = (
            levels::checked(header, raw, &order, "levels")?,
            levels::names(&order),
        );
    }
    if schema.labels.len() > MAX_RANKS {
        let cause = format!(
            "it has {} labels, and the limit is {MAX_RANKS}",
            schema.labels.len()
        );
        let remedy =
            "check that this column is the target; a measurement is `real`, or takes `bins`";
        return Err(header.at_column(raw.index, cause).remedy(remedy));
    }
    Ok(())
}

/// Refuses a target that does not vary, and warns of ranks that no row has.
pub fn check_values(
    header: &Header,
    index: usize,
    schema: &ColumnSchema,
    values: &[f64],
) -> Result<Option<InputError>, InputError> {
    let present = || values.iter().filter(|value| !value.is_nan());
    let first = present().next();
    if present().all(|value| Some(value) == first) {
        let (cause, remedy) = match (first, &schema.kind) {
            (None, _) => (
                "the target has no values",
                "check that this column is the target",
            ),
            (_, ColumnKind::Binned(edges)) if edges.is_empty() => (
                "every row falls into one bin",
                "raise `bins`, or check that this column is the target",
            ),
            _ => (
                "the target is the same in every row",
                "check that this column is the target: it needs two different values",
            ),
        };
        return Err(header.at_column(index, cause).remedy(remedy));
    }
    let mut unused = Vec::from_iter(schema.labels.iter().map(Some));
    if !unused.is_empty() {
        present().for_each(|&rank| unused[rank as usize] = None);
    }
    let unused = Vec::from_iter(unused.into_iter().flatten());
    let cause = format!(
        "no row has {}, which still counts as a step between ranks",
        listed(&unused)
    );
    Ok((!unused.is_empty()).then(|| header.at_column(index, cause)))
}

fn sorted_labels(header: &Header, raw: &RawColumn) -> Vec<String> {
    raw.spellings
        .sorted(header.declared[raw.index].tells_case())
        .labels
}

/// The levels that the file lists, less those for no answer that no row has.
fn answers(header: &Header, raw: &RawColumn, order: &[Level]) -> Result<Vec<Level>, InputError> {
    let used = raw.spellings.sorted(true).labels;
    ranks::refuse_non_answers(&used).map_err(|why| refuse(header, raw, &why, &order.concat()))?;
    let is_rank = |label: &String| {
        used.contains(label) || !(is_non_answer(label) || raw.is_missing(Cell::text(label)))
    };
    Ok(order
        .iter()
        .filter(|level| level.iter().all(is_rank))
        .cloned()
        .collect())
}

fn order_numbers(header: &Header, raw: &RawColumn) -> Result<Vec<String>, InputError> {
    let mut ranks = distinct(raw.numbers());
    if looks_real(&ranks, raw.number_count) {
        let rows = counted(raw.number_count, "row");
        let cause = format!(
            "the target looks real-valued: {} values in {rows}",
            ranks.len()
        );
        return Err(header.at_column(raw.index, cause).remedy(format!(
            "add `bins: 5` to cut it into ranks, or predict it with `targets: {{{}: real}}`; \
             true ranks, up to {MAX_RANKS}, can be listed under `levels`",
            yaml(&header.names[raw.index])
        )));
    }
    let label = |&rank: &f64| raw.label(header, Cell::Real(rank)).into_owned();
    let used = Vec::from_iter(ranks.iter().map(label));
    (ranks::refuse_non_answers(&used))
        .and_then(|()| ranks::refuse_outliers(&ranks, ranks::has_gains(header)))
        .map_err(|why| refuse(header, raw, &why, &used))?;
    if let Declared::Coded { labels, .. } = &header.declared[raw.index]
        && let [lowest, .., highest] = ranks[..]
    {
        // A named point of the scale is a rank even if nobody chose it.
        let is_point = |&code: &f64| {
            (lowest..highest).contains(&code)
                && !is_non_answer(&label(&code))
                && !raw.is_missing(Cell::Real(code))
        };
        let points = labels.iter().map(|&(code, _)| code).filter(is_point);
        ranks = distinct(ranks.iter().copied().chain(points));
    }
    Ok(ranks.iter().map(label).collect())
}

fn order_texts(header: &Header, raw: &RawColumn) -> Result<Vec<String>, InputError> {
    let labels = sorted_labels(header, raw);
    // Such as "1 - Not at all", 2, 3, "4 - Very much".
    if raw.number_count > 0 && labels.iter().all(|label| read_anchor(label).is_some()) {
        let numerals = distinct(raw.numbers())
            .into_iter()
            .map(|rank| rank.to_string());
        let all = Vec::from_iter(numerals.chain(labels));
        return ranks::order_texts(&all).map_err(|why| refuse(header, raw, &why, &all));
    }
    let if_meant = match labels.iter().all(|label| is_non_answer(label)) {
        true => format!(
            "if it stands for no answer, add {}",
            Unranked::NoAnswer(labels.clone()).missing_line(&header.names[raw.index])
        ),
        false => "if these are ranks, list them in order under `levels`".to_owned(),
    };
    raw.check_unmixed(header, &if_meant)?;
    if let Some(first) = ranks::further_header(&raw.spellings) {
        let cause = format!(
            "{} stands once, and is unlike the labels below it",
            quoted(&first.text)
        );
        return Err(header
            .at_cell(first.first_row, raw.index, cause)
            .remedy(if_meant));
    }
    match labels.len() {
        1 => Ok(labels),
        _ => ranks::order_texts(&labels).map_err(|why| refuse(header, raw, &why, &labels)),
    }
}

fn refuse(header: &Header, raw: &RawColumn, why: &Unranked, labels: &[String]) -> InputError {
    let error = header.at_column(raw.index, why.cause(labels));
    error.remedy(why.remedy(&header.names[raw.index], labels))
}

/// As the file lists them, unless that is only the alphabet's order.
pub fn proposed_order(declared: &Declared, labels: &[String]) -> Option<Vec<String>> {
    let Declared::Categorical(listed) = declared else {
        return None;
    };
    let is_order = !listed.is_sorted_by_key(|label| fold(label))
        && !listed.is_sorted()
        && labels.iter().all(|label| listed.contains(label));
    let answers = listed.iter().filter(|label| !is_non_answer(label));
    is_order.then(|| answers.cloned().collect())
}
