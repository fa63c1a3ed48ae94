//! A run's figures beside published ones.

use rankbench_study::spec::Published;

use super::content::{figure_cells, oriented, rank_row};
use crate::draw::table::{Cell, NONE, Table};
use crate::findings::analysis::Analysis;
use crate::findings::mean_ranks::MeanRanks;
use crate::stats;

/// For each family that the source covers: the means of these `methods`, then the published ones.
fn score_rows(
    analysis: &Analysis,
    published: &Published,
    methods: &[usize],
) -> Vec<(Vec<usize>, Vec<f64>)> {
    let covered = analysis
        .families
        .iter()
        .flatten()
        .copied()
        .filter(|&d| published.scores[d].is_some());
    let row = |family: Vec<usize>| {
        let own = methods
            .iter()
            .map(|&m| analysis.measure.family_mean(&family, m));
        let theirs = (0..published.methods.len()).map(|column| {
            let figures = family
                .iter()
                .filter_map(|&d| Some(published.scores[d].as_ref()?[column].mean));
            stats::mean(&figures.collect::<Vec<_>>())
        });
        let row = own.chain(theirs).collect::<Option<_>>()?;
        Some((family, row))
    };
    analysis
        .scores
        .sources(covered)
        .into_iter()
        .filter_map(row)
        .collect()
}

fn provenance(published: &Published) -> String {
    let note = published
        .note
        .as_deref()
        .unwrap_or("The source's splits and tuning may differ from those used here.");
    format!(
        "Published figures are quoted from {}, and were not computed here. {note}",
        published.source.trim_end_matches('.')
    )
}

/// The scores with the published ones as further columns.
pub fn beside_published(analysis: &Analysis, published: &Published) -> Table {
    let (scores, measure) = (analysis.scores, analysis.measure);
    let methods = scores.tables.pick(analysis.methods.iter().copied());
    // Beside published standard deviations, a standard error would look like one.
    let mut given = published.scores.iter().flatten().flatten();
    let (spread, spread_name) = match given.any(|score| score.written.len() > 1) {
        true => (stats::sd as fn(&[f64]) -> Option<f64>, "standard deviation"),
        false => (stats::standard_error as _, "its standard error"),
    };
    let own = methods.iter().map(|&m| scores.methods[m].clone());
    let theirs = published
        .methods
        .iter()
        .map(|name| format!("{name} (published)"));
    let mut table = Table::new(
        format!("published-{}", measure.slug),
        format!(
            "{} beside published figures: mean ± {spread_name} over the splits.",
            measure.heading()
        ),
        ["Data set".to_owned()].into_iter().chain(own).chain(theirs),
        1,
    );
    for (d, theirs) in published.scores.iter().enumerate() {
        let Some(theirs) = theirs else { continue };
        let own = methods.iter().map(|&m| measure.defined(d, m));
        let own = own.map(|values| Some((stats::mean(&values)?, spread(&values))));
        let figures: Vec<_> = own
            .chain(theirs.iter().map(|score| Some((score.mean, None))))
            .collect();
        let mut cells = figure_cells(analysis, &figures);
        for (cell, score) in cells[methods.len()..].iter_mut().zip(theirs) {
            cell.text = score.written.join(" ± ");
        }
        cells.insert(0, Cell::new(&scores.datasets[d].name));
        table.rows.push(cells);
    }
    let rows: Vec<Vec<f64>> = score_rows(analysis, published, &analysis.methods)
        .into_iter()
        .map(|(_, row)| row)
        .collect();
    if let Some(all) = MeanRanks::new(measure, &rows) {
        let (own, theirs) = all.mean_ranks.split_at(analysis.methods.len());
        let of_own = |m| Some(own[analysis.methods.iter().position(|other| other == m)?]);
        let ranks = methods
            .iter()
            .map(of_own)
            .chain(theirs.iter().copied().map(Some));
        table.footer.push(rank_row(&Vec::from_iter(ranks)));
    }
    table.notes.push(provenance(published));
    table.notes.extend(analysis.left_out.iter().cloned());
    table.notes.extend(scores.omitted());
    oriented(table, scores)
}

/// Each of the run's methods, alone against the published ones.
pub fn ranks_among_published(analysis: &Analysis, published: &Published) -> Table {
    let measure = analysis.measure;
    let best = if measure.lower_is_better {
        "Lowest"
    } else {
        "Highest"
    };
    let mut table = Table::new(
        format!("standing-{}", measure.slug),
        format!(
            "{}: each method ranked alone among the {} published ones.",
            measure.title,
            published.methods.len()
        ),
        [
            "Method",
            "Best published",
            "Mean rank",
            "Mean rank of the best published",
            &format!("{best} on"),
            "By over 2 standard errors",
        ],
        2,
    );
    for m in analysis
        .scores
        .tables
        .pick(analysis.methods.iter().copied())
    {
        let (families, rows): (Vec<_>, Vec<_>) =
            score_rows(analysis, published, &[m]).into_iter().unzip();
        let mut cells = vec![analysis.scores.methods[m].clone()];
        if let Some(ranking) = MeanRanks::new(measure, &rows) {
            let rank = |i: usize| {
                let error = ranking.errors[i].map(|error| format!(" ± {error:.2}"));
                format!("{:.2}{}", ranking.mean_ranks[i], error.unwrap_or_default())
            };
            let clear = families.iter().zip(&rows).filter(|(family, row)| {
                let errors = family
                    .iter()
                    .filter_map(|&d| stats::standard_error(&measure.defined(d, m)));
                let lead = |theirs: &f64| measure.signed_score(row[0] - theirs);
                errors
                    .reduce(f64::max)
                    .is_some_and(|error| row[1..].iter().all(|theirs| lead(theirs) > 2.0 * error))
            });
            let other = ranking.best_other();
            cells.extend([published.methods[other - 1].clone(), rank(0), rank(other)]);
            cells.extend(
                [ranking.firsts, clear.count()].map(|wins| format!("{wins} of {}", rows.len())),
            );
        }
        cells.resize(table.header.len(), NONE.to_owned());
        table.rows.push(cells.iter().map(Cell::new).collect());
    }
    table.notes = vec![
        "A mean rank's standard error is across the data sets. The last column counts the leads that exceed twice \
         the standard error of the method's own mean over its splits; the published figures have errors too."
            .to_owned(),
        provenance(published),
    ];
    table
}
