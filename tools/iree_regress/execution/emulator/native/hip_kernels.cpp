// HIP's modules, launches and graphs.
#include "hip.h"
#include "launch.h"

namespace emulator {
namespace {

struct KernelNodeParameters {
  Extent threads;
  void** extra;
  const Kernel* kernel;
  Extent workgroups;
  void** parameters;
  u32 dynamic_lds_bytes;
};

struct FillNodeParameters {
  void* to;
  u32 element_size;
  size_t height, pitch;
  u32 value;
  size_t width;
};

// HIP_MEMCPY3D, as of ROCm 6.
struct CopyNodeParameters {
  struct Side {
    size_t x, y, z, level;
    int memory_type;
    u8 *host, *device;
    void* array;
    size_t pitch, height;

    [[nodiscard]] u8* bytes() const { return (host != nullptr ? host : device) + x; }
  };
  Side from, to;
  size_t width, height, depth;
};

// At most one of the three is set.
struct Node {
  Launch launch{};
  FillNodeParameters fill{};
  CopyNodeParameters copy{};
};

// A node can depend only on earlier ones, so the nodes run in the order in which they were added.
using Graph = std::vector<Node>;

int add_node(void** handle, Graph* graph, const Node& node) {
  graph->push_back(node);
  *handle = graph;
  return kSuccess;
}

int lacking(const char* what) {
  return guarded([=]() -> int { stop(Ending::NotRun, std::string("the emulator lacks ") + what); });
}

}  // namespace

EMULATOR_API int hipModuleLoadData(CodeObject** module, const u8* file) {
  return guarded([=] {
    report_busy("loading a code object");
    *module = new CodeObject(file);
    report_idle();
    return kSuccess;
  });
}
EMULATOR_API int hipModuleLoadDataEx(CodeObject** module, const u8* file) {
  return hipModuleLoadData(module, file);
}

EMULATOR_API int hipModuleUnload(CodeObject* module) {
  return guarded([=] {
    delete module;
    return kSuccess;
  });
}

EMULATOR_API int hipModuleGetFunction(const Kernel** kernel, const CodeObject* module,
                                      const char* name) {
  *kernel = module->kernel(name);
  return *kernel != nullptr ? kSuccess : kNotFound;
}

EMULATOR_API int hipModuleGetGlobal(u64* address, size_t* size, const CodeObject* module,
                                    const char* name) {
  const Symbol* symbol = module->symbol(name);
  if (symbol == nullptr) return kNotFound;
  if (address != nullptr) *address = symbol->address;
  if (size != nullptr) *size = symbol->size;
  return kSuccess;
}

EMULATOR_API int hipFuncGetAttribute(u32* value, int attribute, const Kernel* kernel) {
  switch (attribute) {
    case 0: *value = kernel->most_threads; return kSuccess;
    case 1: *value = kernel->descriptor.lds_bytes; return kSuccess;
    default: return lacking("one of HIP's function attributes");
  }
}
EMULATOR_NO_WORK(hipFuncSetAttribute)

EMULATOR_API int hipModuleLaunchKernel(const Kernel* kernel, u32 groups_x, u32 groups_y,
                                       u32 groups_z, u32 threads_x, u32 threads_y, u32 threads_z,
                                       u32 dynamic_lds_bytes, void* /*stream*/, void** parameters) {
  return guarded([=] {
    run(prepare_launch(*kernel, {groups_x, groups_y, groups_z}, {threads_x, threads_y, threads_z},
                       dynamic_lds_bytes, parameters));
    return kSuccess;
  });
}
EMULATOR_API int hipLaunchKernel() { return lacking("hipLaunchKernel"); }

EMULATOR_API int hipGraphCreate(Graph** graph) {
  *graph = new Graph;
  return kSuccess;
}
EMULATOR_API int hipGraphInstantiate(Graph** executable, const Graph* graph) {
  *executable = new Graph(*graph);
  return kSuccess;
}
EMULATOR_API int hipGraphDestroy(Graph* graph) {
  delete graph;
  return kSuccess;
}
EMULATOR_API int hipGraphExecDestroy(Graph* graph) { return hipGraphDestroy(graph); }

EMULATOR_API int hipGraphAddEmptyNode(void** handle, Graph* graph) {
  return add_node(handle, graph, {});
}
EMULATOR_API int hipGraphAddEventRecordNode(void** handle, Graph* graph) {
  return add_node(handle, graph, {});
}

EMULATOR_API int hipGraphAddKernelNode(void** handle, Graph* graph, const void* /*after*/,
                                       size_t /*count*/, const KernelNodeParameters* given) {
  return guarded([=] {
    return add_node(handle, graph,
                    {.launch = prepare_launch(*given->kernel, given->workgroups, given->threads,
                                              given->dynamic_lds_bytes, given->parameters)});
  });
}

EMULATOR_API int hipGraphAddMemsetNode(void** handle, Graph* graph, const void* /*after*/,
                                       size_t /*count*/, const FillNodeParameters* given) {
  if (given->height != 1 || given->element_size > 4) return lacking("this kind of fill");
  return add_node(handle, graph, {.fill = *given});
}

EMULATOR_API int hipDrvGraphAddMemcpyNode(void** handle, Graph* graph, const void* /*after*/,
                                          size_t /*count*/, const CopyNodeParameters* given) {
  if (given->height != 1 || given->depth != 1) return lacking("this kind of copy");
  return add_node(handle, graph, {.copy = *given});
}

EMULATOR_API int hipGraphLaunch(const Graph* graph) {
  return guarded([=] {
    for (const auto& [launch, fill, copy] : *graph) {
      if (launch.kernel != nullptr) run(launch);
      fill_elements(fill.to, fill.value, fill.element_size, fill.width);
      copy_bytes(copy.to.bytes(), copy.from.bytes(), copy.width);
    }
    return kSuccess;
  });
}

}  // namespace emulator
