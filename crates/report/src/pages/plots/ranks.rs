//! The critical-difference diagrams of one measure.

use super::results::MOST_METHODS;
use crate::draw::{CriticalDifference, Plot};
use crate::findings::analysis::Analysis;
use crate::stats::ALPHA;

/// The page shows the one by the test that every verdict uses. Those by Holm's adjustment and by
/// Nemenyi's test, which papers ask for, are only files.
pub fn diagrams(analysis: &Analysis) -> Vec<Plot> {
    let Some(nemenyi) = (analysis.nemenyi).filter(|_| analysis.methods.len() <= 2 * MOST_METHODS)
    else {
        return Vec::new();
    };
    let (measure, ranked) = (analysis.measure, analysis.by_rank());
    let methods: Vec<(String, f64)> = (ranked.iter())
        .filter_map(|&m| Some((analysis.scores.methods[m].clone(), analysis.mean_ranks[m]?)))
        .collect();
    let label = format!(
        "Mean rank in {} on {} data sets (1 is best)",
        measure.title,
        analysis.families.len()
    );
    let plot = |name: &str, test: &str, critical, differ: &dyn Fn(usize, usize) -> bool| {
        let chart = CriticalDifference {
            groups: groups(methods.len(), differ),
            critical,
            label: label.clone(),
            methods: methods.clone(),
        };
        let caption = format!(
            "{label}. A bar joins methods of which {test} tells no two apart at the 5% level."
        );
        Plot::new(format!("{name}-{}", measure.slug), caption, chart)
    };

    let critical = nemenyi.critical_difference();
    let apart = |i: usize, j: usize| methods[j].1 - methods[i].1 >= critical;
    let name = "critical-difference";
    let mut plots = vec![plot(name, "Nemenyi's test", Some(critical), &apart)];
    let pair = |i: usize, j: usize| analysis.compared(ranked[i], ranked[j]);
    if analysis.reference.is_none() {
        let adjusted = |i, j| pair(i, j).is_some_and(|c| c.p_adjusted < ALPHA);
        let test = "Wilcoxon's test with Holm's adjustment";
        plots.push(plot("critical-difference-holm", test, None, &adjusted));
    }
    plots.iter_mut().for_each(|plot| plot.is_file_only = true);
    if analysis.reference.is_none() && analysis.can_test_across() {
        let differ = |i, j| pair(i, j).is_some_and(|c| c.differs());
        let test = "the Wilcoxon signed-rank test";
        plots.push(plot("mean-ranks", test, None, &differ));
    }
    plots
}

/// The longest runs of neighbours in which no two differ, as first and last.
fn groups(count: usize, differ: &dyn Fn(usize, usize) -> bool) -> Vec<(usize, usize)> {
    let mut groups: Vec<(usize, usize)> = Vec::new();
    for first in 0..count {
        let joins = |&next: &usize| (first..next).all(|member| !differ(member, next));
        if let Some(last) = (first + 1..count).take_while(joins).last()
            && groups.last().is_none_or(|group| last > group.1)
        {
            groups.push((first, last));
        }
    }
    groups
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn groups_overlap_and_never_nest() {
        let ranks = [1.5, 2.3, 2.7, 3.5, 5.0];
        assert_eq!(
            groups(5, &|i, j| ranks[j] - ranks[i] >= 1.36),
            [(0, 2), (1, 3)]
        );
    }

    #[test]
    fn a_bar_never_spans_a_pair_that_differs() {
        // Unlike Nemenyi's, tests of pairs can part two neighbours and not those around them.
        assert_eq!(groups(4, &|i, j| (i, j) == (1, 2)), [(0, 1), (2, 3)]);
    }
}
