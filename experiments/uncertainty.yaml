description: >-
  Four ways to weigh the losses of one network's targets, with and without standardised targets.
  Each data set has a class or ordinal target, a real one in small units and one in large units.
seed: 1

datasets:
  - {name: shop, synthetic: shop, rows: 4000}  # noise: 0.03 on clicks, 300 on seconds
  - {bundled: skillcraft, targets: {LeagueIndex: ordinal, NumberOfPACs: real, APM: real}}
  - {bundled: abalone, targets: {sex: class, shell_weight: real, rings: real}}

protocol:
  split: {holdout: 0.3, repeats: 15}
  tune: {folds: 3, metric: rmse}

methods:
  - {name: uncertainty, learner: network, weighting: uncertainty}
  - {name: equal, learner: network, weighting: equal}
  - {name: separate, learner: network, weighting: separate}
  # A 3 by 3 grid over the two real targets. Each data set reads the names that it has.
  - name: grid
    learner: network
    tune:
      weighting:
        - {clicks: 0.1, NumberOfPACs: 0.1, shell_weight: 0.1, seconds: 0.1, APM: 0.1, rings: 0.1}
        - {clicks: 0.1, NumberOfPACs: 0.1, shell_weight: 0.1, seconds: 1, APM: 1, rings: 1}
        - {clicks: 0.1, NumberOfPACs: 0.1, shell_weight: 0.1, seconds: 10, APM: 10, rings: 10}
        - {clicks: 1, NumberOfPACs: 1, shell_weight: 1, seconds: 0.1, APM: 0.1, rings: 0.1}
        - {clicks: 1, NumberOfPACs: 1, shell_weight: 1, seconds: 1, APM: 1, rings: 1}
        - {clicks: 1, NumberOfPACs: 1, shell_weight: 1, seconds: 10, APM: 10, rings: 10}
        - {clicks: 10, NumberOfPACs: 10, shell_weight: 10, seconds: 0.1, APM: 0.1, rings: 0.1}
        - {clicks: 10, NumberOfPACs: 10, shell_weight: 10, seconds: 1, APM: 1, rings: 1}
        - {clicks: 10, NumberOfPACs: 10, shell_weight: 10, seconds: 10, APM: 10, rings: 10}

  - {name: uncertainty-unscaled, learner: network, weighting: uncertainty, scale_targets: false}
  - {name: equal-unscaled, learner: network, weighting: equal, scale_targets: false}
  - {name: separate-unscaled, learner: network, weighting: separate, scale_targets: false}
  # In the targets' own units the grid must span the units too.
  - name: grid-unscaled
    learner: network
    scale_targets: false
    tune:
      weighting:
        - {clicks: 1e-4, NumberOfPACs: 1e-4, shell_weight: 1e-4, seconds: 1e-4, APM: 1e-4, rings: 1e-4}
        - {clicks: 1e-4, NumberOfPACs: 1e-4, shell_weight: 1e-4, seconds: 1, APM: 1, rings: 1}
        - {clicks: 1e-4, NumberOfPACs: 1e-4, shell_weight: 1e-4, seconds: 1e4, APM: 1e4, rings: 1e4}
        - {clicks: 1, NumberOfPACs: 1, shell_weight: 1, seconds: 1e-4, APM: 1e-4, rings: 1e-4}
        - {clicks: 1, NumberOfPACs: 1, shell_weight: 1, seconds: 1, APM: 1, rings: 1}
        - {clicks: 1, NumberOfPACs: 1, shell_weight: 1, seconds: 1e4, APM: 1e4, rings: 1e4}
        - {clicks: 1e4, NumberOfPACs: 1e4, shell_weight: 1e4, seconds: 1e-4, APM: 1e-4, rings: 1e-4}
        - {clicks: 1e4, NumberOfPACs: 1e4, shell_weight: 1e4, seconds: 1, APM: 1, rings: 1}
        - {clicks: 1e4, NumberOfPACs: 1e4, shell_weight: 1e4, seconds: 1e4, APM: 1e4, rings: 1e4}

metrics: [rmse, log-loss, auc, mae, rps]

claims:
  - claim: In the targets' own units, learned weights beat equal ones on clicks (shop).
    beats: [uncertainty-unscaled, equal-unscaled]
    metric: rmse:clicks
    datasets: [shop]
  - claim: In the targets' own units, learned weights beat equal ones on NumberOfPACs (skillcraft).
    beats: [uncertainty-unscaled, equal-unscaled]
    metric: rmse:NumberOfPACs
    datasets: [skillcraft]
  - claim: In the targets' own units, learned weights beat equal ones on shell weight (abalone).
    beats: [uncertainty-unscaled, equal-unscaled]
    metric: rmse:shell_weight
    datasets: [abalone]
  - claim: Standardising the targets gains more than learning the weights then adds, on clicks (shop).
    gain: {of: equal, over: equal-unscaled}
    exceeds: {of: uncertainty, over: equal}
    metric: rmse:clicks
    datasets: [shop]
  - claim: Standardising the targets gains more than learning the weights then adds, on NumberOfPACs (skillcraft).
    gain: {of: equal, over: equal-unscaled}
    exceeds: {of: uncertainty, over: equal}
    metric: rmse:NumberOfPACs
    datasets: [skillcraft]
  - claim: Standardising the targets gains more than learning the weights then adds, on shell weight (abalone).
    gain: {of: equal, over: equal-unscaled}
    exceeds: {of: uncertainty, over: equal}
    metric: rmse:shell_weight
    datasets: [abalone]
  - claim: With standardised targets, learned weights still beat equal ones on clicks (shop).
    beats: [uncertainty, equal]
    metric: rmse:clicks
    datasets: [shop]
  - claim: With standardised targets, learned weights still beat equal ones on NumberOfPACs (skillcraft).
    beats: [uncertainty, equal]
    metric: rmse:NumberOfPACs
    datasets: [skillcraft]
  - claim: With standardised targets, learned weights still beat equal ones on shell weight (abalone).
    beats: [uncertainty, equal]
    metric: rmse:shell_weight
    datasets: [abalone]
  - claim: Learned weights come within 2% of the tuned grid on bought (shop).
    equivalent: [uncertainty, grid]
    metric: log-loss:bought
    datasets: [shop]
    relative: true
    rope: 0.02
  - claim: Learned weights come within 2% of the tuned grid on the league (skillcraft).
    equivalent: [uncertainty, grid]
    metric: rps:LeagueIndex
    datasets: [skillcraft]
    relative: true
    rope: 0.02
  - claim: Learned weights come within 2% of the tuned grid on sex (abalone).
    equivalent: [uncertainty, grid]
    metric: log-loss:sex
    datasets: [abalone]
    relative: true
    rope: 0.02
  - claim: A shared trunk beats separate networks on bought (shop).
    beats: [uncertainty, separate]
    metric: log-loss:bought
    datasets: [shop]
  - claim: A shared trunk beats separate networks on the league (skillcraft).
    beats: [uncertainty, separate]
    metric: rps:LeagueIndex
    datasets: [skillcraft]
  - claim: A shared trunk beats separate networks on sex (abalone).
    beats: [uncertainty, separate]
    metric: log-loss:sex
    datasets: [abalone]
