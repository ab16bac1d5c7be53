xge_link_plugin(physics FOLDER linked USES actors)

# Every system compiles the same Jolt, so that hashes, recordings and saves agree between them.
xge_add_source_library(jolt-physics FOR "physics" UNITY INCLUDES .
    SOURCES Jolt/*.cpp Jolt/[^O]*/*.cpp Jolt/ObjectStream/SerializableObject.cpp Jolt/Physics/*/*.cpp Jolt/Physics/*/*/*.cpp
    DEFINITIONS JPH_CROSS_PLATFORM_DETERMINISTIC JPH_NO_DEBUG)
set(jolt xge_source_jolt-physics)
if(NOT TARGET ${jolt})
    return()
endif()
if(NOT MSVC)
    # Jolt has run-time type information of its own. It is optimised in every build, and checked by its maker.
    target_compile_options(${jolt} PUBLIC -fno-rtti PRIVATE -O3 -g0 -fno-exceptions -fno-sanitize=all)
endif()

xge_add_engine_module(physics RESIDENT LIBRARIES ${jolt})
target_include_directories(xge_module_physics PRIVATE linked)
xge_reflect(xge_module_physics HEADERS src/records.h)
xge_add_tests(physics NEEDS xge_player)
if(TARGET physics_tests)
    target_include_directories(physics_tests SYSTEM PRIVATE ${XGE_XXHASH_INCLUDE})
    set_source_files_properties(tests/character2d_test.cpp PROPERTIES COMPILE_DEFINITIONS
        XGE_PHYSICS_2D_PAGE="${PROJECT_SOURCE_DIR}/docs/physics-2d.md")
endif()
