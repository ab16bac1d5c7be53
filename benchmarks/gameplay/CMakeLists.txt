target_link_libraries(bench_gameplay PRIVATE xge_source_jolt-physics)
add_dependencies(bench_gameplay xge_module_physics xge_module_import)
# Before the toolchain's headers, which may hold another Jolt.
get_property(jolt GLOBAL PROPERTY XGE_SOURCE_ROOT_jolt-physics)
target_include_directories(bench_gameplay SYSTEM BEFORE PRIVATE ${jolt})
