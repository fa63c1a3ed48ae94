description: >
  What each part of `boost` and `auto` is worth, on the bundled data sets that had no part in
  choosing their defaults.
seed: 1

datasets: [abalone, auto-mpg, balance-scale, car, esl, newthyroid, swd, wine-red]

protocol:
  split: {holdout: 0.3, repeats: 10}

methods:
  - {name: boost, learner: boost}
  - {name: separate-trees, learner: boost, trees: separate}
  - {name: unsmoothed, learner: boost, smoothing: 0}
  - {name: auto, learner: auto}
  # The other kinds of member that auto has.
  - {name: forest, learner: forest}
  - {name: network, learner: network}
  - {name: kernel, learner: pom, kernel: rbf, landmarks: 150, width: 0.3, tune: {gamma: [0.1, 0.01, 0.001]}}
  - {name: linear, learner: pom}

metrics: [mae, rps]

claims:
  - claim: Shared trees have a lower MAE than a separate booster for each threshold.
    beats: [boost, separate-trees]
    relative: true
  - claim: Shared trees give better probabilities than a separate booster for each threshold.
    beats: [boost, separate-trees]
    metric: rps
    relative: true
  - claim: Smoothing the steps of neighbouring thresholds lowers the MAE.
    beats: [boost, unsmoothed]
    relative: true
  - claim: Smoothing the steps of neighbouring thresholds gives better probabilities.
    beats: [boost, unsmoothed]
    metric: rps
    relative: true
  - claim: auto has a better mean rank than each kind of member.
    outranks: {method: auto, others: [boost, forest, network, kernel, linear]}
  - {claim: auto beats boost., beats: [auto, boost], relative: true}
  - {claim: auto beats the forest., beats: [auto, forest], relative: true}
  - {claim: auto beats the network., beats: [auto, network], relative: true}
  - {claim: auto beats the kernel model., beats: [auto, kernel], relative: true}
  - {claim: auto beats the linear model., beats: [auto, linear], relative: true}
