extends: hpc-2.0
title: MLPerf HPC 3.0
runs_until: 2023-11
reference: ../reference/hpc-3.0.json

common:
  staging_start: {after: null}  # staging left the timed part of a run

benchmarks:
  cosmoflow:
    pace: {throughput: training}
    closed:
      train_samples:
        written:
          equals: 524288
          section: &reference_data Training and Test Sets; the figure is the reference's
      eval_samples:
        written: {equals: 65536, section: &reference_evaluation Quality measure; the figure is the reference's}
  oc20:
    closed:
      train_samples: {written: {equals: 2000000, section: *reference_data}}
      eval_samples: {written: {equals: 999866, section: *reference_evaluation}}
  openfold:
    title: Protein structure prediction
    runs: 10
    pace: {samples: 1}
    target: {better: higher, at_least: 0.8, at_most: 1}
    convergence: {axis: epoch_num}
    schedule: {every: 40 * global_batch_size, section: *reference_evaluation}
    closed:
      train_samples: {equals: 594595}
      eval_samples: {equals: 180}
      global_batch_size: {above: 0}
      init_checkpoint_sha256sum: {equals: b518be4677048f2c0f94889c91e2da73655a73b825a8aa7f8b6f5e580d8ffbed}
      initial_training_dataloader_type: {one_of: [InitialTrainingDataloaderPQ, InitialTrainingDataloaderPT]}
      model_parameters_count: {equals: 93229082}
      max_extra_msa: {equals: 1024}
      max_msa_clusters: {equals: 124}
      max_templates: {equals: 4}
      num_recycling_iters: {equals: 3}
      templates_enabled: {equals: true}
      distogram_loss_weight: {equals: 0.3}
      fape_loss_backbone_weight: {equals: 0.5}
      fape_loss_sidechain_weight: {equals: 0.5}
      fape_loss_weight: {equals: 1}
      masked_msa_loss_weight: {equals: 2}
      plddt_loss_weight: {equals: 0.01}
      supervised_chi_loss_weight: {equals: 1}
      opt_name: {equals: Adam}
      opt_adam_beta_1: {equals: 0.9}
      opt_adam_beta_2: {equals: 0.999}
      opt_adam_epsilon: {equals: 1e-6}
      opt_amsgrad: {equals: false}
      opt_base_learning_rate: {at_least: 0}
      opt_gradient_clip_norm: {equals: 0.1}
      opt_gradient_clipping: {equals: true}
      opt_learning_rate_warmup_init: {at_least: 0}
      opt_learning_rate_warmup_steps: {at_least: 0}
      opt_weight_decay: {equals: 0}
      swa_decay_rate: {equals: 0.9}
      swa_enabled: {equals: true}
      target_avg_lddt_ca_value: {equals: 0.8}
      train_max_pdb_release_date: {equals: 2021-09-16}
      train_sequence_crop_size: {equals: 256}
      val_every_iters: {equals: 40}
      val_max_cameo_submission_date: {equals: 2021-12-11}
      val_max_sequence_length: {equals: 700}
      val_min_cameo_submission_date: {equals: 2021-09-17}
