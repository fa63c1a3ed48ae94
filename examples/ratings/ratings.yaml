datasets:
  - {path: ratings.csv, target: stars, user: user, item: film, split: {time: day}}
methods:
  - learner: [factors, boost, majority]
metrics: [rank-rmse, ndcg@5]
