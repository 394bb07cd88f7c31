// The whole library.
#pragma once

#include <cleat/buffer.hpp>
#include <cleat/context.hpp>
#include <cleat/device.hpp>
#include <cleat/error.hpp>
#include <cleat/event.hpp>
#include <cleat/grid.hpp>
#include <cleat/program.hpp>
#include <cleat/queue.hpp>
