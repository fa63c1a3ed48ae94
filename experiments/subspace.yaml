description: >
  Eight ranks along a curve in a known plane among 20 features, drawn eight times. The subspace
  error is 0 when the two leading learned features span that plane, and 0.9 for a random plane.

datasets:
  - &draw {name: draw-1, seed: 1, synthetic: subspace, rows: 2000, features: 20, dimensions: 2, ranks: 8, noise: 0.2}
  - {<<: *draw, name: draw-2, seed: 2}
  - {<<: *draw, name: draw-3, seed: 3}
  - {<<: *draw, name: draw-4, seed: 4}
  - {<<: *draw, name: draw-5, seed: 5}
  - {<<: *draw, name: draw-6, seed: 6}
  - {<<: *draw, name: draw-7, seed: 7}
  - {<<: *draw, name: draw-8, seed: 8}

protocol:
  split: {holdout: 0.3, repeats: 5}
  train_size: [50, 100, 200, 400]

methods:
  - decomposition: oao
    learner: [single-task, mtl-feat]
    tune: {gamma: [100, 10, 1, 0.1, 0.01, 0.001]}

metrics: [subspace-error, mae]

claims:
  - claim: From 400 training rows, MTL-FEAT recovers the plane with a subspace error of 0.05 at most.
    at_most: {method: mtl-feat, value: 0.05}
    at: {train_size: 400}
  - claim: From 100 training rows, MTL-FEAT comes closer to the plane than single-task weights do.
    beats: [mtl-feat, single-task]
    at: {train_size: 100}
  - claim: From 100 training rows, MTL-FEAT has the lower MAE.
    beats: [mtl-feat, single-task]
    metric: mae
    at: {train_size: 100}
