description: >
  Real targets cut into 3 to 20 ranks, on up to 200 training rows: more ranks leave each
  one-against-one task fewer rows. MAE grows with the number of ranks, so gains are relative.

datasets:
  - {bundled: abalone, bins: &bins [3, 5, 10, 20]}
  - {bundled: airfoil, bins: *bins}
  - {bundled: auto-mpg, bins: *bins}
  - {bundled: concrete, bins: *bins}
  - {bundled: machine, bins: *bins}
  # Five data sets are too few for a signed-rank test, so three more rank another column.
  - {name: skillcraft-apm, bundled: skillcraft, target: APM, drop: [LeagueIndex], bins: *bins}
  - {name: wine-red-alcohol, bundled: wine-red, target: alcohol, drop: [quality], bins: *bins}
  - {name: wine-white-alcohol, bundled: wine-white, target: alcohol, drop: [quality], bins: *bins}

protocol:
  split: {holdout: 0.3, repeats: 20}
  train_size: 200

methods:
  - decomposition: oao
    learner: [single-task, mtl-feat]
    tune: {gamma: [100, 10, 1, 0.1, 0.01, 0.001]}

metrics: [mae, c-index]

claims:
  - claim: The relative gain from joint learning is larger with 20 ranks than with 3.
    gain: {of: mtl-feat, over: single-task, at: {bins: 20}}
    exceeds: {at: {bins: 3}}
    relative: true
  - claim: The relative gain from joint learning is larger with 10 ranks than with 5.
    gain: {of: mtl-feat, over: single-task, at: {bins: 10}}
    exceeds: {at: {bins: 5}}
    relative: true
  - claim: With 20 ranks, joint learning beats single-task learning.
    beats: [mtl-feat, single-task]
    at: {bins: 20}
