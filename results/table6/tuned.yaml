# Winners of mvbench's searches. Name this file under `tuned` to skip them.
# `search` is a hash of the data, the grid and the other settings. A change to these or to `used` searches again.
- dataset: bbcsport-weighted
  method: SSC
  search: sbf36aa4c9c2ce334486a8c777a4e69de
  params: {alpha: 20.0, view: 0}
- dataset: bbcsport-weighted
  method: LRR
  search: se61594c9178758707c7dea862e16ebca
  params: {lambda_e: 0.5, view: 0}
- dataset: bbcsport-weighted
  method: ECMSC
  search: sf454a1aba6acf0eeee887b5f44f23617
  params: {alpha: 0.3, beta: 0.5}
- dataset: bbcsport-weighted
  method: DiMSC
  search: s0492c453b94f41c1f6317d253976c644
  params: {lambda_s: 0.01, lambda_v: 20.0}
- dataset: bbcsport-weighted
  method: LMSC
  search: sdc6816c317e676b6d2d562763e3053b5
  params: {lambda_z: 1.0}
- dataset: bbcsport-weighted
  method: CSMSC
  search: s18b0fac681edf8306eb3e013d56a41d4
  params: {lambda_c: 0.1, lambda_d: 1.0}
- dataset: bbcsport-weighted
  method: FCMSC
  search: s606ba698ae44967e0f46cc46b69bfb8a
  params: {lambda_e: 100.0, lambda_c: 100.0}
- dataset: bbcsport-weighted
  method: ARMSC
  search: s876492a7378dcd76afab95f8290f02f1
  params: {lambda_d: 0.2, lambda_e: 0.1}
- dataset: bbcsport-weighted
  method: NKSS
  search: s0ce8b1a49c6bf6f200ef836138070534
  params: {neighbor_rate: 0.03, beta: 4.0}
- dataset: bbcsport-weighted
  method: MVC-LFA
  search: s67bca9b994538e5b8f66989c4cf5de06
  params: {lambda_c: 128.0}
- dataset: bbcsport-weighted
  method: MR-AWMSC
  search: s2843d8183085e6fad6ac3da3880f697d
  params: {lambda_d: 0.5, lambda_e: 1.0}
- dataset: bbcsport-weighted
  method: MR-AWMSC (81 points)
  search: sb2b48d7e23cefb8440ed52915a6e8615
  params: {lambda_d: 0.5, lambda_e: 1.0}
