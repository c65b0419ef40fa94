#include "common/base/pool.h"

#include "common/base/basics.h"
#include "common/base/error.h"
#include "common/base/float_mode.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>

// Waking a sleeping thread takes tens of microseconds, and the phases of a frame follow each other
// sooner than that. So a thread polls this many times before it sleeps.
enum { POLLS_BEFORE_SLEEP = 400 };

typedef struct Worker {
    Pool *pool;
    pthread_t thread;
    size_t index;
    size_t round; // the last one that it saw
} Worker;

struct Pool {
    pthread_mutex_t lock;
    pthread_cond_t wake, done;
    size_t threads, started;
    atomic_size_t round; // counts jobs
    atomic_size_t busy;  // workers inside the job, not counting worker 0
    size_t wanted;       // workers below this index may still join
    PoolJob *job;
    void *data;
    bool closing;
    Worker workers[];
};

static void *work(void *argument) {
    Worker *self = argument;
    Pool *pool = self->pool;
    float_mode_enter(); // a thread inherits its creator's mode
    for (;;) {
        for (size_t i = 0; i < POLLS_BEFORE_SLEEP && pool->round == self->round; i++) {
            sched_yield();
        }
        pthread_mutex_lock(&pool->lock);
        while (pool->round == self->round) {
            pthread_cond_wait(&pool->wake, &pool->lock);
        }
        self->round = pool->round;
        const bool closing = pool->closing;
        const bool joins = self->index < pool->wanted;
        PoolJob *job = pool->job;
        void *data = pool->data;
        pool->busy += joins;
        pthread_mutex_unlock(&pool->lock);
        if (closing) {
            return NULL;
        }
        if (joins) {
            job(data, self->index);
            pthread_mutex_lock(&pool->lock);
            pool->busy--;
            pthread_cond_signal(&pool->done);
            pthread_mutex_unlock(&pool->lock);
        }
    }
}

Pool *pool_create(size_t threads, rast_error *error) {
    Pool *pool = calloc(1, sizeof *pool + threads * sizeof(Worker));
    if (!pool) {
        fail_memory(error);
        return NULL;
    }
    pthread_mutex_init(&pool->lock, NULL);
    pthread_cond_init(&pool->wake, NULL);
    pthread_cond_init(&pool->done, NULL);
    pool->threads = threads;
    pool->started = 1;
    return pool;
}

void pool_destroy(Pool *pool) {
    if (!pool) {
        return;
    }
    pthread_mutex_lock(&pool->lock);
    pool->closing = true;
    pool->round++;
    pthread_cond_broadcast(&pool->wake);
    pthread_mutex_unlock(&pool->lock);
    for (size_t i = 1; i < pool->started; i++) {
        pthread_join(pool->workers[i].thread, NULL);
    }
    pthread_cond_destroy(&pool->done);
    pthread_cond_destroy(&pool->wake);
    pthread_mutex_destroy(&pool->lock);
    free(pool);
}

static bool start_threads(Pool *pool, size_t count, rast_error *error) {
    for (; pool->started < count; pool->started++) {
        Worker *worker = &pool->workers[pool->started];
        *worker = (Worker){.pool = pool, .index = pool->started, .round = pool->round};
        const int code = pthread_create(&worker->thread, NULL, work, worker);
        if (code) {
            return fail_as(error, RAST_ERROR_MEMORY, "cannot start thread %zu of %zu: %s",
                           pool->started + 1, count, strerror(code));
        }
    }
    return true;
}

void pool_finish(Pool *pool) {
    pthread_mutex_lock(&pool->lock);
    pool->wanted = 0;
    pthread_mutex_unlock(&pool->lock);
    for (size_t i = 0; i < POLLS_BEFORE_SLEEP && pool->busy; i++) {
        sched_yield();
    }
    pthread_mutex_lock(&pool->lock);
    while (pool->busy) {
        pthread_cond_wait(&pool->done, &pool->lock);
    }
    pthread_mutex_unlock(&pool->lock);
}

bool pool_start(Pool *pool, size_t workers, PoolJob *job, void *data, rast_error *error) {
    workers = min_size(workers, pool->threads);
    if (workers <= 1) {
        return true;
    }
    if (!start_threads(pool, workers, error)) {
        return false;
    }
    pthread_mutex_lock(&pool->lock);
    pool->job = job;
    pool->data = data;
    pool->wanted = workers;
    pool->round++;
    pthread_cond_broadcast(&pool->wake);
    pthread_mutex_unlock(&pool->lock);
    return true;
}

bool pool_run(Pool *pool, size_t workers, PoolJob *job, void *data, rast_error *error) {
    const bool started = pool_start(pool, workers, job, data, error);
    if (started) {
        job(data, 0);
    }
    pool_finish(pool);
    return started;
}

typedef struct Loop {
    PoolTask *task;
    void *data;
    size_t count;
    atomic_size_t next;
} Loop;

static void run_loop(void *data, size_t worker) {
    Loop *loop = data;
    for (size_t index = loop->next++; index < loop->count; index = loop->next++) {
        loop->task(loop->data, index, worker);
    }
}

bool pool_for_each(Pool *pool, size_t count, PoolTask *task, void *data, rast_error *error) {
    Loop loop = {.task = task, .data = data, .count = count};
    return pool_run(pool, count, run_loop, &loop, error);
}
