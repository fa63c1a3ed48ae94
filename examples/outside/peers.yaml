description: >
  BDMT beside methods from other packages: LightGBM and mord in Python, and MASS::polr in R.
  Needs `pip install lightgbm scikit-learn mord`, and R with MASS.
datasets: [era, esl, lev, swd, wine-red]
protocol:
  split: {holdout: 0.3, repeats: 5}

methods:
  - name: bdmt
  - name: lightgbm
    python: lightgbm.LGBMRegressor
    params: {n_estimators: 100, learning_rate: 0.05}
    tune: {params: {num_leaves: [7, 31]}}
  - name: mord
    python: mord.LogisticAT
    tune: {params: {alpha: [10, 1, 0.1]}}
  - name: polr
    command: [Rscript, polr.R]
    params: {method: logistic}
    timeout: 120

metrics: [mae, mze, c-index]
