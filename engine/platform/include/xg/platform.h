#pragma once

#include <xg/platform/event.h>
#include <xg/platform/file.h>
#include <xg/platform/input.h>
#include <xg/platform/module.h>
#include <xg/platform/path.h>
#include <xg/platform/process.h>
#include <xg/platform/progress.h>
#include <xg/platform/system.h>
#include <xg/platform/watcher.h>
#include <xg/platform/window.h>
