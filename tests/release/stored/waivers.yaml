format: 1
waivers:
  - code: "seed-repeated"
    result: "ExampleOrg/results/box/llama2_70b_lora"
    reason: "Accepted in review"
    key: "seed"
    link: "https://example.org/minutes"
    digest: "sha256:08f72c1c85118842609b079347424a80de07be246fd80da6a32fc08dc8378018"
