description: >
  The three ways to turn jointly learned binary tasks into a rank, on up to 300 training rows.
  One-against-all is left out, since its standard and weighted votes always agree.

datasets: [abalone, airfoil, auto-mpg, balance-scale, car, concrete, era, esl, lev, machine,
           maternal-risk, newthyroid, skillcraft, swd, wine-red, wine-white]

protocol:
  split: {holdout: 0.3, repeats: 20}
  train_size: 300

methods:
  - decomposition: [oao, threshold]
    learner: mtl-feat
    voting: [standard, weighted, posterior]
    tune: {gamma: [100, 10, 1, 0.1, 0.01, 0.001]}

metrics: [mae, mze, c-index]

claims:
  - claim: On one-against-one, weighted voting beats standard voting.
    beats: [oao/weighted, oao/standard]
  - claim: On one-against-one, the posterior median has a lower MAE than weighted voting.
    beats: [oao/posterior, oao/weighted]
  - claim: On one-against-one, the expected rank orders the rows better than weighted voting does.
    beats: [oao/posterior, oao/weighted]
    metric: c-index
  - claim: On threshold tasks, standard and weighted voting are within 0.01 in MAE.
    equivalent: [threshold/standard, threshold/weighted]
    rope: 0.01
