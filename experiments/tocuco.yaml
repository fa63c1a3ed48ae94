description: >
  The protocol of the TOC-UCO benchmark on the eleven of its data sets that are bundled, beside its
  published figures. The partitions differ from the paper's, so expect agreement only within
  sampling error.
seed: 1

datasets:
  - balance-scale
  - newthyroid
  - car
  - swd
  - lev
  - {bundled: esl, levels: [[1, 2, 3], 4, 5, 6, 7, [8, 9]]}
  - era
  # The benchmark lets copies of a row straddle its splits, so its figures gain from that too.
  - {bundled: wine-red, levels: [[3, 4], 5, 6, 7, 8], copies: apart}
  # TOC-UCO does not publish its cuts of these three. They are inferred from its class shares.
  - {bundled: abalone, edges: [7, 8, 9, 10, 11, 12, 13, 14]}
  - {bundled: machine, edges: [80, 185, 277]}
  - {bundled: concrete, edges: [16.28, 21.92, 27.94, 33.77, 38.61, 43.26, 48.68, 54.1, 60.2]}

protocol:
  split: {holdout: 0.3, repeats: 30}
  tune: {folds: 3, metric: rps}

methods:
  - {name: logistic-at, learner: logistic-at, balanced: true}
  - {name: bdmt, decomposition: oao, learner: mtl-feat, voting: weighted}
  # docs/published.md gives the reasons for this design.
  - name: flagship
    decomposition: threshold
    learner: mtl-feat
    voting: posterior
    balanced: true
    tune:
      - {gamma: [3, 1, 0.3, 0.1, 0.03, 0.01]}
      - {kernel: rbf, landmarks: 200, width: 0.05, gamma: [1e-2, 3e-3, 1e-3, 3e-4, 1e-4, 1e-5, 1e-6, 1e-7]}
      - {kernel: rbf, landmarks: 200, width: 0.5, gamma: [0.1, 0.03, 0.01]}
  - {name: auto, learner: auto, balanced: true}

metrics: [amae, mae, mze, rps]

published:
  source: TOC-UCO (Ayllón-Gavilán et al., Neurocomputing 2026; github.com/ayrna/tocuco)
  note: The published figures are means over other partitions of the same data sets.
  metric: amae
  methods: [LogAT, LogIT, MLP, MLP-CLM, MLP-T, OEAB, Ridge, XGBoost]
  scores:
    balance-scale: [0.094, 0.094, 0.023, 0.031, 0.084, 0.042, 0.314, 0.311]
    newthyroid: [0.033, 0.034, 0.033, 0.034, 0.031, 0.046, 0.095, 0.080]
    car: [0.119, 0.124, 0.007, 0.039, 0.025, 0.003, 0.220, 0.011]
    swd: [0.513, 0.526, 0.542, 0.489, 0.558, 0.593, 0.574, 0.491]
    lev: [0.567, 0.560, 0.522, 0.533, 0.573, 0.623, 0.841, 0.553]
    esl: [0.330, 0.308, 0.330, 0.333, 0.344, 0.366, 0.896, 0.374]
    era: [1.346, 1.287, 1.934, 1.818, 2.254, 1.376, 1.954, 1.554]
    wine-red: [0.730, 0.689, 0.855, 0.750, 0.832, 0.738, 0.792, 0.660]
    abalone: [1.517, 1.476, 1.468, 1.421, 1.476, 1.413, 1.783, 1.597]
    machine: [0.310, 0.311, 0.337, 0.335, 0.368, 0.366, 0.528, 0.385]
    concrete: [1.341, 1.338, 0.812, 0.797, 0.842, 0.677, 1.843, 0.828]

claims:
  - claim: The flagship has a better mean AMAE rank than each of the eight published methods.
    outranks: {method: flagship, others: published}
  - claim: Balanced all-threshold regression reproduces the published LogAT within sampling error.
    near: {method: logistic-at, published: LogAT}
  - claim: The flagship has a lower AMAE than balanced all-threshold regression on the same splits.
    beats: [flagship, logistic-at]
  - claim: auto has a better mean AMAE rank than each of the eight published methods.
    outranks: {method: auto, others: published}
  - claim: auto has a lower AMAE than the flagship on the same splits.
    beats: [auto, flagship]
