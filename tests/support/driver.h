#pragma once

#include <xg/platform/system.h>
#include <xg/render/device.h>

namespace test {

/// Pictures are drawn by the software driver, which every machine has. XGE_TEST_GPU=1 asks for a real GPU instead.
inline xg::gpu::Driver TestedDriver() {
    return xg::GetEnvironment("XGE_TEST_GPU") == "1" ? xg::gpu::Driver::Hardware : xg::gpu::Driver::Software;
}

} // namespace test
