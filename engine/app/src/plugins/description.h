// What scripts can reach, as JSON. C# bindings are generated from it.
#pragma once

#include <xg/base/result.h>

namespace xg::runtime {

class Project;

Result<String> DescribeProject(const Project& project);

} // namespace xg::runtime
