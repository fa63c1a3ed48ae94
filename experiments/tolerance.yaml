description: >
  The published alternating solver on one-against-one, stopped at a tol from 1e-3 to 1e-7, with
  epsilon 0, gamma 1 and up to 100 training rows. fits.csv has its iterations and its true gap.

datasets: [abalone, airfoil, auto-mpg, balance-scale, car, concrete, era, esl, lev, machine,
           maternal-risk, newthyroid, skillcraft, swd, wine-red, wine-white]

protocol:
  split: {holdout: 0.3, repeats: 20}
  train_size: 100

methods:
  - decomposition: oao
    learner: mtl-feat
    gamma: 1
    solver: alternating
    tol: [1e-3, 1e-4, 1e-5, 1e-6, 1e-7]

metrics: [mae, mze]

claims:
  - claim: Tightening tol from 1e-5 to 1e-6 costs iterations.
    beats: [tol=1e-5, tol=1e-6]
    metric: iterations
    relative: true
  - claim: Tightening tol from 1e-5 to 1e-6 moves the MAE by less than 0.01.
    equivalent: [tol=1e-5, tol=1e-6]
    rope: 0.01
  - claim: Tightening tol from 1e-5 to 1e-7 moves the objective by less than 0.1%.
    equivalent: [tol=1e-5, tol=1e-7]
    metric: objective
    relative: true
    rope: 0.001
  - claim: Even tol 1e-3 is within 0.01 of tol 1e-7 in MAE.
    equivalent: [{tol: 1e-3}, {tol: 1e-7}]
    rope: 0.01
