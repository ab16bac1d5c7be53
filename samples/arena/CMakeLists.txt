xge_add_game(arena)

if(COMMAND xge_add_tests) # in the engine's own build, and not in a copy of this folder
    file(GLOB generator_sources CONFIGURE_DEPENDS generator/*.cpp)
    add_executable(arena_generator ${generator_sources})
    target_link_libraries(arena_generator PRIVATE xge::xge)
    xge_add_tests(arena NEEDS xge_player arena_generator)
    target_include_directories(arena_tests PRIVATE $<TARGET_PROPERTY:arena,XGE_GENERATED_DIR>)
endif()
