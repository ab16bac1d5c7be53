# A translation takes far less time than compiling its result, so size matters more than speed.
fetch(spirv-cross libxge_d3d12.dll)
build(SpirvCross STATIC
    SOURCES spirv_glsl.cpp spirv_hlsl.cpp spirv_cross.cpp spirv_cross_parsed_ir.cpp spirv_parser.cpp spirv_cfg.cpp)
set_target_properties(SpirvCross PROPERTIES UNITY_BUILD ON)
target_compile_options(SpirvCross PRIVATE -O1 -fno-inline-functions-called-once)
install_headers(spirv_cross *.hpp GLSL.std.450.h)
install_cmake_package(SpirvCross 1.4.304)
