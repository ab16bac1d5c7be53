# Fuzz targets. The tests replay their seeds and the kept cases; the fuzz preset also links them with libFuzzer.
if(NOT TARGET keepsake OR NOT TARGET xge_module_net OR NOT TARGET xge_module_lua OR NOT TARGET xge_module_navigation)
    return()
endif()

find_package(ZLIB REQUIRED)
file(GLOB targets CONFIGURE_DEPENDS targets/*.cpp)
add_library(fuzz_targets STATIC ${targets} common/fuzz.cpp common/seals.cpp)
target_include_directories(fuzz_targets PUBLIC common)
# libxge does not export the reader of baked light.
set(render ${PROJECT_SOURCE_DIR}/engine/render/src)
target_sources(fuzz_targets PRIVATE ${render}/baking/bake_file.cpp ${render}/device/content_key.cpp)
target_include_directories(fuzz_targets PRIVATE ${render})
target_include_directories(fuzz_targets SYSTEM PRIVATE ${XGE_XXHASH_INCLUDE})
target_link_libraries(fuzz_targets PUBLIC keepsake PRIVATE xge_generator_parts xge_export_readers ZLIB::ZLIB)
set_source_files_properties(common/fuzz.cpp PROPERTIES COMPILE_DEFINITIONS XGE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
add_dependencies(fuzz_targets xge_module_net xge_module_lua xge_module_navigation xge_module_text)
xge_add_tests(fuzz FOLDER . LIBRARIES fuzz_targets)

if(XGE_SANITIZE MATCHES fuzzer)
    add_executable(xge_fuzz common/libfuzzer.cpp)
    target_link_libraries(xge_fuzz PRIVATE fuzz_targets)
    target_link_options(xge_fuzz PRIVATE -fsanitize=fuzzer)
else()
    target_compile_options(fuzz_targets PRIVATE -O0)
    add_library(xge_fuzz OBJECT common/libfuzzer.cpp) # so that it is compiled and linted
    target_link_libraries(xge_fuzz PRIVATE fuzz_targets)
endif()
