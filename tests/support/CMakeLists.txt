find_path(XGE_DOCTEST_INCLUDE doctest/doctest.h REQUIRED NO_CMAKE_FIND_ROOT_PATH)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(xge_test_support STATIC ${sources})
target_include_directories(xge_test_support PUBLIC .)
target_include_directories(xge_test_support SYSTEM PUBLIC ${XGE_DOCTEST_INCLUDE})
target_link_libraries(xge_test_support PUBLIC xge Threads::Threads)
target_compile_definitions(xge_test_support PUBLIC DOCTEST_CONFIG_SUPER_FAST_ASSERTS)
set_source_files_properties(folders.cpp PROPERTIES COMPILE_DEFINITIONS
    "XGE_SOURCE_DIR=\"${XGE_HOST_DRIVE}${PROJECT_SOURCE_DIR}\";XGE_BUILD_DIR=\"${XGE_HOST_DRIVE}${PROJECT_BINARY_DIR}\"")
xge_compile_alone(main.cpp)
if(NOT MSVC)
    # Tests spend their time in libxge, and compile three times as fast unoptimised.
    target_compile_options(xge_test_support PUBLIC -O0 -UNDEBUG)
endif()

add_custom_target(threaded_tests)
