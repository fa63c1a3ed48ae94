methods:
  - {name: auto, learner: auto}          # the others and more, combined
  - {name: factors, learner: factors}    # a few learned features of each user and item
  - {name: boost, learner: boost}        # boosted trees for ranks
  - {name: pom, learner: pom}            # adds up the columns, so all users get the same order
  - {name: majority, learner: majority}  # ignores the columns: the score to beat
  # - {name: mine, python: my_method.py:MyRanker}

metrics: METRICS  # the first decides the answer

claims:
  - claim: The columns say something about the target.
    beats: [auto, majority]
    metric: rps  # judges the probabilities, so it works even where one rank dominates
  - claim: A list of each user's own is better than one order for all.
    beats: [factors, pom]
    metric: ndcg@10  # ranks each user's test rows
