use super::*;
use crate::dataset::BUNDLED;

fn bundled(name: &str, change: impl FnOnce(&mut Source)) -> Dataset {
    let mut source = Source::new(Origin::Bundled(name.into()));
    change(&mut source);
    let loaded = load(&source).unwrap();
    assert_eq!(loaded.warnings, [""; 0]);
    loaded.data
}

fn rank_sizes(data: &Dataset) -> Vec<usize> {
    let target = &data.targets[0];
    let size = |rank| {
        target
            .values
            .iter()
            .filter(|&&value| value == rank as f64)
            .count()
    };
    (0..target.labels.len()).map(size).collect()
}

/// Counted with pandas; the bins come from NumPy's `quantile` and `searchsorted`.
#[test]
fn each_set_has_its_features_and_its_rows_in_each_rank() {
    let expected: [(usize, &[usize]); 16] = [
        (8, &[448, 391, 568, 689, 634, 487, 267, 329, 364]),
        (5, &[151, 150, 150, 150, 151, 150, 150, 150, 150, 151]),
        (5, &[52, 35, 37, 36, 36, 40, 38, 39, 39, 40]),
        (4, &[288, 49, 288]),
        (6, &[1210, 384, 69, 65]),
        (8, &[104, 102, 103, 103, 103, 103, 103, 103, 103, 103]),
        (4, &[92, 142, 181, 172, 158, 118, 88, 31, 18]),
        (4, &[2, 12, 38, 100, 116, 135, 62, 19, 4]),
        (4, &[93, 280, 403, 197, 27]),
        (6, &[22, 23, 24, 17, 24, 15, 21, 22, 20, 21]),
        (6, &[406, 336, 272]),
        (5, &[30, 150, 35]),
        (18, &[167, 347, 553, 811, 806, 621, 35, 55]),
        (10, &[32, 352, 399, 217]),
        (11, &[10, 53, 681, 638, 199, 18]),
        (11, &[20, 163, 1457, 2198, 880, 175, 5]),
    ];
    for (set, (features, sizes)) in BUNDLED.iter().zip(expected) {
        let data = bundled(set.name, |_| {});
        assert_eq!(
            (data.frame.columns.len(), &rank_sizes(&data)[..]),
            (features, sizes),
            "{}",
            set.name
        );
    }
}

#[test]
fn a_spec_may_change_the_ranks() {
    assert_eq!(
        rank_sizes(&bundled("airfoil", |source| source.bins = Some(2))),
        [752, 751]
    );
    let merged = bundled("esl", |source| {
        source.levels = vec![(None, ranks("1+2+3,4,5,6,7+8+9"))]
    });
    assert_eq!(rank_sizes(&merged), [52, 100, 116, 135, 85]);
}

#[test]
fn the_usual_bins_apply_only_to_the_usual_target_as_an_ordinal_one() {
    let abalone = |kind| {
        bundled("abalone", |source| {
            source.targets = vec![("rings".into(), kind), ("sex".into(), TargetKind::Class)];
            source.drop = vec!["height".into()];
        })
    };
    let real = abalone(TargetKind::Real);
    assert_eq!(
        (real.frame.columns.len(), real.targets[0].values[0]),
        (6, 15.0)
    );
    assert_eq!(real.targets[1].labels, ["F", "I", "M"]);
    assert_eq!(abalone(TargetKind::Ordinal).targets[0].labels.len(), 9);
}
