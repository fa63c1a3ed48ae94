description: >
  A method of one's own, by itself and in a stack. Needs `pip install scikit-learn`.
datasets: [esl, newthyroid]
protocol:
  split: {holdout: 0.3, repeats: 5}

methods:
  - name: bdmt
  - &neighbours
    name: neighbours
    python: neighbours.py:MedianOfNeighbours
    tune: {params: {k: [3, 9, 27]}}
  - name: stack
    learner: stack
    members: [{name: bdmt}, *neighbours]

metrics: [mae, rps]
