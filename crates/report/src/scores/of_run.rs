//! The scores that a run's records give.

use rankbench_models::control::FitReport;
use rankbench_models::data::{Split, TargetKind};
use rankbench_study::plan::{FIT_COLUMNS, Plan, PlannedDataset, TargetMetric};

use super::bootstrap::Bootstrap;
use super::measure::{DatasetInfo, Measure, Scores, has_unit, slug};
use super::run::{Run, mean_over_seeds, means_over_seeds};
use super::{blends, pooled};
use crate::stats::ROUNDING;

/// The rounding error of a difference, relative to the size of its operands.
const CANCELLATION: f64 = 100.0 * f64::EPSILON;

pub fn of_run(run: Run) -> Scores {
    let plan = run.plan;
    let mut measures: Vec<Measure> = Vec::new();
    for measured in plan.measured() {
        let slug = slug(&measured.name, &measures);
        measures.push(Measure {
            slug,
            ..measure(run, &measured)
        });
    }
    measures.extend(blends::measure(run));
    measures.iter_mut().for_each(Measure::equalise_rounding);
    Scores {
        datasets: plan
            .datasets
            .iter()
            .map(|d| dataset_info(plan, d))
            .collect(),
        methods: plan
            .methods
            .iter()
            .map(|method| method.name.clone())
            .collect(),
        measures,
        reference: None,
        tables: plan.reporting.tables.clone(),
    }
}

fn measure(run: Run, measured: &TargetMetric) -> Measure {
    let (plan, metric) = (run.plan, measured.metric);
    let mut measure = Measure {
        name: measured.name.clone(),
        title: match measured.name.split_once(':') {
            Some((_, target)) => format!("{} of {target}", metric.title),
            None => metric.title.to_owned(),
        },
        lower_is_better: metric.lower_is_better,
        cap: metric.coverage().filter(|_| !metric.lower_is_better),
        rope: plan.reporting.rope(&measured.name),
        by_seed: run.by_seed(&|outcome, seed, record| {
            let dataset = &plan.datasets[outcome.dataset];
            let target = measured.targets[outcome.dataset]?;
            let (data, split) = (&dataset.data, &dataset.splits[outcome.split]);
            let prediction = outcome.prediction(plan, metric, target, seed)?;
            (metric.score(data, target, &split.test, &prediction))
                .or_else(|| metric.score_subspace(data, record.subspace.as_ref()?.view()))
        }),
        noise: vec![ROUNDING; plan.datasets.len()],
        ..Measure::default()
    };
    for (d, dataset) in plan.datasets.iter().enumerate() {
        let Some(target) = measured.targets[d] else {
            measure.by_seed[d].iter_mut().for_each(Vec::clear);
            continue;
        };
        let column = &dataset.data.targets[target];
        if column.kind == TargetKind::Real && has_unit(metric) {
            let largest = column.values.iter().fold(0.0, |most, y| y.abs().max(most));
            measure.noise[d] = CANCELLATION * largest;
        }
        if metric.scores_rows()
            && (dataset.fixed_test || pooled::is_needed(dataset, metric, target))
        {
            let rows = pooled::rows(dataset);
            let of_method = |m: usize| {
                // If tuning chose a candidate without randomness on some split, only the first seed is whole.
                let under = |seed| pooled::prediction(run, d, m, metric, target, seed);
                Vec::from_iter((0..plan.seeds).map_while(under))
            };
            let predictions = Vec::from_iter((0..plan.methods.len()).map(of_method));
            let scores = |data: &_, m: usize| {
                let all = predictions[m].iter();
                Vec::from_iter(all.map(|one| metric.score(data, target, &rows, one)))
            };
            let score = |data: &_, m: usize| mean_over_seeds(&scores(data, m));
            measure.by_seed[d] = (0..plan.methods.len())
                .map(|m| vec![scores(&dataset.data, m)])
                .collect();
            let bootstrap = Bootstrap::new(&dataset.data, &rows, plan.seed);
            measure
                .resamples
                .insert(d, bootstrap.resample(plan.methods.len(), 1, &score));
        }
    }
    measure.values = means_over_seeds(&measure.by_seed);
    measure
}

/// The columns of `fits.csv` that claims can test.
pub fn of_fits(run: Run) -> Vec<Measure> {
    let columns: [fn(&FitReport) -> Option<f64>; 3] = [
        |fit| fit.objective,
        |fit| fit.gap,
        |fit| Some(fit.iterations as f64),
    ];
    let titles = ["Objective", "Duality gap", "Iterations"];
    let mut measures: Vec<Measure> = (FIT_COLUMNS.into_iter().zip(titles).zip(columns))
        .map(|((name, title), column)| Measure {
            name: name.to_owned(),
            title: title.to_owned(),
            slug: name.to_owned(),
            lower_is_better: true,
            rope: run.plan.reporting.rope(name),
            values: run.tabulate(&|_, record| column(&record.fit)),
            // The gap is a share of the objective; the others round in their own digits.
            noise: vec![CANCELLATION * f64::from(name == "gap"); run.plan.datasets.len()],
            ..Measure::default()
        })
        .collect();
    measures.iter_mut().for_each(Measure::equalise_rounding);
    measures
}

fn dataset_info(plan: &Plan, dataset: &PlannedDataset) -> DatasetInfo {
    let weight = |side: fn(&Split) -> &Vec<usize>| -> f64 {
        let rows = dataset.splits.iter().flat_map(side);
        rows.map(|&row| dataset.data.weight(row)).sum()
    };
    let (test, train) = (weight(|split| &split.test), weight(|split| &split.train));
    let fullest = plan.fullest_variant(dataset);
    DatasetInfo {
        name: dataset.name.clone(),
        family: dataset.family.clone(),
        sweep: dataset.sweep.clone(),
        variant_of: fullest.map(str::to_owned),
        full: plan.counterpart(dataset),
        test_ratio: (train > 0.0).then(|| test / train),
        tests_on_training_rows: dataset.splits.iter().any(|split| split.test == split.train),
    }
}
