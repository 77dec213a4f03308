# Winners of mvbench's searches. Name this file under `tuned` to skip them.
# `search` is a hash of the data, the grid and the other settings. A change to these or to `used` searches again.
- dataset: movies617
  method: SSC
  search: s653b3c71f16f156c137c06588e2771a6
  params: {alpha: 100.0, view: 0}
- dataset: movies617
  method: LRR
  search: sdd1bf305d94badab8a3f4f9f80bbe0cf
  params: {lambda_e: 1.0, view: 0}
- dataset: movies617
  method: ECMSC
  search: sce31b62e6264ec685dbe3cf794d29ddd
  params: {alpha: 1.0, beta: 0.1}
- dataset: movies617
  method: DiMSC
  search: s00495b276b8560d4b0edebf63484d6f7
  params: {lambda_s: 0.01, lambda_v: 60.0}
- dataset: movies617
  method: LMSC
  search: sb0c7c230562cbbd435cb632ee8be2646
  params: {lambda_z: 1.0}
- dataset: movies617
  method: CSMSC
  search: sfa10591a045a3899f1801e82d60af0c4
  params: {lambda_c: 0.1, lambda_d: 1.0}
- dataset: movies617
  method: FCMSC
  search: sdc49ae6b13d454f94ea593089c236325
  params: {lambda_e: 1.0, lambda_c: 10000.0}
- dataset: movies617
  method: ARMSC
  search: s485ef31dab858eb56429372ea5d7b7eb
  params: {lambda_d: 1.0, lambda_e: 0.05}
- dataset: movies617
  method: NKSS
  search: s412627ed106580a8f046bad926ce5827
  params: {neighbor_rate: 0.03, beta: 0.00390625}
- dataset: movies617
  method: MVC-LFA
  search: s8641ff246da6d06a1d48e9fb7972edae
  params: {lambda_c: 8.0}
- dataset: movies617
  method: MR-AWMSC
  search: sdeebae9b0545f3a062cd882bd162083d
  params: {lambda_d: 0.5, lambda_e: 1.0}
- dataset: movies617
  method: MR-AWMSC (81 points)
  search: s24368c023bf7413c64abcfb2aad70fab
  params: {lambda_d: 0.01, lambda_e: 0.001}
