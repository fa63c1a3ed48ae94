description: >
  BDMT beside the classical linear baselines, and beside its own solver on threshold tasks. Every
  penalty is tuned over the same grid by the same inner folds.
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
  split: {holdout: 0.3, repeats: 20}
  train_size: 1000
  tune: {folds: 3, metric: mae}

methods:
  - {name: bdmt, decomposition: oao, learner: mtl-feat, voting: weighted}
  - {name: bdmt-posterior, decomposition: oao, learner: mtl-feat, voting: posterior}
  - {name: threshold-posterior, decomposition: threshold, learner: mtl-feat, voting: posterior}
  - learner: [pom, logistic-at, multinomial, ridge, rank-svm, majority]

metrics: [mae, mze, c-index]

claims:
  - claim: BDMT has a lower MAE than multinomial regression, which ignores the order of the ranks.
    beats: [bdmt, multinomial]
  - claim: BDMT has a lower MAE than proportional odds.
    beats: [bdmt, pom]
  - claim: With posterior voting, BDMT has a lower MAE than proportional odds.
    beats: [bdmt-posterior, pom]
  - claim: Threshold tasks that are learned jointly have a lower MAE than those that share one weight vector.
    beats: [threshold-posterior, logistic-at]
