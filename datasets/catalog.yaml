# The datasets that mvbench knows by name. `source` is "download" unless stated. The URLs of an entry are mirrors
# of one file, each pinned to a commit. A git-blob checksum is the SHA-1 of b"blob <size>\0" + content.

uci-digit:
  title: UCI-digit
  variant: views fac, fou and kar, to 5 significant digits
  source: embedded
  samples: 2000
  classes: 10
  dims: [216, 76, 64]
  view_names: [fac, fou, kar]
  credit: R. P. W. Duin, Multiple Features; UCI Machine Learning Repository
  file: mfeat.npz

hw:
  title: HW
  variant: 6 views, to 5 significant digits
  source: embedded
  samples: 2000
  classes: 10
  dims: [216, 76, 64, 6, 240, 47]
  view_names: [fac, fou, kar, mor, pix, zer]
  credit: R. P. W. Duin, Multiple Features; UCI Machine Learning Repository
  file: mfeat.npz

msrc-v1:
  title: MSRC_v1
  variant: 5 views
  samples: 210
  classes: 7
  dims: [24, 576, 512, 256, 254]
  view_names: [CM, HOG, GIST, LBP, CENTRIST]
  credit: Microsoft Research Cambridge; J. Winn and N. Jojic, ICCV 2005
  file: MSRC_v1.mat
  checksum: sha256:b73b47fc8e729b9ef492364b569f3af950bbc53d522ce588e0970f8cfbf40ea6
  urls:
    - https://raw.githubusercontent.com/sudalvxin/2019-PR-Sparse-Multi-view-clustering/69e77781ebf6fdfde0ba90e33c3d8da6321df507/Data/MSRC.mat
    - https://raw.githubusercontent.com/zskong/Multi-view-data/7e06a445cc6867cf1c6574b0d49e461eceac404a/data/MSRC.mat

100leaves:
  title: 100leaves
  variant: 3 views of 64 features
  samples: 1600
  classes: 100
  dims: [64, 64, 64]
  credit: C. Mallah, J. Cope, J. Orwell, One-hundred plant species leaves, UCI Machine Learning Repository (2013)
  file: 100leaves.mat
  checksum: sha256:75dcd8873c074d4a61b05cb495c072712628fdc51f58db06512bc5bcf7831ef7
  urls:
    - https://raw.githubusercontent.com/cshaowang/gmc/bceab2fe2c3c9aab0d5bf2dcce2ee255a53560c9/Dataset/100leaves.mat
    - https://raw.githubusercontent.com/cswanghao/gbs/7447079c82efb1f5a50acc8a647c7136d840d3bb/Dataset/100leaves.mat

movies617:
  title: Movies617
  variant: keyword and actor counts
  samples: 617
  classes: 17
  dims: [1878, 1398]
  view_names: [keywords, actors]
  credit: C. Grimal and G. Bisson, Laboratoire d'Informatique de Grenoble; from IMDb
  file: Movies617.mat
  checksum: sha256:7922e27da06361c0d74b5dd6477e6485d1f73a96cf0164e280e5b38864ffcbad
  urls:
    - https://raw.githubusercontent.com/ChuanbinZhang/Multi-view-datasets/03ead31e6538322e4e0701c3c28a01595c1a015d/Movies.mat
    - https://raw.githubusercontent.com/UeharaSetsuYu/Multi-view-Datasets/03e5a826bd0659e1e5dab71864c81b589fe12f05/Movies.mat

bbcsport:
  title: BBCSport
  variant: 544 articles, raw term counts
  samples: 544
  classes: 5
  dims: [3183, 3203]
  view_names: [segment 1, segment 2]
  credit: D. Greene and P. Cunningham, University College Dublin; articles by the BBC
  file: BBCSport.mat
  checksum: sha256:73d5afadcc4d32f35ce85174af900a9ddb227e383ee163a192b4ee9f6c3d74fe
  urls:
    - https://raw.githubusercontent.com/cshaowang/gmc/bceab2fe2c3c9aab0d5bf2dcce2ee255a53560c9/Dataset/BBCSport.mat
    - https://raw.githubusercontent.com/cswanghao/gbs/7447079c82efb1f5a50acc8a647c7136d840d3bb/Dataset/BBCSport.mat

bbcsport-weighted:
  title: BBCSport
  variant: 544 articles, weighted terms
  samples: 544
  classes: 5
  dims: [3183, 3203]
  view_names: [segment 1, segment 2]
  credit: D. Greene and P. Cunningham, University College Dublin; articles by the BBC
  file: BBCSport_weighted.mat
  checksum: sha256:b0a09b60a3a81ad430ff49b2dfcc2abbd5c8969b33444cc05ee3f82e2f126fc7
  urls:
    - https://raw.githubusercontent.com/qinghai-zheng/FCMSC/d8ff4b29910c5e1fa857e2dd3fee60449e4c9167/data/bbcsport_2view.mat
    - https://raw.githubusercontent.com/kunzhan/SDSNE/8566a0f4fa5dc9aaaafbb63073ceffad5f4848a0/data/bbcsport_2view.mat

3sources:
  title: 3sources
  variant: the 169 stories that all three sources cover
  samples: 169
  classes: 6
  dims: [3560, 3631, 3068]
  view_names: [BBC, Guardian, Reuters]
  credit: D. Greene and P. Cunningham, University College Dublin
  file: 3sources.mat
  checksum: sha256:02954038b3f3cb0e443ce09cbde08e9cc378d254beae536287304de000e0bf02
  urls:
    - https://raw.githubusercontent.com/cshaowang/gmc/bceab2fe2c3c9aab0d5bf2dcce2ee255a53560c9/Dataset/3sources.mat
    - https://raw.githubusercontent.com/cswanghao/gbs/7447079c82efb1f5a50acc8a647c7136d840d3bb/Dataset/3Sources.mat

uci-digit-unrounded:
  title: UCI-digit
  variant: views fac, fou and kar, unrounded
  samples: 2000
  classes: 10
  dims: [216, 76, 64]
  view_names: [fac, fou, kar]
  credit: R. P. W. Duin, Multiple Features; UCI Machine Learning Repository
  file: UCI-digit.mat
  checksum: sha256:0003e4625e75eaa521b4608539849c3c0d6e4d398c2ac6987cdae58b408f67fe
  urls:
    - https://raw.githubusercontent.com/mbrbic/Multi-view-LRSSC/87ab93f3e414181e6c8d374fb0fe73777aec86a1/datasets/uci-digit.mat
    - https://raw.githubusercontent.com/HUANLINMOTA/AFMVSC/e1055df59384afb5aa94c49fa931367ca54f83bf/datasets/uci-digit.mat

hw-unrounded:
  title: HW
  variant: 6 views, unrounded
  samples: 2000
  classes: 10
  dims: [216, 76, 64, 6, 240, 47]
  view_names: [fac, fou, kar, mor, pix, zer]
  credit: R. P. W. Duin, Multiple Features; UCI Machine Learning Repository
  file: HW.mat
  checksum: sha256:84726719faa19555c4d998b3da6af706b19015ef952fbbb01d6e5260e079f242
  urls:
    - https://raw.githubusercontent.com/cshaowang/gmc/bceab2fe2c3c9aab0d5bf2dcce2ee255a53560c9/Dataset/HW.mat
    - https://raw.githubusercontent.com/cswanghao/gbs/7447079c82efb1f5a50acc8a647c7136d840d3bb/Dataset/HW.mat

caltech101-7:
  title: Caltech101-7
  variant: 1,474 images, 6 views
  samples: 1474
  classes: 7
  dims: [48, 40, 254, 1984, 512, 928]
  view_names: [Gabor, WM, CENTRIST, HOG, GIST, LBP]
  credit: Images by L. Fei-Fei, R. Fergus and P. Perona, 2004; features by Y. Li, F. Nie, H. Huang and J. Huang, AAAI 2015
  file: Caltech101-7.mat
  checksum: git-blob:df824ac7c58c1e6211b03108be16de924d0e27ab
  urls:
    - https://raw.githubusercontent.com/sudalvxin/2019-PR-Sparse-Multi-view-clustering/69e77781ebf6fdfde0ba90e33c3d8da6321df507/Data/Caltech101-7.mat
    - https://raw.githubusercontent.com/zskong/Multi-view-data/7e06a445cc6867cf1c6574b0d49e461eceac404a/data/Caltech101-7.mat
    - https://raw.githubusercontent.com/Jeaninezpp/READCODE/b82b7c01965ef9b748560588600fa5e8216a1a4a/mPAC/dataset/Caltech101-7.mat
    - https://raw.githubusercontent.com/AllenWrong/Multi-View-Clustering-Papers/13a7a1f4eace233e91be86eca76fc75926ce1bcd/data%20loader/data/Caltech101-7.mat

caltech101-20:
  title: Caltech101-20
  variant: 2,386 images, 6 views
  samples: 2386
  classes: 20
  dims: [48, 40, 254, 1984, 512, 928]
  view_names: [Gabor, WM, CENTRIST, HOG, GIST, LBP]
  credit: Images by L. Fei-Fei, R. Fergus and P. Perona, 2004; features by Y. Li, F. Nie, H. Huang and J. Huang, AAAI 2015
  file: Caltech101-20.mat
  checksum: git-blob:f61831f54343b90b1adc8da218a98ee855fe8974
  urls:
    - https://raw.githubusercontent.com/XLearning-SCU/2021-CVPR-Completer/ad37110046234341dab63b0ed0c862680a69e27a/data/Caltech101-20.mat
    - https://raw.githubusercontent.com/sudalvxin/2019-PR-Sparse-Multi-view-clustering/69e77781ebf6fdfde0ba90e33c3d8da6321df507/Data/Caltech101-20.mat
    - https://raw.githubusercontent.com/XLearning-SCU/2022-TPAMI-DCP/d7a4b474e73032e9e04cf471901b292de8d6bc37/data/Caltech101-20.mat
    - https://raw.githubusercontent.com/zskong/Multi-view-data/7e06a445cc6867cf1c6574b0d49e461eceac404a/data/Caltech101-20.mat

msrc-v1-6view:
  title: MSRC_v1
  variant: 6 views, the last a similarity matrix
  samples: 210
  classes: 7
  dims: [1302, 48, 512, 100, 256, 210]
  view_names: [CENT, CMT, GIST, HOG, LBP, SIFT]
  credit: Microsoft Research Cambridge; J. Winn and N. Jojic, ICCV 2005
  file: MSRC_v1_6view.mat
  checksum: sha256:7bebe9d747c2538318df12094133cca0b78a03deb602734b4dbca9f99340c80e
  urls:
    - https://raw.githubusercontent.com/ChangTang/CGD/3f6a848cc243ecd620dfe47212eda97ca8b4950b/data/MSRCV1.mat
    - https://raw.githubusercontent.com/kunzhan/SDSNE/8566a0f4fa5dc9aaaafbb63073ceffad5f4848a0/data/msrcv1.mat

orl:
  title: ORL
  variant: 4 views
  samples: 400
  classes: 40
  dims: [512, 59, 864, 254]
  credit: AT&T Laboratories Cambridge (F. Samaria and A. Harter, 1994)
  file: ORL.mat
  checksum: sha256:1ec6bc9c24ab158cf1680a002d33f436ce63e933600350cea80b119e4f8b6525
  urls:
    - https://raw.githubusercontent.com/sudalvxin/2019-PR-Sparse-Multi-view-clustering/69e77781ebf6fdfde0ba90e33c3d8da6321df507/Data/ORL.mat
    - https://raw.githubusercontent.com/zskong/Multi-view-data/7e06a445cc6867cf1c6574b0d49e461eceac404a/data/ORL.mat

orl-mtv:
  title: ORL
  variant: intensity, LBP and Gabor views
  samples: 400
  classes: 40
  dims: [4096, 3304, 6750]
  view_names: [intensity, LBP, Gabor]
  credit: AT&T Laboratories Cambridge (F. Samaria and A. Harter, 1994)
  file: ORL_mtv.mat
  checksum: git-blob:0899345c44170415e8c888c46ea09e1d197ac517
  urls:
    - https://raw.githubusercontent.com/XIAOCHUN-CAS/Consistent-and-Specific-Multi-View-Subspace-Clustering/2dd419ac6c3a5fcbe1502a8a29df5180faf1393b/ORL_mtv.mat
    - https://raw.githubusercontent.com/AllenWrong/Multi-View-Clustering-Papers/13a7a1f4eace233e91be86eca76fc75926ce1bcd/data%20loader/data/ORL_mtv.mat

yale-a:
  title: Yale
  variant: 3 views of 9, 512 and 50 features
  samples: 165
  classes: 15
  dims: [9, 512, 50]
  credit: Yale Face Database (Belhumeur, Hespanha, Kriegman, 1997)
  file: YaleA.mat
  checksum: sha256:9caee249a4d2f0e653fa95a7731921991ca9594b8a3d0959b3e961520a638cb2
  urls:
    - https://raw.githubusercontent.com/justcallmewilliam/COMVSC_All/7c353e38e6981702ff4e0b2223e05a5f28002d4a/0datasets/yaleA_3view.mat

yale-mtv:
  title: Yale
  variant: intensity, LBP and Gabor views
  samples: 165
  classes: 15
  dims: [4096, 3304, 6750]
  view_names: [intensity, LBP, Gabor]
  credit: Yale Face Database (Belhumeur, Hespanha, Kriegman, 1997)
  file: Yale_mtv.mat
  checksum: git-blob:b15472f208870ea128c414085b425943a3937a56
  urls:
    - https://raw.githubusercontent.com/lslrh/FMR/98e691020f3723fcefcb4235f4939b3059d5156c/FMR/dataset/yale_mtv.mat
    - https://raw.githubusercontent.com/qinghai-zheng/CBF-MSC/0bdccf2ab592e14af8b0d33bd11a2861dcf77fe1/data/yale_mtv.mat

bbc:
  title: BBC
  variant: 685 articles, raw term counts
  samples: 685
  classes: 5
  dims: [4659, 4633, 4665, 4684]
  view_names: [segment 1, segment 2, segment 3, segment 4]
  credit: D. Greene and P. Cunningham, University College Dublin; articles by the BBC
  file: BBC.mat
  checksum: sha256:330742c260a0d167db08e0ef593bb80ad4876f36a1d3069c516223c596b8a40f
  urls:
    - https://raw.githubusercontent.com/cshaowang/gmc/bceab2fe2c3c9aab0d5bf2dcce2ee255a53560c9/Dataset/BBC.mat
    - https://raw.githubusercontent.com/cswanghao/gbs/7447079c82efb1f5a50acc8a647c7136d840d3bb/Dataset/BBC.mat

ngs:
  title: NGs
  variant: 500 posts, 3 views
  samples: 500
  classes: 5
  dims: [2000, 2000, 2000]
  credit: K. Lang, 20 Newsgroups, 1995; subset by C. Grimal
  file: NGs.mat
  checksum: sha256:9af539d5d9608bebe7d7ed97290571464f7dc51e7ab6a2c8d35d7eb13c3f7f0d
  urls:
    - https://raw.githubusercontent.com/cshaowang/gmc/bceab2fe2c3c9aab0d5bf2dcce2ee255a53560c9/Dataset/NGs.mat
    - https://raw.githubusercontent.com/cswanghao/gbs/7447079c82efb1f5a50acc8a647c7136d840d3bb/Dataset/NGs.mat

webkb:
  title: WebKB
  variant: 203 pages, 3 views
  samples: 203
  classes: 4
  dims: [1703, 230, 230]
  credit: CMU World Wide Knowledge Base project (Craven et al., 1998); distributed by LINQS
  file: WebKB.mat
  checksum: sha256:dda84f719e55a0010635df20c009e899f5dd1893682060762efeecb91cfeb36a
  urls:
    - https://raw.githubusercontent.com/cshaowang/gmc/bceab2fe2c3c9aab0d5bf2dcce2ee255a53560c9/Dataset/WebKB.mat
    - https://raw.githubusercontent.com/cswanghao/gbs/7447079c82efb1f5a50acc8a647c7136d840d3bb/Dataset/WebKB.mat

landuse21:
  title: LandUse-21
  variant: 3 views
  samples: 2100
  classes: 21
  dims: [20, 59, 40]
  credit: UC Merced Land Use (Y. Yang and S. Newsam, 2010)
  file: LandUse21.mat
  checksum: sha256:6441fc42e84a83729e5a6436f4c1544dcc3fe115558458495b165677a732b67f
  urls:
    - https://raw.githubusercontent.com/XLearning-SCU/2021-CVPR-Completer/ad37110046234341dab63b0ed0c862680a69e27a/data/LandUse-21.mat
    - https://raw.githubusercontent.com/UeharaSetsuYu/Multi-view-Datasets/03e5a826bd0659e1e5dab71864c81b589fe12f05/LandUse_21.mat

scene15:
  title: Scene-15
  variant: 3 views
  samples: 4485
  classes: 15
  dims: [20, 59, 40]
  credit: 15 scene categories (Oliva and Torralba 2001; Fei-Fei and Perona 2005; Lazebnik, Schmid, Ponce 2006)
  file: Scene15.mat
  checksum: sha256:ec33b5e1f53eea04ccacc8b7bdfc6091ed490b04214eb41fd83c05a0a173221f
  urls:
    - https://raw.githubusercontent.com/XLearning-SCU/2021-CVPR-Completer/ad37110046234341dab63b0ed0c862680a69e27a/data/Scene-15.mat
    - https://raw.githubusercontent.com/UeharaSetsuYu/Multi-view-Datasets/03e5a826bd0659e1e5dab71864c81b589fe12f05/Scene_15.mat

ccv:
  title: CCV
  variant: reduced to 20 features per view
  samples: 6773
  classes: 20
  dims: [20, 20, 20]
  credit: Columbia Consumer Video (Jiang, Ye, Chang, Ellis, Loui, 2011)
  file: CCV.mat
  checksum: sha256:1a18848a34c5d6d6f054c24cfbda7a9936ff1ca5060e2b9cc7022a9a8c6a415a
  urls:
    - https://raw.githubusercontent.com/UeharaSetsuYu/Multi-view-Datasets/03e5a826bd0659e1e5dab71864c81b589fe12f05/CCV.mat

hdigit:
  title: Hdigit
  variant: MNIST and USPS views
  samples: 10000
  classes: 10
  dims: [784, 256]
  view_names: [MNIST, USPS]
  credit: MNIST (LeCun, Cortes, Burges) and USPS (Hull, 1994) digits
  file: Hdigit.mat
  checksum: sha256:131c3a78a3ecf7aa05d368fa4480c94efc7ae817b589502cc8c3633f1bc67b63
  urls:
    - https://raw.githubusercontent.com/AllenWrong/Multi-View-Clustering-Papers/13a7a1f4eace233e91be86eca76fc75926ce1bcd/data%20loader/data/mnist.mat
    - https://raw.githubusercontent.com/thomaslin1990/Multi-View-Clustering-Papers/cf6f17e4d11fbc8fe66bd231b4e80f282fab86ca/data%20loader/data/mnist.mat

pie:
  title: PIE
  variant: 680 faces of 68 people, 3 views
  samples: 680
  classes: 68
  dims: [484, 256, 279]
  credit: CMU Pose, Illumination, and Expression database (Sim, Baker, Bsat, 2003)
  file: PIE.mat
  checksum: sha256:7b7f5b73b140c9e00d6d9a4ed78e0292b298bd12fbcfb2c96125795c7f8150f8
  urls:
    - https://raw.githubusercontent.com/UeharaSetsuYu/Multi-view-Datasets/03e5a826bd0659e1e5dab71864c81b589fe12f05/PIE_face_10.mat

aloi-10:
  title: ALOI-10
  variant: 10 objects, 4 views
  samples: 1079
  classes: 10
  dims: [64, 64, 77, 13]
  credit: Amsterdam Library of Object Images (Geusebroek, Burghouts, Smeulders, 2005)
  file: ALOI-10.mat
  checksum: sha256:e4b73bfe5cc6e5dceaf72a465765087dd9dcc3a8cb713012da40ec94f714bf6b
  urls:
    - https://raw.githubusercontent.com/muyu-sg/IMPRL/36e41a4fa989d52efb26f2776bfbbadb1153030f/data/ALOI.mat

mnist-4:
  title: MNIST-4
  variant: 4 digits, 3 views
  samples: 4000
  classes: 4
  dims: [30, 9, 30]
  credit: MNIST (LeCun, Cortes, Burges)
  file: MNIST-4.mat
  checksum: sha256:7dbb45040d6ecd41f68f6076efeabe78b466721894dde382b9a258ce10b22502
  urls:
    - https://raw.githubusercontent.com/ChuanbinZhang/Multi-view-datasets/03ead31e6538322e4e0701c3c28a01595c1a015d/MNIST-4.mat

hw2sources:
  title: HW2sources
  variant: 2,000 digits, MNIST and USPS views
  samples: 2000
  classes: 10
  dims: [784, 256]
  view_names: [MNIST, USPS]
  credit: MNIST (LeCun, Cortes, Burges) and USPS (Hull, 1994) digits
  file: HW2sources.mat
  checksum: sha256:06ec42c071b6ae965dbf0b3e88c0009a94ee3f2ee02c5372ec8c1848110b13ba
  urls:
    - https://raw.githubusercontent.com/cshaowang/gmc/bceab2fe2c3c9aab0d5bf2dcce2ee255a53560c9/Dataset/HW2sources.mat

webkb-1051:
  title: WebKB-1051
  variant: 1,051 pages, 2 views
  samples: 1051
  classes: 2
  dims: [1840, 3000]
  credit: CMU World Wide Knowledge Base project (Craven et al., 1998)
  file: WebKB-1051.mat
  checksum: sha256:a1a3e7c50dac79ade224d556e1ff371a190fbb56c174eadfe05bad74bcec52ea
  urls:
    - https://raw.githubusercontent.com/ChuanbinZhang/Multi-view-datasets/03ead31e6538322e4e0701c3c28a01595c1a015d/WebKB.mat

cornell:
  title: Cornell
  variant: links and words of 195 pages
  samples: 195
  classes: 5
  dims: [195, 1703]
  view_names: [links, words]
  credit: CMU World Wide Knowledge Base project (Craven et al., 1998)
  file: Cornell.mat
  checksum: sha256:df467c1497bd91ff8ac4165f441d6e9c93408882b86e209b98ca9c64f50ed660
  urls:
    - https://raw.githubusercontent.com/justcallmewilliam/COMVSC_All/7c353e38e6981702ff4e0b2223e05a5f28002d4a/0datasets/WebKB_cor2views.mat

texas:
  title: Texas
  variant: links and words of 187 pages; one class has 1 sample
  samples: 187
  classes: 5
  dims: [187, 1703]
  view_names: [links, words]
  credit: CMU World Wide Knowledge Base project (Craven et al., 1998)
  file: Texas.mat
  checksum: sha256:ecc0f49f18669e9f909e6643a81d1eb54d68a2c0c1d18f32b9d6af0f2b81be23
  urls:
    - https://raw.githubusercontent.com/huangdonghere/UDBGL/2406f61d919fe1883fcdd7bcca72f6acec0e50b6/data_WebKB-Texas.mat

olympics:
  title: Olympics
  variant: 2 views of Twitter users; one class has 1 sample
  samples: 464
  classes: 29
  dims: [4942, 3097]
  credit: D. Greene and P. Cunningham, University College Dublin
  file: Olympics.mat
  checksum: sha256:ed0e943b668eee95f197e45d0ec0014bb5c7d1cd4544805ac598a330a8a9c8d5
  urls:
    - https://raw.githubusercontent.com/jingyachang/An-adaptive-weighted-self-representation-method-for-incomplete-multi-view-clustering/71d23e650c5c4c73ff8e7ef10f9efc3054b2cb3c/AWSR%E6%95%B0%E6%8D%AE%E9%9B%86/olympics_3view.mat

stilldb:
  title: Still DB
  variant: action photos, 3 views
  samples: 467
  classes: 6
  dims: [200, 200, 200]
  credit: N. Ikizler, R. G. Cinbis, S. Pehlivan and P. Duygulu, ICPR 2008
  file: StillDB.mat
  checksum: sha256:6b74ba2e95145c5cafc6e6bed9e2b4ba7e5a0999c2988b2f3f443b4a9bb40b09
  urls:
    - https://raw.githubusercontent.com/jingyachang/An-adaptive-weighted-self-representation-method-for-incomplete-multi-view-clustering/71d23e650c5c4c73ff8e7ef10f9efc3054b2cb3c/AWSR%E6%95%B0%E6%8D%AE%E9%9B%86/still-2-mtv.mat

forest-types:
  title: ForestTypes
  variant: satellite bands, and two sets of their residuals
  samples: 523
  classes: 4
  dims: [9, 9, 9]
  view_names: [bands, residuals S, residuals H]
  credit: B. Johnson, R. Tateishi and Z. Xie, 2012; UCI Machine Learning Repository
  file: ForestTypes.mat
  checksum: sha256:5a9d9253233af3b9a15c0155cd2aaf6f23475ccc68dfffabcb963e836c8bb0d6
  urls:
    - https://raw.githubusercontent.com/Tracesource/PGAL/027470a7c8593d876bb978c06adb7983788ab966/datasets/ForestTypes.mat

imdb:
  title: IMDB
  variant: words and 3 relation graphs of 4,780 films
  samples: 4780
  classes: 3
  dims: [1232, 4780, 4780, 4780]
  view_names: [words, graph 1, graph 2, graph 3]
  credit: From IMDb; as distributed with AMOGCN
  file: IMDB.mat
  checksum: sha256:6f4f4770b2db97baac7be6f78ce352335fb7bf576e4a17afeaf7093aa4613527
  urls:
    - https://raw.githubusercontent.com/chenzl23/AMOGCN/ab9e96e69062ff4b8b019243e94442b419d7ffea/data/imdb5k.mat

iris:
  title: Iris
  variant: scikit-learn's copy
  source: scikit-learn
  samples: 150
  classes: 3
  dims: [4]
  credit: R. A. Fisher, 1936; UCI Machine Learning Repository

wine:
  title: Wine
  variant: scikit-learn's copy
  source: scikit-learn
  samples: 178
  classes: 3
  dims: [13]
  credit: M. Forina and others; UCI Machine Learning Repository

wdbc:
  title: WDBC
  variant: scikit-learn's copy
  source: scikit-learn
  samples: 569
  classes: 2
  dims: [30]
  credit: W. H. Wolberg, W. N. Street and O. L. Mangasarian, 1995; UCI Machine Learning Repository

seeds:
  title: Seeds
  variant: wheat kernels
  samples: 210
  classes: 3
  dims: [7]
  credit: M. Charytanowicz, J. Niewczas, P. Kulczycki, P. A. Kowalski, S. Lukasik, S. Zak; UCI Machine Learning Repository
  file: seeds.csv
  options: {header: 0, id: none, labels: 8}
  checksum: sha256:8dbd1853a4439afc113cfe07f290422c7ce3fe48745d71f3f7eaa027cd38fd6e
  urls:
    - https://raw.githubusercontent.com/jbrownlee/Datasets/d20fcb6402ae34e653d4513b00f39257bb37ed7f/wheat-seeds.csv

glass:
  title: Glass
  variant: 6 classes, without the ID column
  samples: 214
  classes: 6
  dims: [9]
  credit: B. German (creator), V. Spiehler (donor), 1987; UCI Machine Learning Repository
  file: glass.csv
  options: {header: 0, id: none, labels: 10}
  checksum: sha256:1b7039aa2d617c1827e790b55d45ac138dce06b5f2a3fb6c25f2f135b59ad2d0
  urls:
    - https://raw.githubusercontent.com/jbrownlee/Datasets/d20fcb6402ae34e653d4513b00f39257bb37ed7f/glass.csv

ionosphere:
  title: Ionosphere
  variant: without its constant feature
  samples: 351
  classes: 2
  dims: [33]
  credit: V. Sigillito, Johns Hopkins University Applied Physics Laboratory, 1989; UCI Machine Learning Repository
  file: ionosphere.csv
  options: {header: 0, id: none, labels: 35, ignore: '2'}
  checksum: sha256:fd6dd7864b55d56dac0a1e6e24af9ccc35bf2555ac79af8ab9f3d1daa065ab83
  urls:
    - https://raw.githubusercontent.com/jbrownlee/Datasets/d20fcb6402ae34e653d4513b00f39257bb37ed7f/ionosphere.csv

sonar:
  title: Sonar
  variant: mines and rocks
  samples: 208
  classes: 2
  dims: [60]
  credit: R. P. Gorman and T. Sejnowski; UCI Machine Learning Repository
  file: sonar.csv
  options: {header: 0, id: none, labels: 61}
  checksum: sha256:3079c09b5d2789a0f96aff82c28e5164fafe2495c5f8da96c6c256c1bd25763f
  urls:
    - https://raw.githubusercontent.com/jbrownlee/Datasets/d20fcb6402ae34e653d4513b00f39257bb37ed7f/sonar.csv

ecoli:
  title: Ecoli
  variant: 8 classes, without the name column
  samples: 336
  classes: 8
  dims: [7]
  credit: K. Nakai (creator), P. Horton (donor), 1996; UCI Machine Learning Repository
  file: ecoli.csv
  options: {header: 0, id: none, labels: 8}
  checksum: sha256:26836c66779f5ce2b0c4d21c0667dcfb89f2a408e3cdac7e38dbc63e0abd5691
  urls:
    - https://raw.githubusercontent.com/jbrownlee/Datasets/d20fcb6402ae34e653d4513b00f39257bb37ed7f/ecoli.csv

haberman:
  title: Haberman
  variant: 3 features
  samples: 306
  classes: 2
  dims: [3]
  credit: S. J. Haberman (1976), T.-S. Lim (donor); UCI Machine Learning Repository
  file: haberman.csv
  options: {header: 0, id: none, labels: 4}
  checksum: sha256:b4b7a32586a5668f9f4d6dc8be9d1bc8cd4822523affb1f6b5bfc350681ef3e2
  urls:
    - https://raw.githubusercontent.com/jbrownlee/Datasets/d20fcb6402ae34e653d4513b00f39257bb37ed7f/haberman.csv
    - https://raw.githubusercontent.com/rohitpaul23/density_based_clustering/9fca3d3f94fd740ed01084ba7e01ee622a53fc3b/haberman.data

pima:
  title: Pima
  variant: zeros that stand for missing values are kept
  samples: 768
  classes: 2
  dims: [8]
  credit: National Institute of Diabetes and Digestive and Kidney Diseases, V. Sigillito (donor), 1990; UCI Machine Learning Repository
  file: pima.csv
  options: {header: 0, id: none, labels: 9}
  checksum: sha256:6bfe5d0f379d17a0e0819b996407e3c09bf80febd4287f2ed212190dfff154af
  urls:
    - https://raw.githubusercontent.com/jbrownlee/Datasets/d20fcb6402ae34e653d4513b00f39257bb37ed7f/pima-indians-diabetes.csv

new-thyroid:
  title: New-thyroid
  variant: 5 features
  samples: 215
  classes: 3
  dims: [5]
  credit: D. Coomans (owner), S. Aeberhard (donor), James Cook University, 1992; UCI Machine Learning Repository
  file: new-thyroid.csv
  options: {header: 0, id: none, labels: 6}
  checksum: sha256:b1e244cdb7764210cfbf2888c47a4a558c36acd3c5e25452c0255c09c0b2c0a0
  urls:
    - https://raw.githubusercontent.com/jbrownlee/Datasets/d20fcb6402ae34e653d4513b00f39257bb37ed7f/new-thyroid.csv

square:
  title: Square
  variant: synthetic, drawn anew for each run
  source: generated
  samples: 262
  classes: 2
  dims: [2]
  credit: Generated by mvbench

gauss-2:
  title: Gauss-2
  variant: synthetic, drawn anew for each run
  source: generated
  samples: 300
  classes: 2
  dims: [2]
  credit: Generated by mvbench

gauss-3:
  title: Gauss-3
  variant: synthetic, drawn anew for each run
  source: generated
  samples: 350
  classes: 3
  dims: [2]
  credit: Generated by mvbench

mixture:
  title: Mixture
  variant: generated; no view tells all ten classes apart
  source: any size
  samples: 10000
  classes: 10
  dims: [100, 100, 100]
  view_names: [clear, noisy, noisiest]
  credit: Generated by mvbench
