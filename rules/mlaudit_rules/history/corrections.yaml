# What a published result's own description gets wrong, or says in a form that cannot be read. No score is
# corrected. `mlaudit record --published` gives the fields to each result whose path ends in the pattern.
# The evidence for each is in the same repository; `because` goes into the result's note.
corrections:
  - round: training-0.5
    results:
      google/*: {organisation: Google}
      google/cloud_v2.8/*: {system: tpuv2-8}
      google/cloud_v2.512/*: {system: tpuv2-512 + tpuv2-8}
      google/cloud_v3.8/*: {system: tpuv3-8}
      google/research_v3.32/*: {system: tpuv3-32 + tpuv2-8}
      google/research_v3.512/*: {system: tpuv3-512 + tpuv2-8}
      intel/*: {organisation: Intel}
      nvidia/*: {organisation: NVIDIA}
  - round: training-0.5
    because: the description counts cores, two to a chip
    results:
      google/cloud_v?.8/*: {accelerators: 4}
      google/*_v?.512/*: {accelerators: 260}
      google/research_v3.32/*: {accelerators: 20}
  - round: training-0.5
    because: the description is of the whole cluster; the size is the launcher's
    results:
      dgx1_multi_*/resnet: {nodes: 80, accelerators: 640}
      dgx1_multi_*/ssd: {nodes: 8, accelerators: 64}
      dgx2h_multi_*/resnet: {nodes: 32, accelerators: 512}
      dgx2h_multi_*/ssd: {nodes: 8, accelerators: 64}
      dgx*_multi_*/gnmt: {nodes: null, accelerators: null}
      dgx*_multi_*/maskrcnn: {nodes: null, accelerators: null}
      dgx*_multi_*/transformer: {nodes: null, accelerators: null}
  - round: training-0.6
    because: the description is not JSON
    results:
      dgx1_*: {accelerator: NVIDIA V100, memory_gb: 16, availability: Available on-premise}
      dgx2*: {accelerator: NVIDIA V100, memory_gb: 32, availability: Available on-premise}
      dgx1_ngc*: {nodes: 1, accelerators: 8}
      dgx1_n3_*: {nodes: 3, accelerators: 24}
      dgx1_n24_*: {nodes: 24, accelerators: 192}
      dgx1_n30_*: {nodes: 30, accelerators: 240}
      dgx1_n48_*: {nodes: 48, accelerators: 384}
      dgx1_n60_*: {nodes: 60, accelerators: 480}
      dgx1_n130_*: {nodes: 130, accelerators: 1040}
      dgx2_ngc*: {nodes: 1, accelerators: 16}
      dgx2h_ngc*: {nodes: 1, accelerators: 16}
      dgx2h_n4_*: {nodes: 4, accelerators: 64}
      dgx2h_n10_*: {nodes: 10, accelerators: 160}
      dgx2h_n12_*: {nodes: 12, accelerators: 192}
      dgx2h_n15_*: {nodes: 15, accelerators: 240}
      dgx2h_n16_*: {nodes: 16, accelerators: 256}
      dgx2h_n24_*: {nodes: 24, accelerators: 384}
      dgx2h_n30_*: {nodes: 30, accelerators: 480}
      dgx2h_n32_*: {nodes: 32, accelerators: 512}
      dgx2h_n96_*: {nodes: 96, accelerators: 1536}
  - round: training-0.7
    because: the description misspells number_of_nodes
    results:
      DellEMC/results/C4140/*: {nodes: 1, accelerators: 4}
      DellEMC/results/2xC4140/*: {nodes: 2, accelerators: 8}
      DellEMC/results/4xC4140/*: {nodes: 4, accelerators: 16}
      DellEMC/results/DSS8440/*: {nodes: 1, accelerators: 8}
  - round: training-0.7
    because: the description misspells division
    results:
      SIAT/results/modelarts_512_tensorflow_open/*: {division: open}
  - round: training-0.7
    results:
      Alibaba/results/v100-*: {benchmark: resnet}
      Google/results/tpu-v4-*: {accelerator: Google TPU v4}
  - round: training-1.0
    results:
      Google/results/tpu-v4-*: {accelerator: Google TPU v4}
