# What releases have promised: the C interface, and files that must keep opening.
if(WIN32) # that build has no physics, import or zstd
    return()
endif()

add_library(keepsake STATIC keepsake/keepsake.cpp)
target_include_directories(keepsake PUBLIC keepsake)
target_link_libraries(keepsake PUBLIC xge)
target_compile_options(keepsake PRIVATE -O0)
set_source_files_properties(keepsake/keepsake.cpp PROPERTIES COMPILE_DEFINITIONS
    XGE_STORED_DIR="${CMAKE_CURRENT_SOURCE_DIR}/stored")
xge_reflect(keepsake HEADERS keepsake/keepsake.h)
add_dependencies(keepsake xge_module_physics xge_module_zstd xge_module_import)

add_executable(store_formats keepsake/store.cpp)
target_link_libraries(store_formats PRIVATE keepsake)
target_compile_options(store_formats PRIVATE -O0)

xge_add_tests(compatibility FOLDER . LIBRARIES keepsake NEEDS xge_generator xge_module_lua)
get_target_property(includes xge INTERFACE_INCLUDE_DIRECTORIES)
list(TRANSFORM includes REPLACE "^\\$<BUILD_INTERFACE:(.*)>$" "\\1")
list(REMOVE_DUPLICATES includes)
list(JOIN includes "\",\"" includes)
set_source_files_properties(c_interface.cpp PROPERTIES COMPILE_DEFINITIONS
    "XGE_CXX=\"${CMAKE_CXX_COMPILER}\";XGE_READELF=\"${CMAKE_READELF}\"")
set_source_files_properties(interface_test.cpp older_test.cpp PROPERTIES COMPILE_DEFINITIONS XGE_INCLUDES="${includes}")
