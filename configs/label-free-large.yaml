# The methods left out hold n x n arrays and are slow on these sets. CSMSC does too, but was the best on the smaller ones.
title: "No tuning: auto beside the methods that scale, on large sets that played no part in its design"
extends: label-free
datasets: [scene15, ccv, hdigit]
rows: [
  auto, CSMSC, MVCTM, SC-concat, WMSC, AWP, GMC, DGF, SGF, AMGL,
  k-means, OPMC, FastMICE, LMVSC, SMVSC, FPMVS-CAG, EOMSC-CA, FIMVC-VIA, DAIMC,
  FCM, PCM, KFCM, KPCM, KMPCM,
]
layout: datasets
