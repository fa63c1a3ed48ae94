//! The rows of each CSV file.

use rankbench_models::contract::{Settings, Value};
use rankbench_models::control::Status;
use rankbench_tables::write::File;

use crate::findings::analysis::Analysis;
use crate::findings::verdicts::Finding;
use crate::folder::csv_file;
use crate::folder::csv_file::CsvValue::{Number, Text};
use crate::folder::csv_file::{CsvValue, CsvWriter};
use crate::scores::{Run, Scores};
use crate::stats;

pub fn scores(scores: &Scores) -> File {
    let mut writer = CsvWriter::new(&csv_file::SCORES);
    for (d, dataset) in scores.datasets.iter().enumerate() {
        for (m, method) in scores.methods.iter().enumerate() {
            let splits = scores
                .measures
                .iter()
                .map(|measure| measure.values[d][m].len())
                .max();
            for split in 0..splits.unwrap_or(0) {
                let job = [Text(&dataset.name), Text(method), CsvValue::count(split)];
                for measure in &scores.measures {
                    if let Some(&value) = measure.values[d][m].get(split) {
                        writer.row(&job, &[Text(&measure.name), Number(value)]);
                    }
                }
            }
        }
    }
    writer.finish()
}

pub fn summary(scores: &Scores) -> File {
    let mut writer = CsvWriter::new(&csv_file::SUMMARY);
    for (d, dataset) in scores.datasets.iter().enumerate() {
        for (m, method) in scores.methods.iter().enumerate() {
            for measure in scores
                .measures
                .iter()
                .filter(|measure| !measure.values[d][m].is_empty())
            {
                let values = measure.defined(d, m);
                writer.row(
                    &[Text(&dataset.name), Text(method), Text(&measure.name)],
                    &[
                        Number(stats::mean(&values)),
                        Number(stats::sd(&values)),
                        CsvValue::count(values.len()),
                    ],
                );
            }
        }
    }
    writer.finish()
}

/// `ranks.csv`, `tests.csv`, `effects.csv` and `bayes.csv`.
pub fn statistics(analyses: &[Analysis]) -> [File; 4] {
    let [mut ranks, mut tests, mut effects, mut bayes] = [
        &csv_file::RANKS,
        &csv_file::TESTS,
        &csv_file::EFFECTS,
        &csv_file::BAYES,
    ]
    .map(CsvWriter::new);
    for analysis in analyses {
        rank_rows(analysis, &mut ranks, &mut tests);
        let (scores, metric) = (analysis.scores, Text(&analysis.measure.name));
        let within = analysis.within.iter().enumerate().map(|(d, comparisons)| {
            let test = match analysis.measure.resamples.contains_key(&d) {
                true => "bootstrap",
                false => "corrected-t",
            };
            (test, scores.datasets[d].name.as_str(), comparisons)
        });
        for (test, dataset, comparisons) in [("wilcoxon", "", &analysis.across)]
            .into_iter()
            .chain(within)
        {
            for c in comparisons {
                let (a, b) = (Text(&scores.methods[c.a]), Text(&scores.methods[c.b]));
                let pair = [metric, Text(dataset), a, b];
                tests.row(
                    &[metric, Text(dataset), Text(test), a, b],
                    &[
                        Number(c.statistic),
                        CsvValue::of(c.p),
                        CsvValue::of(c.p_adjusted),
                    ],
                );
                let (low, high) = c.gain.interval.unzip();
                let gain = [Some(c.gain.value), low, high, c.effect].map(Number);
                let win_tie_loss = [
                    c.win_tie_loss.wins,
                    c.win_tie_loss.ties,
                    c.win_tie_loss.losses,
                ]
                .map(CsvValue::count);
                effects.row(&pair, &[&gain[..], &win_tie_loss].concat());
                let (rope, p) = (analysis.measure.rope, c.posterior);
                bayes.row(
                    &pair,
                    &[rope, p.a_better, p.equivalent, p.b_better].map(CsvValue::of),
                );
            }
        }
    }
    [ranks, tests, effects, bayes].map(CsvWriter::finish)
}

/// The mean ranks, and the tests that are made on them.
fn rank_rows(analysis: &Analysis, ranks: &mut CsvWriter, tests: &mut CsvWriter) {
    let (methods, metric) = (&analysis.scores.methods, Text(&analysis.measure.name));
    let critical = analysis
        .nemenyi
        .map(|nemenyi| nemenyi.critical_difference());
    for (method, &rank) in methods
        .iter()
        .zip(&analysis.mean_ranks)
        .filter(|(_, rank)| rank.is_some())
    {
        ranks.row(
            &[metric, Text(method)],
            &[
                Number(rank),
                CsvValue::count(analysis.families.len()),
                Number(critical),
            ],
        );
    }
    let mut row = |names: [&str; 3], figures: [Option<f64>; 3]| {
        let keys = [&[metric, Text("")][..], &names.map(Text)].concat();
        tests.row(&keys, &figures.map(Number));
    };
    if let Some(test) = &analysis.friedman {
        let statistic = Some(test.statistic);
        row(["friedman", "", ""], [statistic, Some(test.p), None]);
        row(["iman-davenport", "", ""], [test.f, Some(test.f_p), None]);
    }
    for c in &analysis.across {
        let ranks = analysis.mean_ranks[c.a].zip(analysis.mean_ranks[c.b]);
        let gap = ranks.map(|(a, b)| (a - b).abs());
        let p = analysis.nemenyi.zip(gap).map(|(test, gap)| test.p(gap));
        row(["nemenyi", &methods[c.a], &methods[c.b]], [gap, p, p]);
    }
}

/// `fits.csv`, and where they have rows, `choices.csv`, `weights.csv` and `members.csv`.
pub fn fits(run: Run) -> Vec<File> {
    let has_seeds = run.plan.seeds > 1;
    let [mut fits, mut weights, mut members] =
        [&csv_file::FITS, &csv_file::WEIGHTS, &csv_file::MEMBERS]
            .map(|layout| CsvWriter::of_fits(layout, has_seeds));
    let mut choices = CsvWriter::new(&csv_file::CHOICES);
    let tuned: Vec<Vec<&str>> = run
        .plan
        .methods
        .iter()
        .map(|method| tuned_keys(&method.candidates))
        .collect();
    for outcome in run.outcomes {
        let job = [
            Text(&run.plan.datasets[outcome.dataset].name),
            Text(&run.plan.methods[outcome.method].name),
            CsvValue::count(outcome.split),
        ];
        let under = |seed: usize| {
            let seed = has_seeds.then(|| CsvValue::count(seed));
            Vec::from_iter(job.into_iter().chain(seed))
        };
        let Ok(record) = &outcome.result else {
            let none = Number(None);
            fits.row(&under(0), &[none, none, none, none, Text("failed")]);
            continue;
        };
        let chosen = &run.plan.methods[outcome.method].candidates[record.chosen];
        for &key in &tuned[outcome.method] {
            choices.row(&job, &[Text(key), Text(&choice(chosen, key))]);
        }
        for (seed, record) in record.by_seed().enumerate() {
            let (job, fit) = (under(seed), &record.fit);
            let status = match fit.status {
                Status::Converged => "converged",
                Status::MaxIterations => "max-iterations",
                Status::Failed => "failed",
            };
            fits.row(
                &job,
                &[
                    Number(chosen.gamma()),
                    Number(fit.objective),
                    Number(fit.gap),
                    CsvValue::count(fit.iterations),
                    Text(status),
                ],
            );
            for one in &record.notes.members {
                let target = &run.plan.datasets[outcome.dataset].data.targets[one.target];
                let weight = CsvValue::of(one.weight);
                members.row(&job, &[Text(&target.name), Text(&one.member), weight]);
            }
            for one in &record.notes.histories {
                let weight = CsvValue::of(one.weight);
                weights.row(&job, &[Text(&one.target), Number(one.sigma), weight]);
            }
        }
    }
    let optional = [choices, weights, members]
        .into_iter()
        .filter_map(CsvWriter::finish_unless_empty);
    [fits.finish()].into_iter().chain(optional).collect()
}

/// The settings in which candidates differ, but for gamma, which `fits.csv` has.
fn tuned_keys(candidates: &[Settings]) -> Vec<&'static str> {
    let keys = candidates.iter().flat_map(|settings| {
        let keys = settings.all().into_iter().map(|key| (key.name, key.value));
        [("learner", Value::Word(settings.name()))]
            .into_iter()
            .chain(keys)
    });
    let mut firsts: Vec<(&str, Value, bool)> = Vec::new();
    for (name, value) in keys.filter(|key| key.0 != "gamma") {
        match firsts.iter_mut().find(|first| first.0 == name) {
            Some((_, first, differs)) => *differs |= *first != value,
            None => firsts.push((name, value, false)),
        }
    }
    firsts.iter().filter(|key| key.2).map(|key| key.0).collect()
}

/// The chosen value as `choices.csv` spells it: empty where the key had no effect.
fn choice(chosen: &Settings, key: &str) -> String {
    let spaced = |words: Vec<String>| words.join(" ");
    match chosen.value(key) {
        None if key == "learner" => chosen.name().to_owned(),
        None => String::new(),
        Some(Value::Word("none")) => "null".to_owned(),
        Some(number @ Value::Number(_)) => number.to_json().to_string(),
        Some(Value::Counts(counts)) => spaced(counts.iter().map(usize::to_string).collect()),
        Some(Value::Weights(weights)) => {
            let pair =
                |(name, weight): &(String, f64)| format!("{name} {}", serde_json::json!(weight));
            spaced(weights.iter().map(pair).collect())
        }
        Some(other) => other.to_string(),
    }
}

pub fn claims(findings: &[Finding]) -> Option<File> {
    let mut writer = CsvWriter::new(&csv_file::CLAIMS);
    for finding in findings {
        let (claim, evidence) = (finding.claim, &finding.evidence);
        let keys = [
            &claim.sentence,
            evidence.verdict.name(),
            claim.kind,
            &claim.metric,
        ];
        let [estimate, low, high] = CsvValue::of_estimate(evidence.estimate);
        let [p, probability] = [evidence.p, evidence.probability].map(Number);
        let plot = finding.plot_name().map(|name| format!("plots/{name}.svg"));
        let (plot, text) = (Text(plot.as_deref().unwrap_or("")), Text(&evidence.text));
        let datasets = CsvValue::count(evidence.datasets);
        let rest = [datasets, estimate, low, high, p, probability, plot, text];
        writer.row(&keys.map(Text), &rest);
    }
    writer.finish_unless_empty()
}
