extends: training-5.1
inherit_benchmarks: false
benchmarks:
  tuning: {like: llama2_70b_lora, runs: 3}
