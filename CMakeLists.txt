cmake_minimum_required(VERSION 3.29)
project(xge VERSION 0.1.0 LANGUAGES C CXX)

option(XGE_BUILD_TESTS "Build the tests, samples and benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(XGE_WARNINGS_AS_ERRORS "Stop at the first compiler warning" OFF)
option(XGE_UNITY_BUILD "Compile files in batches, which is quicker" ON)
set(XGE_SANITIZE "" CACHE STRING "Sanitizers to build with, as -fsanitize takes them")

set(CMAKE_FIND_PACKAGE_TARGETS_GLOBAL ON) # package.cmake reads what the layers and modules link
set(CMAKE_INSTALL_MESSAGE NEVER)

include(cmake/compiler.cmake)
include(cmake/unity.cmake)
include(cmake/windows.cmake)
include(cmake/sources.cmake)
include(cmake/targets.cmake)
include(cmake/xge_reflect.cmake)
include(cmake/xge_game.cmake)
include(cmake/xge_plugin.cmake)
if(XGE_BUILD_TESTS)
    enable_testing()
    add_subdirectory(tests/support)
endif()

add_custom_target(xge_player) # what ./xge run needs
add_custom_target(xge_sdk)    # what ./xge install needs
add_library(xge SHARED)
target_link_libraries(xge INTERFACE xge_usage)
add_library(xge_with_modules INTERFACE) # a project that fetches the engine needs them built too
target_link_libraries(xge_with_modules INTERFACE xge)
add_library(xge::xge ALIAS xge_with_modules)
if(CMAKE_SYSTEM_NAME STREQUAL Linux)
    # Hidden visibility alone would still export the standard library's templates.
    target_link_options(xge PRIVATE LINKER:--version-script=${PROJECT_SOURCE_DIR}/cmake/exports.map)
    target_link_options(xge PRIVATE LINKER:-Bsymbolic-functions)
    if(NOT XGE_SANITIZE)
        target_link_options(xge PRIVATE LINKER:--no-undefined)
    endif()
endif()
add_dependencies(xge_player xge)
add_dependencies(xge_sdk xge_player)

# A layer may use only those before it.
set(XGE_LAYERS base platform reflect tasks ecs assets scene render script app replay)
list(TRANSFORM XGE_LAYERS PREPEND engine/ OUTPUT_VARIABLE layer_folders)
xge_add_folders(tools/reflect ${layer_folders} plugins/*)
xge_list_linked_plugins()
xge_add_folders(tools/xge managed editor)
set(CMAKE_UNITY_BUILD OFF) # the files of samples, tests and benchmarks have private names in common
if(XGE_BUILD_TESTS)
    xge_add_folders(samples/*) # before the package, which installs them
endif()
include(cmake/licenses.cmake)
include(cmake/windows_licenses.cmake)
include(cmake/package.cmake)
if(XGE_BUILD_TESTS)
    xge_add_folders(tests/*)
    if(NOT XGE_SANITIZE)
        xge_add_folders(benchmarks)
    endif()
endif()
