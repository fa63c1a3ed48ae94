//! What each method loses on a variant of a file, against the one with the most columns, on the same splits.

use super::analysis::{Analysis, PairedTest, adjust};

pub struct Ablation<'a> {
    pub analysis: &'a Analysis<'a>,
    /// Variant by variant. `a` and `b` are data sets: the variant, and the full one.
    pub changes: Vec<(usize, PairedTest)>,
}

impl<'a> Ablation<'a> {
    pub fn new(analysis: &'a Analysis<'a>) -> Option<Self> {
        let (scores, measure) = (analysis.scores, analysis.measure);
        let mut changes = Vec::new();
        for variants in scores.sources(measure.datasets()) {
            for &m in &analysis.methods {
                let test = |&a: &usize| {
                    let b = scores.datasets[a].full?;
                    Some(PairedTest {
                        a,
                        b,
                        ..PairedTest::within(scores, measure, (a, m), (b, m))?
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
