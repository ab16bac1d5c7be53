if(WIN32)
    find_package(SpirvCross CONFIG REQUIRED)
    xge_add_engine_module(d3d12 LIBRARIES d3d12 dxgi d3dcompiler SpirvCross::SpirvCross)
endif()
