// A Vulkan loader that passes each call to the real one, LOADER, unless the working folder has an entry with the
// function's name. A file makes the next call fail, and a folder makes every call fail.

#include <dlfcn.h>
#include <string.h>
#include <unistd.h>

enum { OUT_OF_DEVICE_MEMORY = -2, INITIALIZATION_FAILED = -3, DEVICE_LOST = -4 };

// Every function here takes at most six pointers or integers.
typedef int (*Function)(void *, void *, void *, void *, void *, void *);
typedef void *(*Lookup)(void *, const char *);

static Lookup real_device_lookup;
// A lost device stays lost, until there is a new one.
static _Atomic int is_lost;

static int fails(const char *name, int error) {
    if (error == INITIALIZATION_FAILED) is_lost = 0;
    if (access(name, F_OK) != 0) return is_lost && error == DEVICE_LOST;
    unlink(name);
    is_lost |= error == DEVICE_LOST;
    return 1;
}

#define EACH(X)                                       \
    X(vkCreateDevice, INITIALIZATION_FAILED)          \
    X(vkQueueSubmit, DEVICE_LOST)                     \
    X(vkCmdDispatch, DEVICE_LOST)                     \
    X(vkQueuePresentKHR, DEVICE_LOST)                 \
    X(vkWaitSemaphores, DEVICE_LOST)                  \
    X(vkGetSemaphoreCounterValue, DEVICE_LOST)        \
    X(vkAllocateMemory, OUT_OF_DEVICE_MEMORY)         \
    X(vkCreateBuffer, OUT_OF_DEVICE_MEMORY)           \
    X(vkCreateImage, OUT_OF_DEVICE_MEMORY)            \
    X(vkCreateComputePipelines, OUT_OF_DEVICE_MEMORY)

#define DEFINE(name, error)                                                           \
    static Function real_##name;                                                      \
    static int failing_##name(void *a, void *b, void *c, void *d, void *e, void *f) { \
        return fails(#name, error) ? error : real_##name(a, b, c, d, e, f);           \
    }
EACH(DEFINE)

static void *device_lookup(void *device, const char *name);

static void *intercept(const char *wanted, void *real) {
#define MATCH(name, error) \
    if (real && !strcmp(wanted, #name)) return real_##name = real, failing_##name;
    EACH(MATCH)
    if (real && !strcmp(wanted, "vkGetDeviceProcAddr")) return real_device_lookup = real, device_lookup;
    return real;
}

static void *device_lookup(void *device, const char *name) {
    return intercept(name, real_device_lookup(device, name));
}

void *vkGetInstanceProcAddr(void *instance, const char *name) {
    Lookup real = dlsym(dlopen(LOADER, RTLD_NOW), "vkGetInstanceProcAddr");
    return intercept(name, real(instance, name));
}
