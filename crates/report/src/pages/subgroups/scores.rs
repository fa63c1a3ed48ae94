//! The first metric on each subgroup.

use rankbench_tables::fault::counted;

use super::naming::{SubgroupView, first_few, name};
use crate::draw::table::{Cell, NONE, Table, WORSE};
use crate::draw::{Intervals, Plot};
use crate::findings::subgroups::{Disparity, Subgroup};
use crate::scores::Scores;
use crate::text::{file_stem, listed, range_of, short};

const MOST_ROWS: usize = 30;
const MOST_SERIES: usize = 2;

fn shown<'a>(view: &SubgroupView<'a>, gaps: &[Disparity]) -> (Vec<&'a Subgroup<'a>>, String) {
    let all = &view.analysis.subgroups;
    let position = |gap: &Disparity| all.iter().position(|one| std::ptr::eq(one, gap.subgroup));
    let (positions, fewer) = view.shown(gaps.iter().filter_map(position), MOST_ROWS);
    (positions.into_iter().map(|at| &all[at]).collect(), fewer)
}

fn stem(view: &SubgroupView) -> String {
    view.stem(&format!(
        "subgroups-{}",
        file_stem(view.analysis.measured[0].metric.name)
    ))
}

pub fn table(view: &SubgroupView) -> Table {
    let usual = Scores::default();
    let (analysis, all) = (view.analysis, view.scores.unwrap_or(&usual));
    let picked = all.tables.pick(view.methods.iter().map(|method| method.0));
    let named = |m: usize| view.methods.iter().copied().find(|method| method.0 == m);
    let methods = Vec::from_iter(picked.into_iter().filter_map(named));
    let gaps = Vec::from_iter(methods.iter().map(|&(m, _)| analysis.disparities(m)));
    let (subgroups, fewer) = shown(view, gaps.first().map_or(&[][..], Vec::as_slice));
    let caption = format!(
        "{} of {} on each subgroup{}, with its 95% interval.{fewer}",
        analysis.measured[0].metric.title,
        analysis.data().targets[analysis.target()].name,
        view.place()
    );
    let header = ["Subgroup", "Rows"]
        .into_iter()
        .chain(methods.iter().map(|method| method.1));
    let mut table = Table::new(stem(view), caption, header, 1);
    let scores = methods
        .iter()
        .filter_map(|&(m, _)| analysis.whole.scores[m][0]);
    let scale = scores.fold(0.0, |most, score| score.estimate.value.abs().max(most));
    let row = |subgroup: &Subgroup| {
        let cell = |(&(m, _), gaps): (&(usize, &str), &Vec<Disparity>)| {
            let Some(estimate) = subgroup.scores[m][0].map(|score| score.estimate) else {
                return Cell::new(NONE);
            };
            let gaps = gaps
                .iter()
                .any(|gap| gap.is_clear && std::ptr::eq(gap.subgroup, subgroup));
            Cell {
                mark: if gaps { WORSE } else { "" },
                ..Cell::new(format!(
                    "{} ({})",
                    all.figure(estimate.value, scale),
                    range_of(estimate, |end| all.figure(end, scale))
                ))
            }
        };
        let start = [name(subgroup), subgroup.rows.to_string()].map(Cell::new);
        start
            .into_iter()
            .chain(methods.iter().zip(&gaps).map(cell))
            .collect()
    };
    table.rows = subgroups.into_iter().map(row).collect();
    table.footer.push(row(&analysis.whole));
    table.notes.push(format!(
        "{WORSE} Worse than the other subgroups of its column (p < 0.05, allowing for the number of subgroups). A row \
         that was tested several times counts once in the interval. subgroups.csv has every metric, method and subgroup."
    ));
    table.notes.extend(all.omitted());
    table
}

pub fn plot(view: &SubgroupView) -> Plot {
    let (analysis, methods) = (
        view.analysis,
        &view.methods[..view.methods.len().min(MOST_SERIES)],
    );
    let (subgroups, fewer) = shown(view, &analysis.disparities(methods[0].0));
    let row = |subgroup: &Subgroup| {
        let estimate = |&(m, _): &(usize, &str)| Some(subgroup.scores[m][0]?.estimate);
        (name(subgroup), Vec::from_iter(methods.iter().map(estimate)))
    };
    let (metric, total) = (analysis.measured[0].metric, row(&analysis.whole));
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

/// For the first screen: what was found, and what could not be told.
pub fn sentences(view: &SubgroupView) -> Vec<String> {
    let (analysis, (m, method), place) = (view.analysis, view.methods[0], view.place());
    let (gaps, title) = (analysis.disparities(m), analysis.measured[0].metric.title);
    let tested = analysis.subgroups.iter().filter(|one| one.rows > 0).count();
    let describe = |gap: &Disparity| {
        format!(
            "{} ({} on {}, against {} for the others)",
            name(gap.subgroup),
            short(gap.score.estimate.value),
            counted(gap.subgroup.rows, "row"),
            short(gap.others)
        )
    };
    let named = |gaps: &[&Disparity]| first_few(gaps.iter().map(|gap| describe(gap)));
    let found = gaps.iter().filter(|gap| gap.is_clear_alone);
    let (clear, doubtful): (Vec<_>, Vec<_>) = found.partition(|gap| gap.is_clear);
    let mut sentences = Vec::from_iter(match (clear.len(), &doubtful[..]) {
        (0, []) => gaps.first().map(|gap| {
            format!(
                "By {title}, chance can explain how {method} differs between the subgroups{place}. The nearest to a finding is {}.",
                describe(gap)
            )
        }),
        (0, _) => None,
        (1, _) => Some(format!("By {title}, the subgroup{place} that {method} serves worst is {}.", named(&clear))),
        _ => Some(format!("By {title}, the subgroups{place} that {method} serves worst are {}.", named(&clear))),
    });
    sentences.extend((!doubtful.is_empty()).then(|| {
        format!(
            "By {title}, {method} {}does worse on the subgroup{}{place} {}. Taken alone that is significant, but a search of {tested} \
             subgroups can find it by chance, so it takes new rows to confirm.",
            if clear.is_empty() { "" } else { "also " },
            if doubtful.len() > 1 { "s" } else { "" },
            named(&doubtful)
        )
    }));
    let undecided = analysis.undecided(m);
    sentences.extend((!undecided.is_empty()).then(|| {
        format!(
            "For {} of the {tested} subgroups{place}, these rows cannot rule out an error a quarter above that of the others: {}.",
            undecided.len(),
            listed(undecided.iter().map(|one| name(one)))
        )
    }));
    sentences
}
