# The toolchain and every library XGE builds with. ./xge installs it into the user's cache.
name: xge
channels:
  - conda-forge
dependencies:
  # build
  - gxx_linux-64=14.4.0
  - sysroot_linux-64=2.28 # an older C library, so that built games start on older systems
  - cmake=4.4.4
  - ninja=1.13.2
  - ccache=4.14
  - mold=2.40.4
  - pkg-config=0.29.2
  # windows and graphics
  - sdl3=3.4.12
  - libvulkan-headers=1.4.341.0
  - libvulkan-loader=1.4.341.0
  - vulkan-validation-layers=1.4.341.0
  - vulkan-memory-allocator=3.3.0
  - shaderc=2026.3
  - mesa-lavapipe=26.2.3
  - mesalib=26.2.3
  - libgl-devel=1.7.0
  - libegl-devel=1.7.0
  # import
  - assimp=6.0.5
  - meshoptimizer=1.0.1
  - libpng=1.6.59
  - libjpeg-turbo=3.2.0
  - libwebp-base=1.6.0
  - draco=1.5.7
  - pugixml=1.15
  - zlib=1.3
  - freetype=2.14.3
  - harfbuzz=14.6.0
  - fribidi=1.0.17
  - font-ttf-ubuntu=0.83
  # sound
  - openal-soft=1.25.2
  - libsndfile=1.2.2
  # reflection; npm fetches the C++ grammar
  - libtree-sitter=0.26.9
  - nodejs=26.10.0
  # data
  - rapidjson=1.1.0.post20250205
  - xxhash=0.8.3
  - zstd=1.5.7
  - libzip=1.12.1
  - libarchive=3.8.9
  # scripts
  - lua=5.4.8
  - dotnet-sdk=10.0.401
  # network
  - asio=1.36.0
  - openssl=3.6.5
  - cpp-httplib=0.43.2
  # tools, tests and benchmark baselines
  - cli11=2.7.2
  - doctest=2.5.2
  - tracy-profiler-client=0.13.1
  - entt=3.16.0
