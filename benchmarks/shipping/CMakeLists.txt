add_executable(bench_empty_program empty.c)
add_dependencies(bench_shipping bench_empty_program xge_player)
target_compile_definitions(bench_shipping PRIVATE "XGE_SAMPLES=\"${PROJECT_SOURCE_DIR}/samples\"")
