//! What holds for any scores.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

/// Pairs of scores in tenths, so that ties and zeros are common.
fn scores() -> impl Strategy<Value = Vec<(f64, f64)>> {
    let score = || (0..12).prop_map(|tenths| f64::from(tenths) / 10.0);
    prop::collection::vec((score(), score()), 2..16)
}

fn gains(scores: &[(f64, f64)], change: impl Fn((f64, f64)) -> (f64, f64)) -> Vec<f64> {
    differences(&scores.iter().copied().map(change).collect::<Vec<_>>())
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 64,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn units_and_offsets_move_no_rank(scores in scores(), unit in 1e-6..1e6, offset in -50.0..50.0) {
        let plain = Wilcoxon::test(&gains(&scores, |pair| pair)).unwrap();
        let moved = gains(&scores, |(a, b)| ((a + offset) * unit, (b + offset) * unit));
        let moved = Wilcoxon::test(&moved).unwrap();
        prop_assert_eq!((plain.statistic, plain.p), (moved.statistic, moved.p));
    }

    #[test]
    fn swapping_the_methods_mirrors_every_result(scores in scores()) {
        let both = [gains(&scores, |pair| pair), gains(&scores, |(a, b)| (b, a))];
        let [one, other] = both.each_ref().map(|gains| Wilcoxon::test(gains).unwrap());
        prop_assert_eq!((one.p, one.effect, one.gain.value), (other.p, -other.effect, -other.gain.value));

        let [one, other] = both.each_ref().map(|gains| PairedT::corrected(gains, 0.25).unwrap());
        prop_assert_eq!(one.p(), other.p());
        prop_assert_eq!(one.posterior(0.1).a_better, other.posterior(0.1).b_better);

        let posteriors = bayesian_signed_rank(&both, 0.1);
        prop_assert!((posteriors[0].a_better - posteriors[1].b_better).abs() < 1e-3);
    }

    #[test]
    fn the_t_interval_leaves_out_zero_exactly_when_p_is_small(scores in scores(), lead in 0.0..0.6) {
        let test = PairedT::corrected(&gains(&scores, |(a, b)| (a + lead, b)), 0.1).unwrap();
        let (low, high) = test.gain().interval.unwrap();
        prop_assert_eq!(low > 0.0 || high < 0.0, test.p() < ALPHA);
    }
}
