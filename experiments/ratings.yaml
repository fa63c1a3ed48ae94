description: >
  Do users learned jointly beat users learned alone, as their rows grow few? In each of eight simulated clubs, 20 users
  rate 80 of 100 items, and their tastes differ along two directions of the items' ten traits. Alone, each user gets a
  ridge regression on the traits and on the items' mean ratings. Training has 4, 8, 16 or 64 rows for each user.
seed: 1

x-club: &club {synthetic: ratings, users: 20, items: 100, rows: 1600, features: 10, dimensions: 2, task: user}

datasets:
  - {<<: *club, name: club1, seed: 1}
  - {<<: *club, name: club2, seed: 2}
  - {<<: *club, name: club3, seed: 3}
  - {<<: *club, name: club4, seed: 4}
  - {<<: *club, name: club5, seed: 5}
  - {<<: *club, name: club6, seed: 6}
  - {<<: *club, name: club7, seed: 7}
  - {<<: *club, name: club8, seed: 8}

protocol:
  split: {holdout: 0.2, repeats: 3}
  train_size: [80, 160, 320, 1280]

methods:
  - {name: factors, learner: factors}
  - {name: mtl-feat, learner: mtl-feat, loss: squared}
  - {name: alone, learner: single-task, loss: squared}

metrics: [mae, ndcg@10]

claims:
  - claim: With 8 rows each, users learned jointly by factors beat users learned alone.
    beats: [factors, alone]
    at: {train_size: 160}
  - claim: With 8 rows each, factors also give each user a better list.
    beats: [factors, alone]
    metric: ndcg@10
    at: {train_size: 160}
  - claim: With 64 rows each, factors still beat users learned alone.
    beats: [factors, alone]
    at: {train_size: 1280}
  - claim: The gain from factors is larger with 8 rows for each user than with 64.
    gain: {of: factors, over: alone, at: {train_size: 160}}
    exceeds: {at: {train_size: 1280}}
  - claim: With 8 rows each, users as the tasks of MTL-FEAT beat users learned alone.
    beats: [mtl-feat, alone]
    at: {train_size: 160}
