// A scenario is a small program that is run once with its fault and once without: SCENARIOS NAME [faulty].
// A comment such as "error[leak]: TEXT" gives a finding that the faulty run must have at the statement below
// it. The faulty run has no other, and the correct run none. One that has no such comment is only run as
// correct.
#pragma once

#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_1_APIS
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl_gl.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SCENARIO(name) void scenario_##name(void)
#define REQUIRE(condition) require((condition), #condition, __FILE__, __LINE__)
#define OK(call) REQUIRE((call) == CL_SUCCESS)
#define NO_EVENTS 0, NULL, NULL

enum { COUNT = 256, BYTES = COUNT * sizeof(int), SIDE = 8 };

extern bool faulty;
extern cl_platform_id platform;
extern cl_device_id device;
extern cl_context context;
extern cl_command_queue queue;
extern int numbers[COUNT]; // 0, 1, 2 ...
extern int results[COUNT];
extern const size_t all;
extern const size_t zeros[3];
extern const size_t square[3]; // the region of new_image()

void require(bool condition, const char* text, const char* file, int line);

// What these return is released when the scenario ends.
cl_program kernels(void);
cl_kernel new_kernel(const char* name, cl_mem first_argument);
cl_kernel kernel_from(const char* text); // the one called k
cl_command_queue new_queue(cl_command_queue_properties properties);
cl_mem own(cl_mem memory);
cl_mem empty_buffer(void);
cl_mem filled_buffer(void);
cl_mem sub_buffer(cl_mem buffer, size_t origin, size_t size);
cl_mem new_image(void); // SIDE x SIDE pixels of four bytes, unwritten
cl_event* new_event(void);

// Launches a work-item for each element.
void launch(cl_command_queue on, cl_kernel kernel, cl_event* event);
