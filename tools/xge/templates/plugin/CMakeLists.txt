cmake_minimum_required(VERSION 3.25)
project(starter LANGUAGES CXX)
find_package(xge REQUIRED)

# Builds src/. Games can include what is in include/.
xge_add_plugin(starter)

# A game that lists this folder builds the plugin alone.
if(PROJECT_IS_TOP_LEVEL)
    enable_testing()
    add_executable(starter_test tests/plugin_test.cpp)
    target_link_libraries(starter_test PRIVATE xge::xge)
    xge_use_plugin(starter_test .)
    add_dependencies(starter_test starter)
    add_test(NAME starter COMMAND starter_test $<TARGET_FILE:starter>)
endif()
