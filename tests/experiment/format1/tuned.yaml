# Winners of mvbench's searches. Name this file under `tuned` to skip them.
# `search` is a hash of the data, the grid, the other settings and any plug-in's source: a change searches again.
- dataset: iris
  method: FCM
  search: sfb5fce23d1d25b8e6b9233a649d9e194
  params: {m: 2.0}
