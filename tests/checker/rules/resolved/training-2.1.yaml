deviation: trimmed
infinity: refused
runs_until: 2022-11
scaling: stored
seeds: distinct
severities: {clock-unit: warning, convergence-too-fast: warning, convergence-unknown: warning, duplicate-run: warning,
  no-reference-point: warning, resumed-run: warning, system-field: error, target-off-clock: warning, time-backwards: warning,
  work-after-clock: warning, evaluated-after-stop: note, fast-stretch: note, gap-before-clock: note}
system:
  essential: [accelerator_memory_capacity, accelerator_model_name, framework, host_memory_capacity, host_processor_model_name,
    operating_system]
  essential_unless_preview: [host_processor_core_count or host_processor_vcpu_count]
  expected: [accelerator_host_interconnect, accelerator_interconnect, accelerator_memory_configuration, cooling,
    host_memory_configuration, host_networking, host_networking_topology, host_storage_capacity, host_storage_type,
    other_software_stack]
  accelerators: {V100: 250, A30: 165, A100: 250, L40: 300, H100: 350, H200: 600, B200: 1000, B300: 1100, MI300X: 750,
    MI325X: 1000, MI350X: 1000, MI355X: 1400}
title: MLPerf Training 2.1
common:
  submission_benchmark: {}
  submission_division:
    one_of: [closed, open]
  submission_org:
    none_of: ['']
  submission_platform:
    none_of: ['']
  submission_status:
    one_of: [cloud, onprem, preview, research]
  cache_clear:
    count: 1+
    written:
      none_of: [false]
      section: Data State at Start of Run
      help: flush the page cache or restart before each run
  init_start:
    count: 1+
    before: [init_stop, run_start]
  init_stop:
    after: [init_start]
    before: [run_start]
    within: {of: init_start, minutes: 30}
  run_start:
    after: [init_stop]
  run_stop:
    after: [run_start]
    metadata: [status]
  block_start:
    count: 1+
    or: epoch_start
    after: [run_start]
    metadata: [epoch_count]
    fields:
      epoch_count: {above: 0, needs: first_epoch_num}
  block_stop:
    count: 1+
    or: epoch_stop
    metadata: [first_epoch_num]
  epoch_start:
    count: 1+
    or: block_start
    metadata: [epoch_num]
  epoch_stop:
    count: 1+
    or: block_stop
    metadata: [epoch_num]
  eval_start:
    count: 1+
    or: block_start
    metadata: [epoch_num]
  eval_stop:
    count: 1+
    or: block_stop
    metadata: [epoch_num]
  train_samples:
    none_of: ['']
    hyperparameter: false
  eval_samples:
    none_of: ['']
    hyperparameter: false
closed:
  gradient_accumulation_steps: {above: 0}
open:
  init_stop:
    within: {of: init_start, minutes: 240}
benchmarks:
  bert:
    title: Language modelling
    runs: 10
    pace: {throughput: training and evaluation, samples: 1}
    target: {better: higher, at_least: 0.72, below: 1, from_checkpoints: true}
    convergence:
      axis: epoch_num
      fallback: {key: train_samples, below: 100000}
    closed:
      eval_samples:
        written: {at_least: 10000, section: Quality measure; the figure is the reference's}
      global_batch_size: {above: 0}
      num_warmup_steps: {at_least: 0}
      start_warmup_step: {type: number}
      opt_base_learning_rate: {at_least: 0}
      opt_epsilon: {at_least: 0, count: any}
      opt_lamb_beta_1: {at_least: 0}
      opt_lamb_beta_2: {at_least: 0}
      opt_lamb_weight_decay_rate: {at_least: 0}
      opt_learning_rate_training_steps: {at_least: 0}
      opt_learning_rate_warmup_steps: {at_least: 0}
      weights_initialization:
        severity: error
        each_once:
          tensor: ['bert/embeddings/{word,position,token_type}_embeddings', '{bert/embeddings,cls/predictions/transform}/LayerNorm/{gamma,beta}',
            'bert/encoder/layer_{0..23}/attention/self/{query,key,value}/{kernel,bias}', 'bert/encoder/layer_{0..23}/{attention/output,intermediate,output}/dense/{kernel,bias}',
            'bert/encoder/layer_{0..23}/{attention/output,output}/LayerNorm/{gamma,beta}', '{bert/pooler,cls/predictions/transform}/dense/{kernel,bias}',
            cls/predictions/output_bias, 'cls/seq_relationship/output_{weights,bias}']
      opt_lamb_epsilon: {or: opt_epsilon, at_least: 0, severity: warning}
    open_target: {below: 1}
    schedule: {every: floor(0.05 * (230.23 * global_batch_size + 3000000) / 25000) * 25000, from: 100000, tolerance: 'max(4
        * global_batch_size, 5000)', section: Quality measure}
  dlrm:
    title: Recommendation
    runs: 5
    pace: {samples: 4195197692}
    target: {better: higher, at_least: 0.8025, below: 1}
    convergence: {axis: epoch_num}
    closed:
      eval_samples:
        written: {equals: 89137319, tolerance: 1, section: Quality measure; the figure is the reference's}
      global_batch_size: {above: 0}
      lr_decay_start_steps: {at_least: 0}
      opt_base_learning_rate: {at_least: 0}
      opt_learning_rate_warmup_steps: {at_least: 0}
      sgd_opt_base_learning_rate: {at_least: 0}
      sgd_opt_learning_rate_decay_poly_power: {equals: 2}
      sgd_opt_learning_rate_decay_steps: {at_least: 0}
      weights_initialization:
        severity: error
        each_once:
          tensor: [embeddings, 'bottom_mlp_dense{1..3}', 'top_mlp_dense{1..5}']
    open_target: {below: 1}
    schedule: {every: 0.05, tolerance: 0.005, section: Quality measure; the figure is the reference's}
  maskrcnn:
    title: Object detection, heavy weight
    aliases: [mask]
    runs: 5
    pace: {samples: 117266, throughput: training and evaluation}
    target:
      metrics:
        BBOX: {better: higher, at_least: 0.377, below: 1}
        SEGM: {better: higher, at_least: 0.339, below: 1}
    convergence: {axis: epoch_num}
    schedule: {every: 1, section: Quality measure}
    closed:
      global_batch_size: {above: 0}
      max_image_size:
        at_least: 0
        written: {equals: 1333, section: Hyperparameters; the figure is the reference's}
      min_image_size:
        at_least: 0
        written: {equals: 800, section: Hyperparameters; the figure is the reference's}
      num_image_candidates: {at_least: 0, multiple_of: 1000}
      opt_base_learning_rate: {at_least: 0, satisfies: whole(value / 0.02) or (global_batch_size < 16 and whole(0.02
          / value)), means: 'a multiple of 0.02, or for a batch under 16 a whole fraction of it'}
      opt_learning_rate_decay_factor: {equals: 0.1}
      opt_learning_rate_decay_steps:
        length: 2
        each: {at_least: 0}
        written: {satisfies: '(value[0] * global_batch_size / 96000 + 0.02) % 1 < 0.04 and abs(value[1] - value[0]
            * 4 / 3) < 2', means: '60000 and 80000, times 16 / global_batch_size and a whole number of tenths',
          section: Hyperparameters}
      opt_learning_rate_warmup_factor: {above: 0}
      opt_learning_rate_warmup_steps: {at_least: 0}
      weights_initialization:
        severity: error
        each_once:
          tensor: ['FPN_{inner,layer}_block{1..4}', 'RPNHead_{conv,cls,bbox}', 'ROI_BOX_{FEATURE_EXTRACTOR_fc6,FEATURE_EXTRACTOR_fc7,PREDICTOR_cls,PREDICTOR_bbox}',
            'ROI_MASK_FEATURE_EXTRACTOR_fcn{1..4}', 'ROI_MASK_PREDICTOR_fcn{5,_logits}']
    open_target:
      metrics:
        BBOX: {better: higher, below: 1}
        SEGM: {better: higher, below: 1}
  minigo:
    title: Reinforcement learning
    runs: 10
    target: {better: higher, at_least: 0.5, below: 1, off_clock: true}
    convergence: {axis: epoch_num}
    closed:
      block_start: {replace: true, count: 1+, or: epoch_start}
      block_stop:
        metadata: []
      train_samples: {count: any}
      eval_samples: {count: any}
      actual_selfplay_games_per_generation: {count: 1+, at_least: 8192, hyperparameter: false}
      min_selfplay_games_per_generation: {equals: 8192}
      lr_boundaries:
        each: {at_least: 0}
      lr_rates:
        each: {at_least: 0}
      train_batch_size: {above: 0}
    open_target: {below: 1}
  resnet:
    title: Image classification
    runs: 5
    pace: {samples: 1281167, throughput: training}
    target: {better: higher, at_least: 0.759, below: 1}
    convergence: {axis: epoch_num}
    schedule: {every: 4, from: 4, section: Quality measure}
    values: {is_allowed_decay: whole(log2(value / 1e-4))}
    closed:
      train_samples:
        written: {equals: 1281167, tolerance: global_batch_size, section: Training and Test Sets; the figure is
            the reference's}
      global_batch_size: {above: 0}
      opt_name:
        one_of: [lars, sgd]
      lars_epsilon:
        when: {opt_name: lars}
        equals: 0
      lars_opt_base_learning_rate:
        when: {opt_name: lars}
        at_least: 0
      lars_opt_end_learning_rate:
        when: {opt_name: lars}
        equals: 0.0001
      lars_opt_learning_rate_decay_poly_power:
        when: {opt_name: lars}
        equals: 2
      lars_opt_learning_rate_decay_steps:
        when: {opt_name: lars}
        at_least: 0
      lars_opt_learning_rate_warmup_epochs:
        when: {opt_name: lars}
        at_least: 0
      lars_opt_momentum:
        when: {opt_name: lars}
        written: {satisfies: global_batch_size >= 32000 or abs(value - 0.9) < 1e-6, means: 0.9 below a batch of
            32k, section: Hyperparameters}
        at_least: 0
      lars_opt_weight_decay:
        when: {opt_name: lars}
        satisfies: values.is_allowed_decay
        means: 0.0001 times a power of 2
      model_bn_span:
        when: {opt_name: sgd}
        at_least: 0
      opt_learning_rate_warmup_epochs:
        when: {opt_name: sgd}
        at_least: 0
        written: {type: integer, section: Hyperparameters}
      sgd_opt_base_learning_rate:
        when: {opt_name: sgd}
        at_least: 0
        multiple_of: 0.001
      sgd_opt_end_learning_rate:
        when: {opt_name: sgd}
        equals: 0.0001
      sgd_opt_learning_rate_decay_poly_power:
        when: {opt_name: sgd}
        at_least: 0
        written: {equals: 2, section: Hyperparameters}
      sgd_opt_learning_rate_decay_steps:
        when: {opt_name: sgd}
        at_least: 0
        written: {type: integer, section: Hyperparameters}
      sgd_opt_momentum:
        when: {opt_name: sgd}
        at_least: 0
        written: {equals: 0.9, section: Hyperparameters}
      sgd_opt_weight_decay:
        when: {opt_name: sgd}
        satisfies: values.is_allowed_decay
        means: 0.0001 times a power of 2
      weights_initialization:
        severity: error
        each_once:
          tensor: ['{conv0_weight,bn0_beta,bn0_gamma,fc1_weight,fc1_bias}', 'stage{1..4}_unit1_{conv1sc_weight,bnsc_beta,bnsc_gamma}',
            'stage{1..4}_unit{1..3}_conv{1..3}_weight', 'stage{1..4}_unit{1..3}_bn{1..3}_{beta,gamma}', 'stage{2_unit4,3_unit4,3_unit5,3_unit6}_conv{1..3}_weight',
            'stage{2_unit4,3_unit4,3_unit5,3_unit6}_bn{1..3}_{beta,gamma}']
    open_target: {below: 1}
  rnnt:
    title: Speech recognition
    runs: 10
    pace: {samples: 278528, throughput: training}
    target: {better: lower, at_most: 0.058, above: 0}
    open_target: {below: 1}
    convergence: {axis: epoch_num}
    schedule: {every: 1, section: Quality measure}
    closed:
      eval_samples: {equals: 2703}
      global_batch_size: {above: 0}
      data_spec_augment_freq_max: {equals: 20}
      data_spec_augment_freq_min: {equals: 0}
      data_spec_augment_freq_n: {equals: 2}
      data_spec_augment_time_max: {equals: 0.03}
      data_spec_augment_time_min: {equals: 0}
      data_spec_augment_time_n: {equals: 10}
      data_speed_perturbaton_max: {equals: 1.15}
      data_speed_perturbaton_min: {equals: 0.85}
      data_train_max_duration: {at_least: 0}
      data_train_num_buckets: {type: integer, at_least: 0}
      eval_max_prediction_symbols: {equals: 300}
      model_eval_ema_factor: {at_least: 0}
      model_weights_initialization_scale: {at_least: 0}
      opt_name: {equals: lamb}
      opt_base_learning_rate: {at_least: 0}
      opt_gradient_clip_norm:
        one_of: [1, .inf]
      opt_lamb_beta_1: {at_least: 0}
      opt_lamb_beta_2: {at_least: 0}
      opt_lamb_epsilon: {equals: 1.0e-09}
      opt_lamb_learning_rate_decay_poly_power: {at_least: 0}
      opt_lamb_learning_rate_hold_epochs: {at_least: 0}
      opt_lamb_learning_rate_min: {equals: 1.0e-05}
      opt_learning_rate_alt_decay_func: {equals: true}
      opt_learning_rate_alt_warmup_func: {equals: true}
      opt_learning_rate_warmup_epochs: {at_least: 0}
      opt_weight_decay: {equals: 0.001}
      weights_initialization:
        each_once:
          tensor: ['{pre,post,dec}_rnn', pred_embed, 'joint_{pred,enc,net}']
        severity: error
  ssd:
    title: Object detection, light weight
    runs: 5
    target: {better: higher, at_least: 0.34, below: 1}
    pace: {samples: 1170301, throughput: training}
    convergence: {axis: epoch_num}
    closed:
      global_batch_size: {above: 0}
      opt_base_learning_rate: {at_least: 0}
      opt_learning_rate_warmup_factor: {at_least: 0}
      opt_weight_decay: {at_least: 0, equals: 0}
      weights_initialization:
        severity: error
        each_once:
          tensor: [module.backbone.body.conv1.weight, 'module.backbone.body.layer{1..4}.0.downsample.0.weight',
            'module.backbone.body.layer{1..4}.{0..2}.conv{1..3}.weight', 'module.backbone.body.layer{2.3,3.3,3.4,3.5}.conv{1..3}.weight',
            'module.backbone.fpn.extra_blocks.{p6,p7}.{weight,bias}', 'module.backbone.fpn.{inner,layer}_blocks.{0..2}.{weight,bias}',
            'module.head.{classification,regression}_head.conv.{0,2,4,6}.{weight,bias}', 'module.head.{classification_head.cls_logits,regression_head.bbox_reg}.{weight,bias}']
      opt_name: {equals: adam}
      opt_learning_rate_warmup_epochs:
        at_least: 0
        written: {type: integer, section: Hyperparameters}
    open_target: {below: 1}
    schedule: {every: 1, section: Quality measure}
  unet3d:
    title: Medical image segmentation
    runs: 40
    drop: 4
    pace: {samples: 168, throughput: training and evaluation}
    target: {at_least: 0.908}
    open_target: {below: 1}
    convergence: {axis: epoch_num}
    values: {padded_epoch: ceil(168 / global_batch_size) * global_batch_size}
    schedule: {every: 20, tolerance: 20.5 - floor(20 * 168 / values.padded_epoch), section: Quality measure}
    closed:
      train_samples: {equals: 168}
      eval_samples: {equals: 42}
      seed: {hyperparameter: false}
      global_batch_size: {above: 0}
      opt_name: {}
      opt_base_learning_rate: {at_least: 0}
      opt_learning_rate_decay_boundary_epochs:
        each: {at_least: 0}
      opt_learning_rate_decay_factor: {at_least: 0}
      opt_learning_rate_warmup_epochs: {at_least: 0}
      opt_momentum: {at_least: 0}
      opt_weight_decay: {at_least: 0}
      oversampling:
        at_least: 0
        written: {equals: 0.4, section: Hyperparameters; the figure is the reference's}
      training_input_shape:
        each: {above: 0}
        written: {satisfies: 'value[0] == value[1] == value[2] == 128', means: 128 on each side, section: Hyperparameters;
            the figure is the reference's}
      validation_input_shape:
        each: {above: 0}
        written: {satisfies: 'value[0] == value[1] == value[2] == 128', means: 128 on each side, section: Hyperparameters;
            the figure is the reference's}
      validation_overlap:
        at_least: 0
        written: {equals: 0.5, section: Hyperparameters; the figure is the reference's}
      weights_initialization:
        severity: error
        each_once:
          tensor: ['input_block_{0,1}_{conv,instancenorm}', '{down,up}{0..4}_block_{0,1}_{conv,instancenorm}', 'up{0..4}_deconv',
            output_conv]
