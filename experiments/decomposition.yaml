description: >
  Each of the three decompositions, with its binary tasks learned one by one (single-task) or
  jointly (mtl-feat), on up to 300 training rows.

datasets: [abalone, airfoil, auto-mpg, balance-scale, car, concrete, era, esl, lev, machine,
           maternal-risk, newthyroid, skillcraft, swd, wine-red, wine-white]

protocol:
  split: {holdout: 0.3, repeats: 20}
  train_size: 300

methods:
  - decomposition: [oaa, oao, threshold]
    learner: [single-task, mtl-feat]
    tune: {gamma: [100, 10, 1, 0.1, 0.01, 0.001]}

metrics: [mae, mze, c-index]

claims:
  - claim: Averaged over the decompositions, learning the tasks jointly beats learning them one by one.
    beats: [{learner: mtl-feat}, {learner: single-task}]
  - claim: On one-against-one, joint learning beats single-task learning.
    beats: [oao/mtl-feat, oao/single-task]
  - claim: On one-against-all, joint learning beats single-task learning.
    beats: [oaa/mtl-feat, oaa/single-task]
  - claim: On threshold tasks, joint learning beats single-task learning.
    beats: [threshold/mtl-feat, threshold/single-task]
  - claim: One-against-one gains more from joint learning than one-against-all does.
    gain: {of: oao/mtl-feat, over: oao/single-task}
    exceeds: {of: oaa/mtl-feat, over: oaa/single-task}
  - claim: One-against-one gains more from joint learning than the threshold decomposition does.
    gain: {of: oao/mtl-feat, over: oao/single-task}
    exceeds: {of: threshold/mtl-feat, over: threshold/single-task}
  - claim: With joint learning, one-against-one beats the threshold decomposition.
    beats: [oao/mtl-feat, threshold/mtl-feat]
