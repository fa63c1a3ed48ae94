//! The first metric on each subgroup.

use rankbench_tables::fault::counted;

use super::naming::{MOST_NAMED, View, name};
use crate::draw::table::{Cell, NONE, Table, WORSE};
use crate::draw::{Intervals, Plot};
use crate::findings::subgroups::{Lag, Subgroup};
use crate::text::{file_stem, on_scale, range, short};

const MOST_ROWS: usize = 30;
const MOST_COLUMNS: usize = 4;
const MOST_SERIES: usize = 2;

fn shown<'a>(view: &View<'a>, lags: &[Lag]) -> (Vec<&'a Subgroup<'a>>, String) {
    let all = &view.study.subgroups;
    let position = |lag: &Lag| all.iter().position(|one| std::ptr::eq(one, lag.subgroup));
    let (positions, fewer) = view.shown(lags.iter().filter_map(position), MOST_ROWS);
    (positions.into_iter().map(|at| &all[at]).collect(), fewer)
}

fn stem(view: &View) -> String {
    view.stem(&format!(
        "subgroups-{}",
        file_stem(view.study.measured[0].metric.name)
    ))
}

pub fn table(view: &View) -> Table {
    let (study, methods) = (
        view.study,
        &view.methods[..view.methods.len().min(MOST_COLUMNS)],
    );
    let lags = Vec::from_iter(methods.iter().map(|&(m, _)| study.lags(m)));
    let (subgroups, fewer) = shown(view, &lags[0]);
    let caption = format!(
        "{} of {} on each subgroup{}, with its 95% interval.{fewer}",
        study.measured[0].metric.title,
        study.planned.data.targets[study.target()].name,
        view.place()
    );
    let header = ["Subgroup", "Rows"]
        .into_iter()
        .chain(methods.iter().map(|method| method.1));
    let mut table = Table::new(stem(view), caption, header, 1);
    let figures = methods
        .iter()
        .filter_map(|&(m, _)| study.whole.figures[m][0]);
    let scale = figures.fold(0.0, |most, figure| figure.estimate.value.abs().max(most));
    let row = |subgroup: &Subgroup| {
        let cell = |(&(m, _), lags): (&(usize, &str), &Vec<Lag>)| {
            let Some(estimate) = subgroup.figures[m][0].map(|figure| figure.estimate) else {
                return Cell::new(NONE);
            };
            let lags = lags
                .iter()
                .any(|lag| lag.is_clear && std::ptr::eq(lag.subgroup, subgroup));
            Cell {
                mark: if lags { WORSE } else { "" },
                ..Cell::new(format!(
                    "{} ({})",
                    on_scale(estimate.value, scale),
                    range(estimate, scale)
                ))
            }
        };
        let start = [name(subgroup), subgroup.rows.to_string()].map(Cell::new);
        start
            .into_iter()
            .chain(methods.iter().zip(&lags).map(cell))
            .collect()
    };
    table.rows = subgroups.into_iter().map(row).collect();
    table.footer.push(row(&study.whole));
    table.notes.push(format!(
        "{WORSE} Worse than the other subgroups of its column (p < 0.05, allowing for the number of subgroups). The test rows of all \
         splits are pooled, and a row that was tested several times counts once in the interval. subgroups.csv has every metric, method and subgroup."
    ));
    table
}

pub fn plot(view: &View) -> Plot {
    let (study, methods) = (
        view.study,
        &view.methods[..view.methods.len().min(MOST_SERIES)],
    );
    let (subgroups, fewer) = shown(view, &study.lags(methods[0].0));
    let row = |subgroup: &Subgroup| {
        let estimate = |&(m, _): &(usize, &str)| Some(subgroup.figures[m][0]?.estimate);
        (name(subgroup), Vec::from_iter(methods.iter().map(estimate)))
    };
    let (metric, total) = (study.measured[0].metric, row(&study.whole));
    let better = if metric.lower_is_better {
        "lower"
    } else {
        "higher"
    };
    let chart = Intervals {
        legend: methods.iter().map(|method| method.1.to_owned()).collect(),
        rows: subgroups.into_iter().map(row).collect(),
        reference: total.1[0].map(|estimate| estimate.value),
        total: Some(total),
        ..Intervals::single(&format!("{} ({better} is better)", metric.title), [])
    };
    let caption = format!(
        "{} on each subgroup{}, with its 95% interval. The line is that of {} on all rows.{fewer}",
        metric.title,
        view.place(),
        methods[0].1
    );
    Plot::new(stem(view), caption, chart)
}

/// For the first screen.
pub fn tell(view: &View) -> Option<String> {
    let ((m, method), title) = (view.methods[0], view.study.measured[0].metric.title);
    let (lags, place) = (view.study.lags(m), view.place());
    let describe = |lag: &Lag| {
        format!(
            "{} ({} on {}, against {} for the others)",
            name(lag.subgroup),
            short(lag.figure.estimate.value),
            counted(lag.subgroup.rows, "row"),
            short(lag.others)
        )
    };
    let clear = Vec::from_iter(lags.iter().filter(|lag| lag.is_clear));
    let mut named = Vec::from_iter(clear.iter().take(MOST_NAMED).map(|lag| describe(lag)));
    named.extend(
        (clear.len() > MOST_NAMED).then(|| format!("and {} more", clear.len() - MOST_NAMED)),
    );
    Some(match clear.len() {
        0 => format!(
            "By {title}, {method} serves no subgroup{place} clearly worse than the others. The nearest to it is {}.",
            describe(lags.first()?)
        ),
        1 => format!(
            "By {title}, the subgroup{place} that {method} serves worst is {}.",
            named[0]
        ),
        _ => format!(
            "By {title}, the subgroups{place} that {method} serves worst are {}.",
            named.join("; ")
        ),
    })
}
