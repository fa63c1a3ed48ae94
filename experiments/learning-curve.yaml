description: >
  The gain from learning one-against-one's tasks jointly, from 25 to 400 training rows, on the
  twelve bundled data sets that have so many.

datasets: [abalone, airfoil, balance-scale, car, concrete, era, lev, maternal-risk, skillcraft, swd,
           wine-red, wine-white]

protocol:
  split: {holdout: 0.3, repeats: 20}
  train_size: [25, 50, 100, 200, 400]

methods:
  - decomposition: oao
    learner: [single-task, mtl-feat]
    tune: {gamma: [100, 10, 1, 0.1, 0.01, 0.001]}

metrics: [mae, mze, c-index]

claims:
  - claim: The gain from joint learning is larger with 50 training rows than with 400.
    gain: {of: mtl-feat, over: single-task, at: {train_size: 50}}
    exceeds: {at: {train_size: 400}}
  - claim: The gain from joint learning is larger with 25 training rows than with 100.
    gain: {of: mtl-feat, over: single-task, at: {train_size: 25}}
    exceeds: {at: {train_size: 100}}
  - claim: With 50 training rows, joint learning beats single-task learning.
    beats: [mtl-feat, single-task]
    at: {train_size: 50}
  - claim: With 400 training rows, joint learning still beats single-task learning.
    beats: [mtl-feat, single-task]
    at: {train_size: 400}
