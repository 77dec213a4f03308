# Winners of mvbench's searches. Name this file under `tuned` to skip them.
# `search` is a hash of the data, the grid and the other settings. A change to these or to `used` searches again.
- dataset: 3sources
  method: SC
  search: sa6fdc8622700e7202457948880190682
  params: {view: 0}
- dataset: 3sources
  method: Co-reg
  search: s740aa69ee9bc23d31ee828216eb6305b
  params: {lambda_c: 0.01}
- dataset: 3sources
  method: DiMSC
  search: s2e65f8c016f8e4619067f5818cad6077
  params: {lambda_s: 1.0, lambda_v: 100.0}
- dataset: 3sources
  method: MCGC
  search: s4c1bdc24df15a3f4e20a8b8e3bcbb18b
  params: {beta: 95.6}
- dataset: 3sources
  method: mPAC
  search: sec1e576a05cd3cdac90408b41390d53e
  params: {alpha: 10.0, beta: 0.1, gamma: 1.0e-06}
- dataset: 3sources
  method: LMSC
  search: s242fd6b31d69daee590dc1a10fb8089f
  params: {lambda_z: 0.1}
- dataset: 3sources
  method: MVCTM
  search: se99eb03662f0e64a2ae415ffe224a2b7
  params: {alpha: 1.0, beta: 1.0}
- dataset: 3sources
  method: MVCTM (full)
  search: s82239b19dc00b5baeae0940f9cafdf25
  params: {alpha: 10.0, beta: 10.0}
