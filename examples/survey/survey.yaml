datasets:
  - path: survey.csv
    target: rating
    levels: [poor, fair, good, excellent]
    group: clinic
    weight: weight
    reference: {insurance: public}
methods:
  - {name: proportional, learner: pom, gamma: 0}
  - {name: partial, learner: pom, gamma: 0, free: [insurance]}
metrics: [rps]
claims:
  - claim: A slope of insurance for each threshold predicts better.
    beats: [partial, proportional]
    every: dataset
