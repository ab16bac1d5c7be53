#pragma once

#include <xg/net/delta_codec.h>
#include <xg/net/memory_network.h>
#include <xg/net/network.h>
#include <xg/net/send.h>
#include <xg/net/stubs.h>
