# The rounds between which a benchmark's results may be compared. Any other round stands alone.
# The facts are from MLPerf_Compatibility_Table.adoc in mlcommons/policies, as of April 2026.
# Its cells join 0.5 to 0.6 for gnmt, transformer and minigo, and 0.6 to 0.7 for minigo. Its note, and its
# cells until 2025, say that those changed, so they are apart here.
versions:
  - {benchmark: bert, first: training-1.0, last: training-5.0}
  - {benchmark: dlrm, first: training-0.7, last: training-2.1}
  - {benchmark: dlrm_dcnv2, first: training-3.0, last: training-6.0}
  - {benchmark: flux1, first: training-5.1, last: training-6.0}
  - {benchmark: gnmt, first: training-0.6, last: training-0.7}
  - {benchmark: gpt3, first: training-3.0, last: training-4.1}
  - {benchmark: llama2_70b_lora, first: training-4.0, last: training-6.0}
  - {benchmark: llama31_405b, first: training-5.0, last: training-6.0}
  - {benchmark: llama31_8b, first: training-5.1, last: training-6.0}
  - {benchmark: maskrcnn, first: training-0.6, last: training-3.1}
  - {benchmark: minigo, first: training-0.7, last: training-2.1}
  - {benchmark: resnet, first: training-0.6, last: training-4.0}
  - {benchmark: retinanet, first: training-2.0, last: training-5.1, formerly: ssd}
  - {benchmark: rgat, first: training-4.0, last: training-5.1, formerly: gnn}
  - {benchmark: rnnt, first: training-1.1, last: training-3.1}
  - {benchmark: ssd, first: training-0.6, last: training-1.1}
  - {benchmark: stable_diffusion, first: training-3.1, last: training-5.0}
  - {benchmark: transformer, first: training-0.6, last: training-0.7}
  - {benchmark: unet3d, first: training-1.0, last: training-4.0}
  - {benchmark: deepcam, first: hpc-0.7, last: hpc-1.0}
