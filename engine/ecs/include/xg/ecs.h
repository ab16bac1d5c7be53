#pragma once

#include <xg/ecs/dispatcher.h>
#include <xg/ecs/entities.h>
#include <xg/ecs/observer.h>
#include <xg/ecs/pending.h>
#include <xg/ecs/query.h>
#include <xg/ecs/typed_entity.h>
#include <xg/ecs/world.h>
