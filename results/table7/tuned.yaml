# Winners of mvbench's searches. Name this file under `tuned` to skip them.
# `search` is a hash of the data, the grid and the other settings. A change to these or to `used` searches again.
- dataset: uci-digit
  method: SSC
  search: s2c325da0be11343635296c1f3f2018bb
  params: {alpha: 800.0, view: 0}
- dataset: uci-digit
  method: LRR
  search: sc2c3f94fc18af3cd209f02d949f3eeb0
  params: {lambda_e: 0.5, view: 0}
- dataset: uci-digit
  method: ECMSC
  search: s2cb34ca43dc7ea6936df49a5cb6c231a
  params: {alpha: 0.3, beta: 0.5}
- dataset: uci-digit
  method: DiMSC
  search: s33fa1e627a761db9fce439777a3ad575
  params: {lambda_s: 0.01, lambda_v: 20.0}
- dataset: uci-digit
  method: LMSC
  search: s1682c778da512a26735305561805040d
  params: {lambda_z: 0.1}
- dataset: uci-digit
  method: CSMSC
  search: sf7aa17a13dc1717bf24cbb6fee2c18da
  params: {lambda_c: 0.5, lambda_d: 0.1}
- dataset: uci-digit
  method: FCMSC
  search: s8efd348c346a83fd698d669653d49bd4
  params: {lambda_e: 1.0, lambda_c: 10000.0}
- dataset: uci-digit
  method: ARMSC
  search: s0c20d8065a3499d6a5284ca7637f5076
  params: {lambda_d: 0.2, lambda_e: 0.1}
- dataset: uci-digit
  method: NKSS
  search: s3b27fb2e1b30ab9ba977195da55516c4
  params: {neighbor_rate: 0.01, beta: 0.00390625}
- dataset: uci-digit
  method: MVC-LFA
  search: sd2a7c3212635a313f944a1d14a5fe25d
  params: {lambda_c: 0.000244140625}
- dataset: uci-digit
  method: MR-AWMSC
  search: sc0462cb2722dfa26f78653acf06d0548
  params: {lambda_d: 0.1, lambda_e: 0.5}
- dataset: uci-digit
  method: MR-AWMSC (81 points)
  search: sf552c0da9b41237598047ddb8cffa83d
  params: {lambda_d: 0.1, lambda_e: 1.0}
