//! Which blend of the targets to rank by, and what it gives up.

use rankbench_study::plan::Blends;

use super::Answer;
use crate::draw::table::{Cell, Table};
use crate::findings::tradeoff::{Curve, blend_name, geometric_mean};
use crate::scores::Scores;
use crate::text::{listed, printable, short, with_interval};

/// With more data sets, the table speaks for the rest.
const MOST_DATASETS: usize = 3;

/// `curves` are those of the method to use, one for each data set.
pub fn answer(scores: &Scores, blends: &Blends, curves: &[&Curve]) -> Option<Answer> {
    let first = curves.first()?;
    let name = blend_name(blends, first.compromise());
    let agree = (curves.iter()).all(|curve| curve.compromise() == first.compromise());
    let datasets = || curves.iter().map(|curve| &scores.datasets[curve.dataset]);
    let headline = match curves {
        _ if datasets().any(|dataset| dataset.tests_on_training_rows) => {
            "The blends were scored on the training rows. To choose one, hold rows out.".to_owned()
        }
        _ if blends.weights.len() == 1 => format!("{name} is the only blend that was tried."),
        [only] => format!("Use the blend {name}, which {}.", price(blends, only)),
        _ if agree => format!("Use the blend {name} on each data set."),
        _ => "Use a blend of its own on each data set.".to_owned(),
    };
    let mut sentences = Vec::new();
    for curve in curves.iter().take(MOST_DATASETS) {
        let mut own = vec![result(scores, blends, curve)];
        own.extend((0..blends.targets.len()).filter_map(|t| shortfall(scores, blends, curve, t)));
        match curves.len() {
            1 => sentences.extend(own),
            _ => sentences.push(own.join(" ")),
        }
    }
    if blends.weights.len() == 1 {
        sentences.push("List more weights under `blend` to see the trade-off.".to_owned());
    } else if curves
        .iter()
        .any(|curve| curve.blends_on_front().count() > 1)
    {
        sentences.push(
            "This choice has the best geometric mean, so a per cent of one target's score counts as \
             much as a per cent of another's. If one matters more, choose from the table."
                .to_owned(),
        );
    }
    sentences.extend(
        agree.then(|| format!("rankbench predict sorts new rows by it with --score {name}.")),
    );
    Some(Answer {
        subject: "Trade-off".to_owned(),
        headline: printable(&headline),
        sentences: sentences.iter().map(|text| printable(text)).collect(),
        table: Some(table(scores, blends, curves)),
    })
}

/// What the compromise loses against the best blend for each target.
fn price(blends: &Blends, curve: &Curve) -> String {
    let own = &curve.means[curve.compromise()];
    let loss = |(t, name): (usize, &String)| {
        let percent = 100.0 * (1.0 - own[t] / curve.means[curve.best_for(t)][t]);
        match percent {
            1.0.. => Some(format!("{percent:.0}% on {name}")),
            _ => (percent > 0.0).then(|| format!("under 1% on {name}")),
        }
    };
    let losses = Vec::from_iter(blends.targets.iter().enumerate().filter_map(loss));
    match losses.is_empty() {
        true => "gives up nothing: no other is better for any target".to_owned(),
        false => format!("gives up {}", listed(losses)),
    }
}

/// "0.762 for bought and 0.711 for clicks".
fn figures(blends: &Blends, curve: &Curve, blend: usize) -> String {
    let pairs = curve.means[blend].iter().zip(&blends.targets);
    listed(pairs.map(|(&mean, name)| format!("{} for {name}", short(mean))))
}

fn result(scores: &Scores, blends: &Blends, curve: &Curve) -> String {
    format!(
        "On {}, with {} and the blend {}, {} is {}.",
        scores.datasets[curve.dataset].name,
        scores.methods[curve.method],
        blend_name(blends, curve.compromise()),
        curve.metric.title,
        figures(blends, curve, curve.compromise())
    )
}

fn shortfall(scores: &Scores, blends: &Blends, curve: &Curve, target: usize) -> Option<String> {
    let (best, test_ratio) = (
        curve.best_for(target),
        scores.datasets[curve.dataset].test_ratio,
    );
    let loss = curve.gain(best, curve.compromise(), target, test_ratio);
    (loss.value > 0.0).then(|| {
        format!(
            "On {} it gives up {} against the best blend for that, {}, which has {}.",
            blends.targets[target],
            with_interval(loss),
            blend_name(blends, best),
            figures(blends, curve, best)
        )
    })
}

fn table(scores: &Scores, blends: &Blends, curves: &[&Curve]) -> Table {
    let (method, title) = (&scores.methods[curves[0].method], &curves[0].metric.title);
    let targets = blends.targets.iter().map(String::as_str);
    let mut table = Table::new(
        "blends".to_owned(),
        format!("{title} of each target under the blends of {method} that no other blend beats."),
        (["Data set", "Blend"].into_iter().chain(targets)).chain(["Geometric mean"]),
        2,
    );
    table.best_of = "column";
    for curve in curves {
        for blend in curve.blends_on_front() {
            let (means, dataset) = (&curve.means[blend], &scores.datasets[curve.dataset].name);
            let cell = |value: f64, best: usize| Cell {
                bold: blend == best,
                ..Cell::new(scores.figure(value, 1.0))
            };
            let mut row = vec![Cell::new(dataset), Cell::new(blend_name(blends, blend))];
            row.extend((means.iter().enumerate()).map(|(t, &mean)| cell(mean, curve.best_for(t))));
            row.push(cell(geometric_mean(means), curve.compromise()));
            table.rows.push(row);
        }
    }
    table.notes.push(
        "Means over the splits. Bold is the best of its column on that data set. The blend was \
         chosen on these test rows, so its scores are a little optimistic."
            .to_owned(),
    );
    table
}
