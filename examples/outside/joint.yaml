description: >
  A multitask method of one's own, with its targets learned together and one by one. Needs
  `pip install scikit-learn`.
datasets:
  - {synthetic: shop, rows: 300}
protocol:
  split: {holdout: 0.3, repeats: 5}
  tune: {trials: 8}

methods:
  - name: together
    python: shared.py:SharedRidge
    joint: true
    tune: {params: {ridge: {log: [0.1, 1000]}, sharing: {log: [0.1, 1000]}}}
  - name: apart
    python: sklearn.linear_model.Ridge
    tune: {params: {alpha: {log: [0.1, 1000]}}}

metrics: [rmse]
