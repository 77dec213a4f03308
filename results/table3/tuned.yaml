# Winners of mvbench's searches. Name this file under `tuned` to skip them.
# `search` is a hash of the data, the grid and the other settings. A change to these or to `used` searches again.
- dataset: msrc-v1
  method: SSC
  search: sd193d52be7134783d6ade0e038c2307e
  params: {alpha: 100.0, view: 1}
- dataset: msrc-v1
  method: LRR
  search: s99d324328133f06633eed5e8b81587b8
  params: {lambda_e: 1.0, view: 1}
- dataset: msrc-v1
  method: ECMSC
  search: s18e6c912467c6d4a091cc9e454e15197
  params: {alpha: 1.0, beta: 0.1}
- dataset: msrc-v1
  method: DiMSC
  search: s3407477be875e2d157fb04a29dabbe51
  params: {lambda_s: 0.01, lambda_v: 180.0}
- dataset: msrc-v1
  method: LMSC
  search: s7d3cd556eb784a16a17deb33a9a7a6be
  params: {lambda_z: 1000.0}
- dataset: msrc-v1
  method: CSMSC
  search: sb972c68bab31af500e6b245349c39bd2
  params: {lambda_c: 1.0, lambda_d: 0.01}
- dataset: msrc-v1
  method: FCMSC
  search: sae76e77b41ae05940908c0f6ddb3318c
  params: {lambda_e: 100.0, lambda_c: 100.0}
- dataset: msrc-v1
  method: ARMSC
  search: sa3f27ea54b3cb4470a2a879b7424e238
  params: {lambda_d: 1.0, lambda_e: 1.0}
- dataset: msrc-v1
  method: NKSS
  search: s587719fb7ced4b6bb43836c18672293f
  params: {neighbor_rate: 0.03, beta: 4.0}
- dataset: msrc-v1
  method: MVC-LFA
  search: s40a008f0e1dad33e7b43d5cd29efbc5c
  params: {lambda_c: 8.0}
- dataset: msrc-v1
  method: MR-AWMSC
  search: s702c5ccf886e74d0736c9e3227c4dedd
  params: {lambda_d: 0.5, lambda_e: 1.0}
- dataset: msrc-v1
  method: MR-AWMSC (81 points)
  search: s970ea1b20187ed140a477a987f8ae08b
  params: {lambda_d: 0.1, lambda_e: 0.1}
