if(WIN32)
    xge_add_engine_module(d3d12 LIBRARIES d3d12 dxgi d3dcompiler)
endif()
