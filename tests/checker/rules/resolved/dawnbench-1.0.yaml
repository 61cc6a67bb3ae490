log_format: dawnbench
runs_until: 2020-03
seeds: unchecked
title: DAWNBench 1.0
benchmarks:
  CIFAR10:
    title: Image classification
    runs: 1
    drop: 0
    target:
      key: top1Accuracy
      at_least: 94
      range: [0, 100]
  ImageNet:
    title: Image classification
    runs: 1
    drop: 0
    target:
      key: top5Accuracy
      at_least: 93
      range: [0, 100]
  SQuAD:
    title: Question answering
    runs: 1
    drop: 0
    target:
      key: f1Score
      at_least: 0.73
      range: [0, 1]
