# One name for each model of accelerator. The first whose pattern is found in a description wins.
# A pattern sees the description in lower case, with a space for all punctuation, and matches whole words.
# Models with one `chip` are built on the same design and run the same software. `memory_gb` lists the
# sizes of memory that tell a model's variants apart.
models:
  - {name: AMD MI300X, pattern: mi ?300x, chip: CDNA 3}
  - {name: AMD MI325X, pattern: mi ?325x, chip: CDNA 3}
  - {name: AMD MI350X, pattern: mi ?350x, chip: CDNA 4}
  - {name: AMD MI355X, pattern: mi ?355x, chip: CDNA 4}
  - {name: AMD RX 7900 XTX, pattern: 7900 ?xtx}
  - {name: Google TPU v2, pattern: tpu ?v2}
  - {name: Google TPU v3, pattern: tpu ?v3}
  - {name: Google TPU v4, pattern: tpu ?v4}
  - {name: Google TPU v5e, pattern: tpu ?v5e}
  - {name: Google TPU v5p, pattern: tpu ?v5p}
  - {name: Google TPU v6e (Trillium), pattern: trillium|tpu ?v6e}
  - {name: Google TPU7x (Ironwood), pattern: 'ironwood|tpu ?v?7x?'}
  - {name: Graphcore Bow, pattern: bow, chip: Colossus MK2}
  - {name: Graphcore GC200, pattern: gc200, chip: Colossus MK2}
  - {name: Huawei Ascend 910, pattern: ascend ?910}
  - {name: Intel Gaudi 3, pattern: gaudi( r)? ?3}
  - {name: Intel Gaudi 2, pattern: gaudi( r)? ?2}
  - {name: Intel Gaudi, pattern: gaudi}
  - {name: NVIDIA A10G, pattern: a10g, chip: GA102}
  - {name: NVIDIA A30, pattern: a30, chip: GA100}
  - {name: NVIDIA A40, pattern: a40, chip: GA102}
  - {name: NVIDIA A100 PCIe, pattern: a100.* pcie|pcie.* a100, chip: GA100, memory_gb: [40, 80]}
  - {name: NVIDIA A100, pattern: a100, chip: GA100, memory_gb: [40, 80]}
  - {name: NVIDIA GB200, pattern: gb200, chip: Blackwell}
  - {name: NVIDIA GB300, pattern: gb300, chip: Blackwell}
  - {name: NVIDIA GH200, pattern: gh200, chip: GH100}
  - {name: NVIDIA B200, pattern: b200, chip: Blackwell}
  - {name: NVIDIA B300, pattern: b300, chip: Blackwell}
  - {name: NVIDIA H100 NVL, pattern: h100.* nvl, chip: GH100}
  - {name: NVIDIA H100 PCIe, pattern: h100.* pcie|pcie.* h100, chip: GH100}
  - {name: NVIDIA H100, pattern: h100, chip: GH100, memory_gb: [96]}
  - {name: NVIDIA H200 NVL, pattern: h200.* nvl, chip: GH100}
  - {name: NVIDIA H200, pattern: h200, chip: GH100}
  - {name: NVIDIA L4, pattern: l4}
  - {name: NVIDIA L40, pattern: l40, chip: AD102}
  - {name: NVIDIA L40S, pattern: l40s, chip: AD102}
  - {name: NVIDIA P100, pattern: p100}
  - {name: NVIDIA Quadro RTX 5000, pattern: quadro rtx 5000}
  - {name: NVIDIA RTX 4090, pattern: rtx ?4090, chip: AD102}
  - {name: NVIDIA RTX A5000, pattern: a5000, chip: GA102}
  - {name: NVIDIA RTX PRO 6000, pattern: rtx pro 6000}
  - {name: NVIDIA Rubin (VR200), pattern: 'vr ?200|vr nvl72|rubin(?! cpx| ultra)'}
  - {name: NVIDIA V100 PCIe, pattern: v100.* pcie|pcie.* v100, chip: GV100, memory_gb: [16, 32]}
  - {name: NVIDIA V100, pattern: v100, chip: GV100, memory_gb: [16, 32]}
