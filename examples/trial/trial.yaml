datasets:
  - path: trial.csv
    target: severity
    levels: [none, mild, moderate, severe]
    group: patient
    reference: {drug: placebo}
methods:
  - name: mixed
    learner: pom
    gamma: 0
    random: patient
    splines: {week: 2}
    interactions: [[drug, week]]
  - {name: straight, learner: pom, gamma: 0, random: patient}
metrics: [rps]
claims:
  - claim: A curve for each arm predicts new patients better than one line.
    beats: [mixed, straight]
    every: dataset
