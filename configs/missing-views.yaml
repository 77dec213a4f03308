# auto, FIMVC-VIA and DAIMC use incomplete samples as they are. The others get each absent view's mean.
title: "Missing views: scores against the share of incomplete samples"
datasets: [msrc-v1, bbcsport-weighted, uci-digit]
methods: [auto, fimvc-via, daimc, kmeans, sc-concat, gmc, smvsc, snf]
metrics: [acc, nmi]
runs: 5
perturb: {missing: [0.1, 0.3, 0.5, 0.7, 0.9]}
