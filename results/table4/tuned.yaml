# Winners of mvbench's searches. Name this file under `tuned` to skip them.
# `search` is a hash of the data, the grid and the other settings. A change to these or to `used` searches again.
- dataset: 100leaves
  method: SSC
  search: sc131e1e2d6f926549bf4096c8a2b508d
  params: {alpha: 5.0, view: 0}
- dataset: 100leaves
  method: LRR
  search: sf1f8985bf1c0fd5a9194cf432444b7e9
  params: {lambda_e: 0.05, view: 0}
- dataset: 100leaves
  method: ECMSC
  search: sa9a858244748d04e93e010d2d0978dd0
  params: {alpha: 1.0, beta: 0.1}
- dataset: 100leaves
  method: DiMSC
  search: seb20e28ac68f5d2a60b22fef1e53e566
  params: {lambda_s: 0.01, lambda_v: 20.0}
- dataset: 100leaves
  method: LMSC
  search: s8704afec9d01ae4b914f9b4b2550af86
  params: {lambda_z: 0.1}
- dataset: 100leaves
  method: CSMSC
  search: s471c436a465fed1c799f9359f2286d27
  params: {lambda_c: 0.1, lambda_d: 1.0}
- dataset: 100leaves
  method: FCMSC
  search: sebe8bc2a5b3991ef58e228549181ade9
  params: {lambda_e: 100.0, lambda_c: 10000.0}
- dataset: 100leaves
  method: ARMSC
  search: s2ebbf1e8e527d0d70245c46438a4cc0f
  params: {lambda_d: 1.0, lambda_e: 0.05}
- dataset: 100leaves
  method: NKSS
  search: s623a284776f79a5015ada2e583a713aa
  params: {neighbor_rate: 0.01, beta: 0.25}
- dataset: 100leaves
  method: MVC-LFA
  search: s2adcee56a07d2fac0abbb50302015d0a
  params: {lambda_c: 128.0}
- dataset: 100leaves
  method: MR-AWMSC
  search: saa0df5d3658e94a919a93440b1c31ec7
  params: {lambda_d: 1.0, lambda_e: 0.01}
- dataset: 100leaves
  method: MR-AWMSC (81 points)
  search: sf16eac3faf1229c697fd624982339e48
  params: {lambda_d: 1.0, lambda_e: 0.001}
