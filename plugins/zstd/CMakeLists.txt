find_package(zstd CONFIG)
if(NOT TARGET zstd::libzstd_shared)
    return()
endif()

xge_add_engine_module(zstd LIBRARIES zstd::libzstd_shared)
