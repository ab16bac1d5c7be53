# CMake toolchain for building a game's C++, or a plugin, for 64-bit Windows. XGE_WINDOWS_CXX chooses the compiler.
set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR x86_64)
# The engine's C++ library has POSIX threads, and Debian's MinGW has a program for each kind.
if(NOT "$ENV{XGE_WINDOWS_CXX}" STREQUAL "")
    find_program(XGE_MINGW NAMES "$ENV{XGE_WINDOWS_CXX}")
else()
    find_program(XGE_MINGW NAMES x86_64-w64-mingw32-g++-posix x86_64-w64-mingw32-g++)
endif()
if(NOT XGE_MINGW)
    message(FATAL_ERROR "C++ for Windows needs MinGW. Install it (on Debian and Ubuntu, g++-mingw-w64-x86-64-posix), "
        "or set XGE_WINDOWS_CXX to its g++.")
endif()
set(CMAKE_CXX_COMPILER "${XGE_MINGW}")
string(REGEX REPLACE "g\\+\\+([^/]*)$" "gcc\\1" CMAKE_C_COMPILER "${XGE_MINGW}")
set(CMAKE_CXX_FLAGS_INIT -Wa,-mbig-obj)

# This machine's own libraries are of no use, so only MinGW's and those at the paths that a project gives are found.
list(APPEND CMAKE_FIND_ROOT_PATH /usr/x86_64-w64-mingw32)
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
set(CMAKE_IGNORE_PREFIX_PATH /usr /usr/local $ENV{XGE_TOOLCHAIN})
