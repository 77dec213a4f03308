# Winners of mvbench's searches. Name this file under `tuned` to skip them.
# `search` is a hash of the data, the grid and the other settings. A change to these or to `used` searches again.
- dataset: hw
  method: SC
  search: s0f3402ac46c99d35d23a539ba98f3bbc
  params: {view: 2}
- dataset: hw
  method: Co-reg
  search: s59f1993a518224bc6f342283bee7e504
  params: {lambda_c: 0.5}
- dataset: hw
  method: DiMSC
  search: sfe429468dd69b68dabd489619e48e92d
  params: {lambda_s: 0.03, lambda_v: 180.0}
- dataset: hw
  method: MCGC
  search: s6e73dd2885539a2a6d3f2ea53c754e02
  params: {beta: 0.6}
- dataset: hw
  method: mPAC
  search: s242e055194fe99e8e2be6c3fe77203ab
  params: {alpha: 10.0, beta: 0.1, gamma: 0.0001}
- dataset: hw
  method: LMSC
  search: s5710bf5478d271618909a26f7a09cef5
  params: {lambda_z: 0.1}
- dataset: hw
  method: MVCTM
  search: s74de5fccfde4db34a30cbf13247dd672
  params: {alpha: 1.0, beta: 1.0}
- dataset: hw
  method: MVCTM (full)
  search: s9cd5f2cf73771f8c07a41477874e6485
  params: {alpha: 10.0, beta: 10.0}
