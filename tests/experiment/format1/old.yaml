datasets: [iris]
methods:
  - {name: fcm, grid: {m: [1.5, 2]}}
  - {name: gmc}
  - {name: "slow.py:slow"}
  - {label: Theirs, labels: found.csv}
runs: 2
select: oracle
timeout: 2
timing: true
perturb: {noise: [1]}
figures: [affinity, convergence, weights, scatter]
