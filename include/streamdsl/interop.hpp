// streamdsl, and what it needs to share a Vulkan device with the application.
#pragma once

#include "streamdsl/interop/adopt.hpp"
#include "streamdsl/interop/buffers.hpp"
#include "streamdsl/interop/requirements.hpp"
#include "streamdsl/interop/semaphores.hpp"
#include "streamdsl/streamdsl.hpp"
