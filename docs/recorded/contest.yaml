title: Digits in the fewest steps
records:
  results: entries/*    # each folder there is one entry, in any format that mlaudit reads
benchmarks:
  digits:
    runs: 5             # at least
    target: {key: val_acc, at_least: 0.96}
    on_mean:            # the mean of an entry's runs has to meet the target; single runs may miss it
      p: 0.05           # beyond chance, by a t-test
      at: first-step    # the score is the first step at which it does
      unit: steps       # which, unlike minutes, do not depend on the laptop
