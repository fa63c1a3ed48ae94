//! The tables of scores, pairs, decompositions and claims.

use rankbench_models::data::TargetKind;
use rankbench_models::ordinal::Decomposition;
use rankbench_study::plan::Plan;
use rankbench_tables::fault::counted;

use crate::draw::table::{Cell, NONE, Table, WORSE};
use crate::findings::analysis::{Analysis, PairedTest};
use crate::findings::verdicts::Finding;
use crate::scores::Scores;
use crate::stats;
use crate::text::{exact, p_value, range_of};

/// A row of values, each with its spread if it has one, and the best in bold.
pub(super) fn figure_cells(
    analysis: &Analysis,
    figures: &[Option<(f64, Option<f64>)>],
) -> Vec<Cell> {
    let (scores, measure) = (analysis.scores, analysis.measure);
    let values: Vec<f64> = figures.iter().flatten().map(|(value, _)| *value).collect();
    let scale = values
        .iter()
        .fold(0.0, |scale, value| value.abs().max(scale));
    let ranks = measure.ranks(&values);
    let best = ranks.iter().copied().fold(f64::INFINITY, f64::min);
    let mut ranks = ranks.into_iter();
    let cell = |figure: &Option<(f64, Option<f64>)>| {
        let Some((value, spread)) = *figure else {
            return Cell::new(NONE);
        };
        let spread = spread.map(|spread| format!(" ± {}", scores.figure(spread, scale)));
        let text = scores.figure(value, scale) + &spread.unwrap_or_default();
        Cell {
            bold: ranks.next() == Some(best) && values.len() > 1,
            ..Cell::new(text)
        }
    };
    figures.iter().map(cell).collect()
}

pub(super) fn rank_row(ranks: &[Option<f64>]) -> Vec<Cell> {
    let best = ranks.iter().flatten().copied().reduce(f64::min);
    let cells = ranks.iter().map(|&rank| match rank {
        Some(value) => Cell {
            bold: rank == best,
            ..Cell::new(format!("{value:.2}"))
        },
        None => Cell::new(NONE),
    });
    [Cell::new("Mean rank")].into_iter().chain(cells).collect()
}

/// A table with a column for each method, turned if the spec asks for that.
pub(super) fn oriented(table: Table, scores: &Scores) -> Table {
    match scores.tables.transpose {
        true => table.transposed("Method"),
        false => table,
    }
}

/// A row for each data set and a column for each method.
pub fn scores(analysis: &Analysis) -> Table {
    let (scores, measure) = (analysis.scores, analysis.measure);
    let splits: Vec<usize> = measure
        .datasets()
        .map(|d| measure.values[d][0].len())
        .collect();
    let content = match (splits.iter().min(), splits.iter().max()) {
        (Some(least), Some(most @ 2..)) if least == most => {
            format!(": mean ± standard deviation over {most} splits")
        }
        (_, Some(2..)) => ": mean ± standard deviation over the splits".to_owned(),
        _ => String::new(),
    };
    let methods = scores.tables.pick(0..scores.methods.len());
    let header = ["Data set"]
        .into_iter()
        .chain(methods.iter().map(|&m| &*scores.methods[m]));
    let mut table = Table::new(
        format!("scores-{}", measure.slug),
        format!("{}{content}.", measure.heading()),
        header,
        1,
    );
    for d in measure.datasets() {
        let figures: Vec<_> = (methods.iter())
            .map(|&m| measure.defined(d, m))
            .map(|values| Some((stats::mean(&values)?, stats::sd(&values))))
            .collect();
        let mut cells = figure_cells(analysis, &figures);
        let best = cells.iter().position(|cell| cell.bold);
        if let Some(baseline) = analysis.reference.or(best.map(|at| methods[at])) {
            let worse = |(at, _): &(usize, _)| analysis.beats(d, baseline, methods[*at]);
            (cells.iter_mut().enumerate().filter(worse)).for_each(|(_, cell)| cell.mark = WORSE);
        }
        cells.insert(0, Cell::new(&scores.datasets[d].name));
        table.rows.push(cells);
    }
    if table.rows.iter().flatten().any(|cell| cell.mark == WORSE) {
        let test = measure.test_name(measure.datasets());
        let best = match scores.tables.transpose {
            true => "the best of its column",
            false => "the best of its row",
        };
        let baseline = (analysis.reference).map_or(best, |m| &scores.methods[m]);
        (table.notes).push(format!("{WORSE} Worse than {baseline} ({test}, p < 0.05)."));
    }
    if analysis.nemenyi.is_some() {
        let ranks = Vec::from_iter(methods.iter().map(|&m| analysis.mean_ranks[m]));
        table.footer.push(rank_row(&ranks));
    }
    table.notes.extend(analysis.notes());
    table.notes.extend(scores.omitted());
    oriented(table, scores)
}

/// A row for each pair of methods: across the data sets, or within the only one.
pub fn pairs(analysis: &Analysis) -> Option<Table> {
    let (scores, measure) = (analysis.scores, analysis.measure);
    let (comparisons, place, tests) = match measure.datasets().collect::<Vec<_>>()[..] {
        [only] if measure.resamples.contains_key(&only) => (
            &analysis.within[only],
            format!(
                "on the {} of {}",
                measure.basis(only),
                scores.datasets[only].name
            ),
            "The gain of A is on all of them, and p is from the paired bootstrap",
        ),
        [only] => (
            &analysis.within[only],
            format!("on the splits of {}", scores.datasets[only].name),
            "The gain of A is the mean, the effect is Cohen's d, and p is from the corrected t-test",
        ),
        _ => (
            &analysis.across,
            format!("across {}", counted(analysis.families.len(), "data set")),
            "The gain of A is the Hodges-Lehmann estimate, the effect is the rank-biserial correlation, and p is from the Wilcoxon signed-rank test",
        ),
    };
    // On too few data sets that test finds nothing, and its p would only mislead.
    let is_underpowered =
        std::ptr::eq(comparisons, &analysis.across) && !analysis.can_test_across();
    let header = [
        "A",
        "B",
        "W/T/L",
        "Gain",
        "95% interval",
        "Effect",
        "p",
        "A/=/B",
    ];
    let caption = format!("{}: pairs of methods {place}.", measure.title);
    let mut table = Table::new(format!("pairs-{}", measure.slug), caption, header, 2);
    let is_shown = |c: &&PairedTest| scores.tables.shows(c.a) && scores.tables.shows(c.b);
    let comparisons = Vec::from_iter(comparisons.iter().filter(is_shown));
    let scale = comparisons
        .iter()
        .map(|c| c.gain.value.abs())
        .reduce(f64::max)?;
    for c in comparisons {
        let posterior = [
            c.posterior.a_better,
            c.posterior.equivalent,
            c.posterior.b_better,
        ];
        let cells = [
            scores.methods[c.a].clone(),
            scores.methods[c.b].clone(),
            c.win_tie_loss.to_string(),
            scores.figure(c.gain.value, scale),
            range_of(c.gain, |end| scores.figure(end, scale)),
            c.effect
                .map_or(NONE.to_owned(), |effect| format!("{effect:.2}")),
            if is_underpowered {
                NONE.to_owned()
            } else {
                p_value(c.p)
            },
            posterior.map(|p| format!("{:.0}", 100.0 * p)).join("/"),
        ];
        table.rows.push(cells.map(Cell::new).into());
    }
    table.notes.push(format!(
        "W/T/L: wins, ties and losses of A. {tests}, for that pair alone (tests.csv also has it adjusted for their number). A/=/B: the posterior probability, \
         in percent, that A is better by over {rope}, that they are within {rope}, and that B is better.",
        rope = exact(measure.rope)
    ));
    Some(table)
}

/// The tasks that each decomposition makes of each ordinal target, counted in its code matrix.
pub fn decompositions(plan: &Plan) -> Option<Table> {
    const ALL: [Decomposition; 3] = [
        Decomposition::OneAgainstAll,
        Decomposition::OneAgainstOne,
        Decomposition::Threshold,
    ];
    plan.methods
        .iter()
        .flat_map(|method| &method.candidates)
        .filter_map(|settings| settings.value("decomposition"))
        .find(|decomposition| *decomposition != "none".into())?;
    let caption = "The data sets, and for each decomposition its tasks × the ranks in a task.";
    let header = [
        "Data set",
        "Rows",
        "Columns",
        "Ranks",
        "One-against-all",
        "One-against-one",
        "Threshold",
    ];
    let mut table = Table::new("decompositions".to_owned(), caption.to_owned(), header, 1);
    let mut seen = Vec::new();
    for dataset in &plan.datasets {
        // A cap on the training rows changes nothing here.
        if seen.contains(&(&dataset.family, &dataset.hash)) {
            continue;
        }
        seen.push((&dataset.family, &dataset.hash));
        let varies = plan
            .datasets
            .iter()
            .any(|other| other.family == dataset.family && other.hash != dataset.hash);
        let (data, name) = (
            &dataset.data,
            if varies {
                &dataset.name
            } else {
                &dataset.family
            },
        );
        for target in data
            .targets
            .iter()
            .filter(|target| target.kind == TargetKind::Ordinal)
        {
            let name = if data.targets.len() > 1 {
                format!("{name}: {}", target.name)
            } else {
                name.clone()
            };
            let sizes = [data.rows(), data.frame.columns.len(), target.labels.len()]
                .map(|size| size.to_string());
            let tasks = ALL.map(|decomposition| {
                let code = decomposition.code(target.labels.len());
                let entries = code.iter().filter(|&&side| side != 0).count();
                format!("{} × {}", code.ncols(), entries / code.ncols().max(1))
            });
            table.rows.push(
                [name]
                    .into_iter()
                    .chain(sizes)
                    .chain(tasks)
                    .map(Cell::new)
                    .collect(),
            );
        }
    }
    (!table.rows.is_empty()).then_some(table)
}

pub fn claims(findings: &[Finding]) -> Option<Table> {
    let caption = "The claims, and what the results say of each.".to_owned();
    let mut table = Table::new(
        "claims".to_owned(),
        caption,
        ["Claim", "Verdict", "Evidence"],
        3,
    );
    for Finding {
        claim, evidence, ..
    } in findings
    {
        table.rows.push(
            [&claim.sentence, evidence.verdict.name(), &evidence.text]
                .map(Cell::new)
                .into(),
        );
    }
    (!findings.is_empty()).then_some(table)
}
