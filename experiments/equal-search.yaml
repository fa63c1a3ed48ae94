description: >
  The thesis's main claim under an equal search. One-against-one's tasks are learned one by one
  (single-task) or jointly (mtl-feat), and both sides try the same 20 settings of gamma and voting
  on the same inner folds, so that neither can owe its result to a grid that suits it.
seed: 1

# The bundled data sets that have 400 training rows.
datasets: [abalone, airfoil, balance-scale, car, concrete, era, lev, maternal-risk, skillcraft, swd,
           wine-red, wine-white]

protocol:
  split: {holdout: 0.3, repeats: 20}
  train_size: [50, 400]
  tune: {folds: 3, metric: mae, trials: 20}

methods:
  - decomposition: oao
    learner: [single-task, mtl-feat]
    tune: {gamma: {log: [0.001, 1000]}, voting: [standard, weighted]}

metrics: [mae, mze, c-index]

claims:
  - claim: With an equal search and 50 training rows, learning the tasks jointly beats learning them one by one.
    beats: [mtl-feat, single-task]
    at: {train_size: 50}
  - claim: With an equal search and 400 training rows, learning the tasks jointly beats learning them one by one.
    beats: [mtl-feat, single-task]
    at: {train_size: 400}
