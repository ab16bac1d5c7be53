target_compile_definitions(bench_replay PRIVATE
    XGE_ARENA="${PROJECT_SOURCE_DIR}/samples/arena" XGE_ARENA_LIBRARY="$<TARGET_FILE:arena>"
    XGE_SWARM="${PROJECT_SOURCE_DIR}/samples/swarm" XGE_SWARM_LIBRARY="$<TARGET_FILE:swarm>")
add_dependencies(bench_replay xge_player)
