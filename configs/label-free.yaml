title: "No tuning: auto beside every method at its defaults, on the seven sets that auto was developed on"
datasets: [msrc-v1, 3sources, bbcsport-weighted, movies617, 100leaves, uci-digit, hw]
methods: [
  auto, mr-awmsc, aw-msc, sl-msc, ssc, lrr, dimsc, lmsc, csmsc, fcmsc, ecmsc, armsc,
  mvctm, sc, sc-concat, co-train, co-reg, wmsc, awp, mcgc, mpac, gmc, cgd, dgf, sgf, nkss, mvc-lfa, amgl, snf, etlmsc,
  kmeans, opmc, fastmice, lmvsc, smvsc, fpmvs-cag, eomsc-ca, fimvc-via, daimc,
  fcm, pcm, kfcm, kpcm, kmpcm,
]
metrics: [acc]
runs: 3
select: default
layout: datasets
