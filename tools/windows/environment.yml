# The libraries that conda-forge has ready for Windows (win-64). The rest are built by the recipes in libraries/.
name: xge-windows
channels:
  - conda-forge
dependencies:
  - libpng=1.6.58
  - openssl=3.6.4
  - vc14_runtime=14.51
  - zlib=1.3.2
  - zstd=1.5.7
