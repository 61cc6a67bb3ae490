extends: training-0.7
title: MLPerf Training 1.0
runs_until: 2021-06
reference: ../reference/training-1.0.json
seeds: distinct
severities: {system-field: error}

common:
  init_stop: {within: {minutes: 30}}
closed:
  gradient_accumulation_steps: {above: 0}

# From here on, an open run chooses when to stop and only has to report a quality.
benchmarks:
  gnmt: null
  transformer: null
  bert:
    target: {at_least: 0.72, assume: null}
    open_target: {below: 1}
    convergence: {fallback: {key: train_samples, below: 100000}}
    # Packed sequences make a step hold several times the batch.
    schedule:
      every: floor(0.05 * (230.23 * global_batch_size + 3000000) / 25000) * 25000
      from: 100000
      tolerance: max(4 * global_batch_size, 5000)
  dlrm:
    open_target: {below: 1}
    schedule: {every: 0.05, tolerance: 0.005}
  maskrcnn:
    open_target: {metrics: {BBOX: {better: higher, below: 1}, SEGM: {better: higher, below: 1}}}
  minigo:
    open_target: {below: 1}
  resnet:
    open_target: {below: 1}
  ssd:
    open_target: {below: 1}
  rnnt:
    title: Speech recognition
    runs: 10
    target: {better: lower, at_most: 0.058, above: 0}
    open_target: {below: 1}
    convergence: {axis: epoch_num}
    schedule: {every: 1}
    closed:
      eval_samples: {equals: 2703}
      global_batch_size: {}
      data_spec_augment_freq_max: {equals: 20}
      data_spec_augment_freq_min: {equals: 0}
      data_spec_augment_freq_n: {equals: 2}
      data_spec_augment_time_max: {equals: 0.03}
      data_spec_augment_time_min: {equals: 0}
      data_spec_augment_time_n: {equals: 10}
      data_speed_perturbaton_max: {equals: 1.15}
      data_speed_perturbaton_min: {equals: 0.85}
      data_train_max_duration: {}
      data_train_num_buckets: {equals: 6}
      eval_max_prediction_symbols: {equals: 300}
      model_eval_ema_factor: {}
      model_weights_initialization_scale: {}
      opt_name: {equals: lamb}
      opt_base_learning_rate: {}
      opt_gradient_clip_norm: {one_of: [1, .inf]}
      opt_lamb_beta_1: {}
      opt_lamb_beta_2: {}
      opt_lamb_epsilon: {equals: 1e-9}
      opt_lamb_learning_rate_decay_poly_power: {}
      opt_lamb_learning_rate_hold_epochs: {}
      opt_lamb_learning_rate_min: {equals: 1e-5}
      opt_learning_rate_alt_decay_func: {equals: true}
      opt_learning_rate_alt_warmup_func: {equals: true}
      opt_learning_rate_warmup_epochs: {}
      opt_weight_decay: {equals: 1e-3}
      weights_initialization:
        each_once: {tensor: ["{pre,post,dec}_rnn", pred_embed, "joint_{pred,enc,net}"]}
  unet3d:
    title: Medical image segmentation
    runs: 40
    drop: 4
    target: {at_least: 0.908}
    open_target: {below: 1}
    convergence: {axis: epoch_num}
    # A padded last batch lengthens the epoch, and the interval may shrink to match.
    values: {padded_epoch: ceil(168 / global_batch_size) * global_batch_size}
    schedule: {every: 20, tolerance: 20.5 - floor(20 * 168 / values.padded_epoch)}
    closed:
      train_samples: {equals: 168}
      eval_samples: {equals: 42}
      seed: {hyperparameter: false}
      global_batch_size: {}
      opt_name: {}
      opt_base_learning_rate: {}
      opt_learning_rate_decay_boundary_epochs: {}
      opt_learning_rate_decay_factor: {}
      opt_learning_rate_warmup_epochs: {at_least: 0}
      opt_momentum: {}
      opt_weight_decay: {}
      oversampling: {written: {equals: 0.4}}
      training_input_shape: &cube
        written: {satisfies: "value[0] == value[1] == value[2] == 128", means: 128 on each side}
      validation_input_shape: *cube
      validation_overlap: {written: {equals: 0.5}}
