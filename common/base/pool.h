// A pool of threads that run one job together. The calling thread is worker 0.
#ifndef COMMON_BASE_POOL_H
#define COMMON_BASE_POOL_H

#include <rastrum/types.h>

typedef struct Pool Pool;

// Workers share out the job themselves, usually through an atomic counter. A worker that wakes
// after worker 0 has returned does not run the job, so worker 0 must be able to finish it alone.
typedef void PoolJob(void *data, size_t worker);

// Starts no thread yet: a small job is over before one would be running.
Pool *pool_create(size_t threads, rast_error *error);
void pool_destroy(Pool *pool);

// Runs `job` on at most `workers` threads, and returns when all are done. Fails, before any work,
// if a thread cannot start.
bool pool_run(Pool *pool, size_t workers, PoolJob *job, void *data, rast_error *error);

// The two halves of pool_run, for a caller that has other work than the job. Starting the same job
// again calls back the workers that have run out of it.
bool pool_start(Pool *pool, size_t workers, PoolJob *job, void *data, rast_error *error);
void pool_finish(Pool *pool);

// Calls `task` once for each index below `count`, in any order.
typedef void PoolTask(void *data, size_t index, size_t worker);
bool pool_for_each(Pool *pool, size_t count, PoolTask *task, void *data, rast_error *error);

#endif
