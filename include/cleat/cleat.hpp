// The whole library.
#pragma once

#include <cleat/argument_list.hpp>
#include <cleat/buffer.hpp>
#include <cleat/context.hpp>
#include <cleat/copy_if.hpp>
#include <cleat/device.hpp>
#include <cleat/error.hpp>
#include <cleat/event.hpp>
#include <cleat/grid.hpp>
#include <cleat/group_size.hpp>
#include <cleat/histogram.hpp>
#include <cleat/image.hpp>
#include <cleat/program.hpp>
#include <cleat/queue.hpp>
#include <cleat/reduce.hpp>
#include <cleat/reduce_by_key.hpp>
#include <cleat/run_streamed.hpp>
#include <cleat/sampler.hpp>
#include <cleat/scan.hpp>
#include <cleat/signature.hpp>
#include <cleat/sort.hpp>
#include <cleat/stream.hpp>
#include <cleat/struct.hpp>
#include <cleat/sum.hpp>
#include <cleat/team.hpp>
#include <cleat/transform.hpp>
