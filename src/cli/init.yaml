# `rankbench check` shows how this spec is read; `rankbench run` writes its results.
seed: 1

datasets:
  - ENTRIES

protocol:
  PROTOCOL

