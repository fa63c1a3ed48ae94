//! What each method loses on a variant of a file, against the fullest one on the same splits.

use super::analysis::{Analysis, Comparison, adjust};

pub struct Ablation<'a> {
    pub analysis: &'a Analysis<'a>,
    /// Variant by variant. `a` and `b` are data sets: the variant, and the fullest.
    pub changes: Vec<(usize, Comparison)>,
}

impl<'a> Ablation<'a> {
    pub fn new(analysis: &'a Analysis<'a>) -> Option<Self> {
        let (scores, measure) = (analysis.scores, analysis.measure);
        let mut changes = Vec::new();
        for variants in scores.sources(measure.datasets()) {
            for &m in &analysis.methods {
                let test = |&a: &usize| {
                    let b = scores.datasets[a].full?;
                    Some(Comparison {
                        a,
                        b,
                        ..Comparison::within(scores, measure, (a, m), (b, m))?
                    })
                };
                changes.extend(
                    adjust(variants.iter().filter_map(test))
                        .into_iter()
                        .map(|c| (m, c)),
                );
            }
        }
        changes.sort_by_key(|(m, change)| (change.a, *m));
        (!changes.is_empty()).then_some(Self { analysis, changes })
    }
}
