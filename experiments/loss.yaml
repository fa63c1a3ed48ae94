description: >
  Logistic regression against a linear SVM (squared hinge) as the base learner of one-against-one,
  on up to 300 training rows. Weighted voting takes sigmoid(margin) for a probability, which it is
  only for logistic regression; standard voting uses the sign alone. The last claim was added once
  the other verdicts were known, to tell the loss from the voting.

datasets: [abalone, airfoil, auto-mpg, balance-scale, car, concrete, era, esl, lev, machine,
           maternal-risk, newthyroid, skillcraft, swd, wine-red, wine-white]

protocol:
  split: {holdout: 0.3, repeats: 20}
  train_size: 300

methods:
  - decomposition: oao
    learner: [single-task, mtl-feat]
    loss: [logistic, svm]
    voting: [weighted, standard]
    tune: {gamma: [100, 10, 1, 0.1, 0.01, 0.001]}

metrics: [mae, mze, c-index]

claims:
  - claim: With joint learning and weighted voting, the SVM and logistic regression are within 0.01 in MAE.
    equivalent: [mtl-feat/svm/weighted, mtl-feat/logistic/weighted]
    rope: 0.01
  - claim: With single-task learning and weighted voting, they are within 0.01 in MAE.
    equivalent: [single-task/svm/weighted, single-task/logistic/weighted]
    rope: 0.01
  - claim: With the SVM too, joint learning beats single-task learning.
    beats: [mtl-feat/svm/weighted, single-task/svm/weighted]
  - claim: With joint learning and standard voting, the SVM and logistic regression are within 0.01 in MAE.
    equivalent: [mtl-feat/svm/standard, mtl-feat/logistic/standard]
    rope: 0.01
