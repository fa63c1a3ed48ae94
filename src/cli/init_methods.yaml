methods:
  - {name: auto, learner: auto}          # trees, a network and linear models, combined
  - {name: boost, learner: boost}        # boosted trees for ranks
  - {name: bdmt, learner: mtl-feat}      # linear models of each pair of ranks, learned jointly
  - {name: pom, learner: pom}            # ordinal logistic regression
  - {name: majority, learner: majority}  # ignores the columns: the score to beat
  # - {name: mine, python: my_method.py:MyRanker}

metrics: METRICS  # the first decides the answer

claims:
  - claim: The columns say something about the target.
    beats: [auto, majority]
    metric: rps  # judges the probabilities, so it works even where one rank dominates
  - claim: A flexible model is better than ordinal logistic regression.
    beats: [auto, pom]
