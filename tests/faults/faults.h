// Makes a chosen call fail: an allocation, the start of a thread or process, or a write.
//
// The linker sends the project's calls here (see tests/with_faults.mk), and jansson and libdeflate
// are given this allocator. Unlike a preloaded library, that also works under the sanitizers.
#ifndef TESTS_FAULTS_FAULTS_H
#define TESTS_FAULTS_FAULTS_H

#include <stdbool.h>
#include <stddef.h>

typedef enum Fault {
    FAULT_NONE,
    FAULT_MEMORY,         // one allocation fails
    FAULT_MEMORY_ONWARDS, // and so do all that follow it, jansson's too
    FAULT_JSON_MEMORY,    // one of jansson's fails
    FAULT_THREAD,         // a thread or a process does not start
    FAULT_DISK,           // a file cannot be made, written, closed or put in place
    FAULT_KILL,           // the process is killed halfway through a write
} Fault;

// The first `spared` calls that could meet the fault go through.
void fault_arm(Fault fault, size_t spared);

// Returns whether the fault was met.
bool fault_disarm(void);

#endif
