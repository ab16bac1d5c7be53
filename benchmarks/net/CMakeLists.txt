add_dependencies(bench_net xge_module_physics)
if(TARGET xge_module_net)
    add_dependencies(bench_net xge_module_net)
endif()
target_compile_definitions(bench_net PRIVATE
    XGE_ARENA="${PROJECT_SOURCE_DIR}/samples/arena" XGE_ARENA_LIBRARY="$<TARGET_FILE:arena>")
add_dependencies(bench_net xge_player)
