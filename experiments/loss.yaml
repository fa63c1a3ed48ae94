description: >
  Logistic regression against a linear SVM (squared hinge) as the base learner of one-against-one,
  on up to 300 training rows.

datasets: [abalone, airfoil, auto-mpg, balance-scale, car, concrete, era, esl, lev, machine,
           maternal-risk, newthyroid, skillcraft, swd, wine-red, wine-white]

protocol:
  split: {holdout: 0.3, repeats: 20}
  train_size: 300

methods:
  - decomposition: oao
    learner: [single-task, mtl-feat]
    loss: [logistic, svm]
    tune: {gamma: [100, 10, 1, 0.1, 0.01, 0.001]}

metrics: [mae, mze, c-index]

claims:
  - claim: With joint learning, the SVM and logistic regression are within 0.01 in MAE.
    equivalent: [mtl-feat/svm, mtl-feat/logistic]
    rope: 0.01
  - claim: With single-task learning, the SVM and logistic regression are within 0.01 in MAE.
    equivalent: [single-task/svm, single-task/logistic]
    rope: 0.01
  - claim: With the SVM too, joint learning beats single-task learning.
    beats: [mtl-feat/svm, single-task/svm]
