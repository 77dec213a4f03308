# Any size can be named, as in: --set datasets=mixture-100k,mixture-1m
title: "Scaling up: the linear-time methods against the number of samples"
datasets: [mixture-1000, mixture-3000, mixture-10000, mixture-30000, mixture-100000]
methods: [kmeans, lmvsc, smvsc, fpmvs-cag, eomsc-ca, opmc, fastmice, fimvc-via, daimc]
metrics: [acc]
runs: 1
timing: true
layout: wide
figures: [scaling]
