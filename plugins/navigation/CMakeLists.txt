xge_link_plugin(navigation FOLDER linked USES physics network)

# The crowd itself is only for the benchmark: its state cannot be put in a snapshot.
xge_add_source_library(recastnavigation FOR "navigation"
    SOURCES Recast/Source/*.cpp Detour/Source/*.cpp DetourCrowd/Source/*.cpp
    INCLUDES Recast/Include Detour/Include DetourCrowd/Include
    DEFINITIONS DT_POLYREF64 RC_DISABLE_ASSERTS)
if(NOT TARGET xge_source_recastnavigation)
    return()
endif()
target_compile_options(xge_source_recastnavigation PRIVATE
    "SHELL:$<IF:$<CXX_COMPILER_ID:MSVC>,/FI,-include> \"${CMAKE_CURRENT_SOURCE_DIR}/src/same_everywhere.h\""
    $<$<BOOL:${XGE_SANITIZE}>:-fno-sanitize=undefined>)
target_link_libraries(xge_source_recastnavigation PRIVATE xge)

xge_add_engine_module(navigation RESIDENT LIBRARIES xge_source_recastnavigation)
target_include_directories(xge_module_navigation SYSTEM PRIVATE ${XGE_XXHASH_INCLUDE})
xge_reflect(xge_module_navigation HEADERS src/walker_state.h)

xge_add_tests(navigation THREADED NEEDS xge_player)
if(TARGET navigation_tests)
    target_include_directories(navigation_tests SYSTEM PRIVATE ${XGE_XXHASH_INCLUDE})
    # An export has no symbols, so races.supp cannot tell ThreadSanitizer which code is Jolt's.
    set_tests_properties(navigation.project PROPERTIES LABELS "")
endif()
