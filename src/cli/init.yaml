# `rankbench check` shows how this spec is read; `rankbench run` writes its results.
seed: 1

datasets:
  - ENTRIES

protocol:
  split: {holdout: 0.3, repeats: 20}  # or {folds: 10, repeats: 3}, or {column: NAME}
  tune: {folds: 3, metric: mae}       # inner folds, within the training rows
  # train_size: [50, 100, 200]        # a list gives a learning curve

methods:
  - decomposition: oao                # oao (one against one), oaa (against all) or threshold
    learner: [single-task, mtl-feat]  # a list compares: one method for each value
    voting: weighted                  # weighted, standard or posterior
    tune: {gamma: [100, 10, 1, 0.1, 0.01, 0.001]}  # a list under tune is chosen by inner folds
  # - learner: [pom, majority]        # baselines

metrics: [mae, mze, c-index]
