extends: training-1.1
inherit_benchmarks: false
title: MLPerf HPC 1.0
runs_until: 2021-11
reference: ../reference/hpc-1.0.json
modes: {strong: time, weak: throughput}

common:
  staging_start: {count: any, after: [run_start]}
  staging_stop: {count: any, after: [staging_start]}
closed:
  accelerators_per_node: {at_least: 0}
  number_of_nodes: {above: 0}
  gradient_accumulation_frequency: {count: any, above: 0}
  gradient_accumulation_steps: {count: any}

benchmarks:
  cosmoflow:
    title: Cosmological parameter prediction
    runs: 10
    target: {key: eval_error, better: lower, at_most: 0.124, above: 0}
    pace: {samples: 524288}
    convergence: {axis: epoch_num}
    closed:
      dropout: {count: any, at_least: 0, below: 1}
      global_batch_size: {above: 0}
      opt_name: {one_of: [sgd, SGD]}
      opt_base_learning_rate: {at_least: 0}
      opt_learning_rate_decay_boundary_epochs: &boundaries
        each: {at_least: 0}
        written: {each: {above: 0}, section: &table Hyperparameters and Optimizer}
      opt_learning_rate_decay_factor:  # one for all boundaries, or one for each
        each: {at_least: 0}
        written: {each: {above: 0, below: 1}, section: *table}
      opt_learning_rate_warmup_epochs: {at_least: 0}
      opt_learning_rate_warmup_factor: {at_least: 0}
      opt_weight_decay: {count: any, at_least: 0}
      sgd_opt_momentum: {count: any, at_least: 0, written: {equals: 0.9, section: *table}}
  deepcam:
    title: Climate segmentation
    runs: 5
    pace: {samples: 121266, throughput: training}
    target: {better: higher, at_least: 0.82, at_most: 1}
    convergence: {axis: epoch_num}
    closed:
      train_samples: {equals: 121266}
      eval_samples: {equals: 15158}
      seed: {above: 0, hyperparameter: false}
      batchnorm_group_size: {above: 0}
      global_batch_size: {above: 0}
      gradient_accumulation_frequency: {count: 1}
      opt_name: {one_of: [Adam, AdamW, LAMB]}
      opt_betas: {length: 2, each: {at_least: 0}}
      opt_eps: {equals: 1e-6, tolerance: 1e-15}
      opt_lr: {above: 0}
      opt_weight_decay: {count: any, at_least: 0}
      opt_bias_correction: {when: {opt_name: LAMB}, equals: true}
      opt_grad_averaging: {when: {opt_name: LAMB}, equals: true}
      opt_max_grad_norm: {when: {opt_name: LAMB}, equals: 1}
      scheduler_type: {one_of: [cosine_annealing, multistep]}
      scheduler_lr_warmup_factor: {at_least: 1}
      scheduler_lr_warmup_steps: {at_least: 0}
      scheduler_eta_min: {when: {scheduler_type: cosine_annealing}, at_least: 0}
      scheduler_t_max: {when: {scheduler_type: cosine_annealing}, at_least: 1}
      scheduler_decay_rate: {when: {scheduler_type: multistep}, at_least: 0, at_most: 1}
      scheduler_milestones: {when: {scheduler_type: multistep}, type: [list, text]}
  oc20:
    title: Catalyst force prediction
    runs: 5
    target: {key: eval_error, better: lower, at_most: 0.036, above: 0}
    pace: {samples: 2000000}
    convergence: {axis: epoch_num}
    closed:
      global_batch_size: {above: 0}
      opt_name: {equals: AdamW}
      opt_base_learning_rate: {at_least: 0, written: {above: 0, section: *table}}
      opt_learning_rate_decay_boundary_steps: *boundaries
      opt_learning_rate_decay_factor: {at_least: 0, written: {at_most: 1, section: *table}}
      opt_learning_rate_warmup_factor: {at_least: 0, written: {at_most: 1, section: *table}}
      opt_learning_rate_warmup_steps: {at_least: 0}
