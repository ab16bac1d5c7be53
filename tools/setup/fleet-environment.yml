# For the long test of fleets: real orchestrators, which it runs with no network but loopback.
name: xge-fleet
channels:
  - conda-forge
dependencies:
  - nomad=1.11.3
  - kubernetes-server=1.34.3
  - etcd=3.4.16
