//! The plots that compare methods on one measure.

use super::outliers;
use crate::draw::{Axis, Dot, Dots, Intervals, Plot, Scatter, ScatterPanel};
use crate::findings::analysis::{Analysis, PairedTest};
use crate::stats::{Estimate, WinTieLoss};

const MOST_PAIRS: usize = 4;
pub const MOST_METHODS: usize = 24;
const MOST_PANELS: usize = 48;

/// A method, and the one that its gain is measured over.
pub type MethodPair = (usize, usize);

/// The few pairs worth a plot: those that differ in the learner alone, or else the best method
/// with the next best. `traits` tell each method from the others; a table of scores has none.
pub fn featured_pairs(analysis: &Analysis, traits: &[&[(String, String)]]) -> Vec<MethodPair> {
    let learner_alone = |&(a, b): &MethodPair| {
        let (Some(a), Some(b)) = (traits.get(a), traits.get(b)) else {
            return false;
        };
        let mut differing = a
            .iter()
            .filter(|t| !b.contains(t))
            .chain(b.iter().filter(|t| !a.contains(t)))
            .peekable();
        differing.peek().is_some() && differing.all(|(key, _)| key == "learner")
    };
    let ranked = outliers::inliers(analysis);
    let mut methods = ranked.clone();
    methods.sort_unstable();
    let methods = &methods;
    let all = (0..methods.len()).flat_map(|a| (0..a).map(move |b| (methods[a], methods[b])));
    let pairs: Vec<MethodPair> = all.filter(learner_alone).collect();
    if (1..=MOST_PAIRS).contains(&pairs.len()) {
        return pairs;
    }
    ranked
        .iter()
        .skip(1)
        .take(MOST_PAIRS - 1)
        .map(|&other| (ranked[0], other))
        .collect()
}

pub fn pair_names(analysis: &Analysis, pairs: &[MethodPair]) -> Vec<String> {
    let names = &analysis.scores.methods;
    let name = |&(a, b): &MethodPair| format!("{} over {}", names[a], names[b]);
    pairs.iter().map(name).collect()
}

/// Keeps the first `most` data sets, and says so if there were more.
pub fn truncate_datasets<T>(datasets: &mut Vec<T>, most: usize) -> String {
    let note = format!(" Only the first {most} data sets are shown.");
    let note = (datasets.len() > most).then_some(note);
    datasets.truncate(most);
    note.unwrap_or_default()
}

/// The methods that fit in one plot, in their own order, and a sentence if that is not all.
pub fn shown_methods(analysis: &Analysis) -> (Vec<usize>, String) {
    let mut methods = analysis.by_rank();
    let cut = (methods.len() > MOST_METHODS)
        .then(|| format!(" Only the {MOST_METHODS} methods of best mean rank are shown."));
    methods.truncate(MOST_METHODS);
    methods.sort_unstable();
    (methods, cut.unwrap_or_default())
}

/// The data sets that fit in one plot, and a sentence if that is not all.
pub fn shown_datasets(analysis: &Analysis) -> (Vec<usize>, String) {
    let all: Vec<usize> = analysis.measure.datasets().collect();
    let families = analysis.scores.families(all.iter().copied());
    let (mut datasets, mut note) = (all, String::new());
    if datasets.len() > MOST_PANELS / 2 && families.len() < datasets.len() {
        datasets = families
            .iter()
            .filter_map(|family| family.last().copied())
            .collect();
        note += " Only the last value of each sweep is shown.";
    }
    note += &truncate_datasets(&mut datasets, MOST_PANELS);
    (datasets, note)
}

pub fn comparison(analysis: &Analysis) -> Plot {
    let (scores, measure) = (analysis.scores, analysis.measure);
    let ((methods, fewer_methods), (datasets, fewer_datasets)) =
        (shown_methods(analysis), shown_datasets(analysis));
    let panel = |&d: &usize| {
        let behind = outliers::on(analysis, d, &methods);
        let dot = |m: &usize| {
            Some(Dot {
                estimate: measure.spread(d, *m)?,
                off_scale: behind.contains(m),
            })
        };
        (
            scores.datasets[d].name.clone(),
            methods.iter().map(dot).collect::<Vec<_>>(),
        )
    };
    let panels: Vec<_> = datasets.iter().map(panel).collect();
    let arrows = match (panels.iter().flat_map(|(_, dots)| dots).flatten()).any(|dot| dot.off_scale)
    {
        true => " An arrow points to a mean far off the scale.",
        false => "",
    };
    let chart = Dots {
        axis: Axis::linear(measure.heading()),
        rows: methods.iter().map(|&m| scores.methods[m].clone()).collect(),
        panels,
    };
    let bars = match datasets.iter().any(|&d| measure.values[d][0].len() > 1) {
        true => ": the mean, and one standard deviation over the splits",
        false => "",
    };
    let caption = format!(
        "{} on each data set{bars}.{arrows}{fewer_methods}{fewer_datasets}",
        measure.title
    );
    Plot::new(format!("comparison-{}", measure.slug), caption, chart)
}

fn gain_in(comparisons: &[PairedTest], (a, b): MethodPair) -> Option<Estimate> {
    PairedTest::find(comparisons, a, b).map(|comparison| comparison.gain)
}

pub fn gains(analysis: &Analysis, pairs: &[MethodPair]) -> Option<Plot> {
    let (measure, (datasets, fewer)) = (analysis.measure, shown_datasets(analysis));
    let gain = |d: usize, (a, b): MethodPair| {
        let untested = || {
            Some(Estimate::point(
                measure.signed_score(measure.mean(d, a)?)
                    - measure.signed_score(measure.mean(d, b)?),
            ))
        };
        gain_in(&analysis.within[d], (a, b)).or_else(untested)
    };
    let row = |&d: &usize| {
        (
            analysis.scores.datasets[d].name.clone(),
            pairs.iter().map(|&pair| gain(d, pair)).collect(),
        )
    };
    pairs.first()?;
    let mut chart = Intervals {
        axis: Axis::linear(format!(
            "Gain in {} (positive favours the first method)",
            measure.title
        )),
        legend: pair_names(analysis, pairs),
        rows: datasets.iter().map(row).collect(),
        reference: Some(0.0),
        ..Intervals::default()
    };
    let tested = datasets.iter().any(|&d| !analysis.within[d].is_empty());
    let bars = match tested {
        true => format!(
            ", with its 95% interval by the {}",
            measure.test_name(datasets.iter().copied())
        ),
        false => String::new(),
    };
    let mut caption = format!(
        "The mean gain in {} on each data set{bars}.{fewer}",
        measure.title
    );
    if !analysis.across.is_empty() {
        chart.add_total(
            pairs
                .iter()
                .map(|&pair| gain_in(&analysis.across, pair))
                .collect(),
        );
        caption += " The last row is the Hodges-Lehmann estimate across all data sets.";
    }
    Some(Plot::new(format!("gain-{}", measure.slug), caption, chart))
}

/// A point for each data set, or for each split of the only one.
pub fn scatter(analysis: &Analysis, pairs: &[MethodPair]) -> Option<Plot> {
    let (scores, measure) = (analysis.scores, analysis.measure);
    let datasets: Vec<usize> = measure.datasets().collect();
    let families = scores.sources(datasets.iter().copied());
    let panel = |&(a, b): &MethodPair| {
        let point = |family: &Vec<usize>| {
            let means = measure
                .family_mean(family, b)
                .zip(measure.family_mean(family, a))?;
            Some((scores.datasets[family[0]].source().to_owned(), means))
        };
        let points: Vec<(String, (f64, f64))> = match datasets[..] {
            [only] => (measure.values[only][b].iter().zip(&measure.values[only][a]))
                .filter_map(|(x, y)| Some((String::new(), x.zip(*y)?)))
                .collect(),
            _ => families.iter().filter_map(point).collect(),
        };
        let WinTieLoss { wins, ties, losses } =
            WinTieLoss::of(&measure.gains(points.iter().map(|(_, (x, y))| (*y, *x))));
        let (above, below) = if measure.lower_is_better {
            (losses, wins)
        } else {
            (wins, losses)
        };
        let title = format!("{above} above, {ties} on, {below} below");
        ScatterPanel {
            x: scores.methods[b].clone(),
            y: scores.methods[a].clone(),
            title,
            points,
        }
    };
    // One point says no more than the table does.
    let points = match datasets[..] {
        [only] => measure.values[only][0].len(),
        _ => families.len(),
    };
    pairs.first().filter(|_| points > 1)?;
    let (unit, side) = (
        match datasets.len() {
            1 => "split",
            all if all == families.len() => "data set",
            _ => "data set, averaged over its variants",
        },
        if measure.lower_is_better {
            "Below"
        } else {
            "Above"
        },
    );
    Some(Plot::new(
        format!("scatter-{}", measure.slug),
        format!(
            "{} with a point for each {unit}. {side} the diagonal, the method on the vertical axis is better.",
            measure.title
        ),
        Scatter {
            label: measure.heading(),
            panels: pairs.iter().map(panel).collect(),
        },
    ))
}
