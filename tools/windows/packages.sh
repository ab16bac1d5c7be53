# The Debian 12 packages that the cross-build and the unpacked Wine need.
windows_packages=(g++-mingw-w64-x86-64-posix libz-mingw-w64 patchelf xz-utils xvfb xauth libunwind8
    libfreetype6 libfontconfig1 libx11-6 libxext6 libvulkan1)
