file(GLOB core_sources CONFIGURE_DEPENDS src/*.cpp)
xge_add_layer(ecs USES base SOURCES ${core_sources})
# Apart, so that the rest links with the base layer alone.
file(GLOB snapshot_sources CONFIGURE_DEPENDS src/snapshot/*.cpp)
xge_add_layer(ecs_snapshot USES ecs reflect SOURCES ${snapshot_sources})
xge_compile_alone(src/pending.cpp) # it uses the public World, and the others the internal one
xge_add_tests(ecs THREADED)
xge_add_tests(snapshot FOLDER tests/snapshot)

if(XGE_BUILD_TESTS)
    xge_reflect(snapshot_tests HEADERS tests/snapshot/state.h)
    target_include_directories(snapshot_tests SYSTEM PRIVATE ${XGE_XXHASH_INCLUDE})

    # Linked from the objects of base and the ECS, and no others.
    add_executable(ecs_alone ${PROJECT_SOURCE_DIR}/samples/parts/ecs.cpp)
    target_link_libraries(ecs_alone PRIVATE xge_base xge_ecs Threads::Threads)
    add_dependencies(ecs_tests ecs_alone)
    add_test(NAME ecs.alone COMMAND ecs_alone)
endif()
