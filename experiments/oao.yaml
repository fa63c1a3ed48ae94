description: >
  One-against-one ranking with its binary tasks learned one by one (single-task) or jointly
  (mtl-feat), under standard and weighted voting.
seed: 1

datasets:
  - era
  - esl
  - lev
  - swd
  - balance-scale
  - car
  - newthyroid
  - wine-red
  - wine-white
  - maternal-risk
  - skillcraft
  - abalone
  - machine
  - auto-mpg
  - concrete
  - airfoil

protocol:
  split: {holdout: 0.3, repeats: 30}
  tune: {folds: 3, metric: mae}

methods:
  - decomposition: oao
    learner: [single-task, mtl-feat]
    voting: [standard, weighted]
    tune: {gamma: [100, 10, 1, 0.1, 0.01, 0.001]}

metrics: [mae, mze, c-index]

claims:
  - claim: With weighted voting, learning the tasks jointly beats learning them one by one.
    beats: [mtl-feat/weighted, single-task/weighted]
  - claim: With standard voting, learning the tasks jointly beats learning them one by one.
    beats: [mtl-feat/standard, single-task/standard]
