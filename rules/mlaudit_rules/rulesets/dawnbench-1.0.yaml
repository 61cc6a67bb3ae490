# Targets are those of Stanford's DAWNBench leaderboard. A target's key is a column of an entry's table.
title: DAWNBench 1.0
runs_until: 2020-03
log_format: dawnbench
seeds: unchecked

benchmarks:
  CIFAR10:
    title: Image classification
    runs: 1
    drop: 0
    target: {key: top1Accuracy, at_least: 94, range: [0, 100]}
  ImageNet:
    title: Image classification
    runs: 1
    drop: 0
    target: {key: top5Accuracy, at_least: 93, range: [0, 100]}
  SQuAD:
    title: Question answering
    runs: 1
    drop: 0
    target: {key: f1Score, at_least: 0.73, range: [0, 1]}
