# How submitted code logs and is launched, as the published rounds have it. Patterns are regular expressions.

# The file of an event that is no script of the submitter's.
libraries: >-
  (?ix) ^< | [/.](site|dist)-packages/ | /lib(64)?/python[\d.]*/ | \.egg/
  | (^|/)(mllog|mlperf[-_](logging|common|compliance))/ | ^/opt/(nemo|megatron|pytorch|transformers)[^/]*/
# Those of `mlaudit run`, whose logs name its version in place of submitting it.
harness: ^(_logged_run\.py|_loop\.py|_session\.py|_(define|train|workloads)/.*)$

# The name of a call that logs. mllog's callbacks name the line that starts the trainer.
logging_calls: >-
  (?x) (?i:log(?!it|ic|_?softmax|[0-9]|$)|mlperf|print|event) | (^|[._])log$ | (^|\.)Run$ | Power$ | MLOG$
  | (^|\.)(start|end)$ | \.(init|timed|epoch|block|evaluation|checkpoint|resume|track|report|succeed|fit|train)$

# What the reference's launch scripts print around the training program, behind a rank's number or not.
launcher_lines: >-
  (?x) (STARTING|ENDING)\ TIMING\ RUN | RUNANDTIME_ | RESULT, | Beginning\ trial | Clearing\ cache | vm\.drop_caches
  | ^[\s\d:]*(\++\ |$)

launch:
  files: (?i)config.*\.(sh|bash|env)$
  # Of each list of variables, the first that a configuration sets counts.
  nodes: [DGXNNODES, NNODES, NUM_NODES, MLPERF_NUM_NODES]
  accelerators_per_node: [DGXNGPU, GPUS_PER_NODE, NGPU, NUM_GPUS]
  parallelism:  # the accelerators of one replica are the product of these
    - [TENSOR_MODEL_PARALLEL, TP]
    - [PIPELINE_MODEL_PARALLEL, PP]
    - [CONTEXT_PARALLEL, CP]
  # A variable fits the logs if one of its meanings does. A meaning is a formula of its `value`, `accelerators`,
  # `replicas`, logged keys and other variables.
  settings:
    - name: batch size
      keys: [global_batch_size]
      # With one of these in a variable, the code may come to another value in ways of its own.
      changed_by: (?i)packed_samples|spatial_group|nodes_for_eval|dedicated_eval
      variables:
        - {names: [GBS, GLOBAL_BATCH_SIZE], means: [value]}
        - {names: [MINIBS], means: [value * replicas]}
        - names: [BATCHSIZE, BATCH_SIZE]
          means:
            - value
            - value * accelerators
            - value * accelerators * PACKING_FACTOR
            - value * accelerators * GRADIENT_STEPS
    - name: learning rate
      keys: [opt_base_learning_rate, lars_opt_base_learning_rate, sgd_opt_base_learning_rate]
      variables:
        - {names: [LR, LEARNING_RATE, MAX_LR], means: [value]}
        - {names: [BASE_LR], means: [value, value * global_batch_size]}
