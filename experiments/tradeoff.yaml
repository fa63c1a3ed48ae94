description: >
  Ranking a shop's items when what is clicked is not what is bought. Each blend of the predicted
  purchases and clicks is one point of a front. Do learned loss weights move that front outwards?
seed: 1

datasets:
  - {name: shop, synthetic: shop, rows: 6000, query_size: 30, conflict: 1}

protocol:
  split: {holdout: 0.3, repeats: 15}

methods:
  - {name: network, learner: network, weighting: [uncertainty, equal, separate]}
  - {name: boost, learner: boost, weighting: [uncertainty, equal, separate]}

metrics: [ndcg@10]
blend: {bought: 1, clicks: [0, 0.5, 1, 1.5, 2, 3, 5, 10, 100]}
rope: 0.002

claims:
  - claim: In the network, uncertainty weights give a better front than equal weights.
    beats: [network/uncertainty, network/equal]
    metric: hypervolume
  - claim: In the network, uncertainty weights give a better front than separate models.
    beats: [network/uncertainty, network/separate]
    metric: hypervolume
  - claim: In boost, uncertainty weights give a better front than equal weights.
    beats: [boost/uncertainty, boost/equal]
    metric: hypervolume
  - claim: In boost, uncertainty weights give a better front than separate models.
    beats: [boost/uncertainty, boost/separate]
    metric: hypervolume
