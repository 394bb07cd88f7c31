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
#include <cleat/run_streamed.hpp>
#include <cleat/stream.hpp>
#include <cleat/sum.hpp>
#include <cleat/team.hpp>
