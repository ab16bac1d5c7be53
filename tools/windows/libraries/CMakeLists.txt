# The libraries that conda-forge does not have for Windows, installed as an ordinary prefix.
# Their own builds spend minutes probing a compiler that we already know, so each has a short recipe here instead.
cmake_minimum_required(VERSION 3.31)
project(xge_windows_libraries LANGUAGES C CXX)

set(CMAKE_INSTALL_MESSAGE NEVER)
add_compile_options(-w -O2 -DNDEBUG -ffp-contract=off -Wa,-mbig-obj)
add_link_options(-s)
include(recipe.cmake)

# The longest compilations come first, so that none is left to run alone at the end.
include(text.cmake)
include(spirv_cross.cmake)
include(openal.cmake)
include(sndfile.cmake)
include(sdl.cmake)
include(lua.cmake)
